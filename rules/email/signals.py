"""A frozen, additive scorer for mail that says something serious in words that no rule expects."""

from collections.abc import Iterable, Mapping
from datetime import date

from rules.dates import FoundDate
from rules.email.deadline import earliest
from rules.email.matching import Matched
from rules.email.pack import Level
from rules.email.reading import Reading
from rules.email.stance import is_imperative

_NEAR_DAYS = 7
_SHOWN = 6
_OPENING = 1500  # characters; a long message would otherwise collect every sign there is


def signs(
    reading: Reading,
    facts: frozenset[str],
    matches: Iterable[Matched],
    deadline: FoundDate | None,
    sent_on: date,
) -> set[str]:
    """The phrase lists, facts and matches that a message shows. None depends on its language."""
    found = set(facts)
    for name, spans in reading.spans.items():
        if spans[0][1] <= _OPENING and not all(map(reading.hidden, spans[:3])):
            found.add(name)
            if spans[0][1] <= reading.subject[1]:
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
    if "?" in reading.text[:_OPENING]:
        found.add("question")
    if any(is_imperative(reading, reading.sentence(span[0])) for span in reading.spans.get("action", [])[:8]):
        found.add("imperative")
    return found


def total(found: Iterable[str], weights: Mapping[str, int]) -> int:
    return sum(weights.get(sign, 0) for sign in found)


def explained(found: Iterable[str], weights: Mapping[str, int]) -> str:
    heaviest = sorted(found, key=lambda sign: (-abs(weights.get(sign, 0)), sign))[:_SHOWN]
    parts = ", ".join(f"{sign.replace('_', ' ')} {weights.get(sign, 0):+}" for sign in heaviest)
    return f"Score {total(found, weights)}, mostly from: {parts}."
