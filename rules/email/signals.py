"""Evidence from a message as a whole, where no one sentence decides."""

from collections.abc import Mapping
from datetime import date

from rules.email.deadline import earliest
from rules.email.envelope import MailContent
from rules.email.reading import Reading
from rules.email.sender import Sender
from rules.email.stance import asserted

_MARKETING_FROM = 3
_NEAR_DAYS = 14


def is_marketing(reading: Reading, sender: Sender, *, record: bool) -> bool:
    """Whether it is a promotion or a newsletter. List headers can't decide alone: real bills carry them."""
    spans = [span for name in ("promotion", "editorial") for span in reading.spans.get(name, ())[:50]]
    spans = [span for span in spans if not reading.hidden(span)]
    if not spans and not sender.markets:
        return False
    wordings = len(
        {reading.folded[start:end] for start, end in {end: (start, end) for start, end in spans}.values()}
    )
    in_subject = any(end <= reading.subject[1] for _, end in spans)
    score = (
        wordings
        + in_subject
        + sender.bulk
        + 2 * (sender.markets and sender.bulk)
        - 2 * record
        - sender.person
    )
    return score >= _MARKETING_FROM


def reassures(reading: Reading) -> bool:
    """Whether it says, with no "if", that the reader need do nothing."""
    spans = reading.spans.get("no_action", [])[:5]
    return any(not reading.has(("condition",), *(sentence := reading.sentence(span[0]))) and asserted(reading, span, sentence) for span in spans)


def weigh_signals(
    reading: Reading, facts: frozenset[str], content: MailContent, sent_on: date, weights: Mapping[str, int]
) -> str:
    """The signs that mail which matched no rule still matters, if they add up to the threshold."""
    if "marketing" in facts:
        return ""
    signs = [name for name in weights if name in facts or name in reading.spans]
    if content.to_operator and "bulk" not in facts:
        signs.append("direct")
    score = sum(weights[name] for name in signs)
    # Dates and sums cost the most to find, so they are looked for only when they could decide.
    if score < weights["threshold"] <= score + weights["amount"] + weights["near_date"]:
        if reading.all_amounts:
            signs.append("amount")
        if any(0 <= (earliest(day) - sent_on).days <= _NEAR_DAYS for day in reading.all_dates):
            signs.append("near_date")
    if sum(weights[name] for name in signs) < weights["threshold"]:
        return ""
    return ", ".join(f"{name.replace('_', ' ')} {weights[name]:+}" for name in signs)
