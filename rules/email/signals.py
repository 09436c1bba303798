"""A frozen, additive scorer for mail that says something serious in words that no rule expects."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from rules.dates import FoundDate
from rules.email.deadline import earliest
from rules.email.matching import Matched
from rules.email.pack import Level, Pack, Signals
from rules.email.reading import Reading
from rules.email.stance import asserted, is_imperative
from rules.records.base import Visibility
from rules.records.finding import Kind

_NEAR_DAYS = 7
_SHOWN = 6


def signs(
    reading: Reading,
    facts: frozenset[str],
    matches: Iterable[Matched],
    deadline: FoundDate | None,
    sent_on: date,
    signals: Signals,
) -> frozenset[str]:
    """The phrase lists, facts and matches that a message shows. None depends on its language."""
    found = set(facts)
    for name, spans in reading.spans.items():
        if spans[0][1] <= reading.opening_end and name not in signals.ignored:
            opening = reading.within(name, 0, min(reading.opening_end, spans[:3][-1][1]))
            if name in signals.asserted:
                opening = [span for span in opening if asserted(reading, span, reading.sentence(span[0]))]
            if opening:
                found.add(name)
            if opening and opening[0][1] <= reading.subject[1]:
                found.add(f"{name} in subject")
    for match in matches:
        strength = "note" if match.rule.level is Level.NOTE else "act" if match.rule.binds else "review"
        if strength == "act" and match.rule.level is Level.DATED:
            strength = match.rule.kind
        found.add(f"{'doubtful ' * match.unsure}{strength} rule")
    if any(amount.value > 0 for amount in reading.all_amounts):
        found.add("amount")
    if deadline:
        found.add("near deadline" if (earliest(deadline) - sent_on).days <= _NEAR_DAYS else "far deadline")
    if "?" in reading.text[: reading.opening_end]:
        found.add("question")
    if any(
        is_imperative(reading, reading.sentence(span[0]))
        for span in reading.within("action", 0, reading.opening_end)[:8]
    ):
        found.add("imperative")
    return frozenset(found)


def verdict(found: frozenset[str], matches: Sequence[Matched], pack: Pack) -> Visibility:
    """What the signs alone make of a message. `matches` are in order of visibility."""
    score = total(found, pack.scorer.weights)
    first = matches[0].rule if matches else None
    grounds = found.intersection(pack.signals.act_grounds)
    # Dates are everywhere, and list mail is full of alarm, so neither is enough on one ground.
    asked = not found.isdisjoint(("request", "imperative", "amount", "ultimatum", "person"))
    enough = len(grounds) > 1 or (
        bool(grounds) and "bulk" not in found and (asked or "near deadline" not in found)
    )
    strong = enough and score >= pack.scorer.act_from
    if first and first.level is Level.NOTE:
        # A receipt or a notice of a direct debit has every sign of a bill.
        return Visibility.REVIEW if strong and not first.literal else Visibility.NOTE
    if "broadcast" in found and ("pitch" in found or "individual" not in found):
        return Visibility.REVIEW if strong else Visibility.NOTE
    # A new bill with no date has its week before it is act.
    waits = (
        first
        and first.kind is Kind.BILL
        and found.isdisjoint(("near deadline", "trouble", "at_once", "consequence"))
    )
    if strong and found.isdisjoint(pack.signals.act_barred_by) and not (waits and not matches[0].unsure):
        return Visibility.ACT
    grounded = not found.isdisjoint(pack.signals.act_grounds + pack.signals.review_grounds)
    return Visibility.REVIEW if grounded and score >= pack.scorer.review_from else Visibility.NOTE


def total(found: Iterable[str], weights: Mapping[str, int]) -> int:
    return sum(weights.get(sign, 0) for sign in found)


def explained(found: Iterable[str], weights: Mapping[str, int]) -> str:
    heaviest = sorted(found, key=lambda sign: (-abs(weights.get(sign, 0)), sign))[:_SHOWN]
    parts = ", ".join(f"{sign.replace('_', ' ')} {weights.get(sign, 0):+}" for sign in heaviest)
    return f"Score {total(found, weights)}, mostly from: {parts}."
