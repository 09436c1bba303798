"""What sort of mail this is as a whole, which decides how far its sentences are believed."""

import re

from rules.email.reading import Reading
from rules.email.sender import Sender
from rules.email.stance import asserted

_MARKETING_FROM = 3
_LABEL_GAP = 12
_ALL_CLEAR = ("no_action", "nothing_due", "autopay", "retraction")
_GREETING = re.compile(
    r"(?:(?i:hi|hello|hey|dear|good \w+|kia ora|hallo|guten \w+|liebe[rs]?|sehr geehrter?|grüezi|moin|bonjour|salut|chère?"
    r"|cher|hola|estimad[oa]|querid[oa]|buen[oa]s \w+),? [A-ZÀ-Ý]|[A-ZÀ-Ý][\w.]+(?: [A-ZÀ-Ý][\w.]+){0,2}[,:]\s)"
)


def is_marketing(reading: Reading, sender: Sender, *, record: bool, greeted: bool) -> bool:
    """Whether it is a promotion or a newsletter. List headers can't decide alone: real bills carry them."""
    spans = [span for name in ("promotion", "editorial") for span in reading.spans.get(name, ())[:50]]
    if not spans and not sender.markets:
        return False
    wordings = len(
        {reading.folded[start:end] for start, end in {end: (start, end) for start, end in spans}.values()}
    )
    in_subject = any(end <= reading.subject[1] for _, end in spans)
    score = wordings + in_subject - 2 * record - 2 * sender.serves - 2 * sender.person
    if sender.bulk:
        score += 1 + 2 * sender.markets + (not greeted)
    return score >= _MARKETING_FROM


def is_broadcast(reading: Reading, sender: Sender, *, record: bool) -> bool:
    """List mail with some sign of being for everyone, and none of being about this reader's own account."""
    signs = ("promotion", "editorial", "list_footer")
    return (
        sender.bulk
        and not (record or sender.serves)
        and (sender.markets or not reading.spans.keys().isdisjoint(signs))
    )


def is_record(reading: Reading) -> bool:
    """Whether it shows a masked number or a sum due, as only mail about the reader's own account does."""
    labels = reading.spans.get("still_owed", [])[:5]
    return "••" in reading.text or any(reading.amounts((end, end + _LABEL_GAP)) for _, end in labels)


def greets_by_name(body: str) -> bool:
    """Mail to a whole list seldom does."""
    return bool(_GREETING.match(body.lstrip()[:80]))


def reassures(reading: Reading) -> bool:
    """Whether it opens as routine news, or says with no "if" that the reader need do nothing."""
    if reading.has("routine", *reading.subject):
        return True
    for span in (span for name in _ALL_CLEAR for span in reading.spans.get(name, [])[:5]):
        sentence = reading.sentence(span[0])
        if not reading.says(sentence, "condition", "set_up", "failed") and asserted(reading, span, sentence):
            return True
    return False
