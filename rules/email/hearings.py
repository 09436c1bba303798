"""What a legal letter names besides a deadline: a day to appear on, or one on which a document runs out."""

from rules.dates import FoundDate
from rules.email.deadline import earliest, is_deadline
from rules.email.matching import Matched
from rules.email.reading import Reading
from rules.email.stance import asserted
from rules.records.finding import Kind

_SITTINGS = ("attend", "appointment", "court")
_UNFIXED = ("cancelled", "unfixed")


def is_appearance(reading: Reading, day: FoundDate) -> bool:
    """Whether a legal letter's date is one to be somewhere on, and not one to do something by."""
    sentence = reading.sentence(day.start)
    called = reading.says(sentence, "attend") and not reading.says(sentence, "expires", "pay")
    alone = len(reading.dates(sentence)) == 1 or reading.before("moved_to", day.start, 1)
    return called and bool(alone) and not (is_deadline(reading, day) or day.relative)


def new_day(reading: Reading, due: FoundDate) -> FoundDate:
    """Of "the hearing on 5 May has been adjourned to 9 June", the second."""
    sentence = reading.sentence(due.start)
    if not reading.says(sentence, "attend") or is_deadline(reading, due):
        return due
    later = (day for day in reading.dates(sentence) if day.start > due.start)
    return next((day for day in later if reading.before("moved_to", day.start, 1)), due)


def later_hearing(reading: Reading, match: Matched, due: FoundDate | None) -> FoundDate | None:
    """The first that is fixed, or failing that, the first that is mentioned."""
    if not due or match.rule.kind is not Kind.LEGAL:
        return None
    later = (day for day in reading.opening_dates if not day.relative and earliest(day) > earliest(due))
    named = [day for day in later if reading.says(reading.sentence(day.start), *_SITTINGS)]
    return next((day for day in named if is_fixed(reading, day, due)), named[0]) if named else None


def later_expiries(reading: Reading, due: FoundDate | None) -> list[FoundDate]:
    if not due or is_expiry(reading, due):
        return []
    later = (day for day in reading.all_dates if not day.relative and earliest(day) > earliest(due))
    return [day for day in later if reading.before("expires", day.start, 2)]


def is_expiry(reading: Reading, due: FoundDate) -> bool:
    return bool(reading.before("expires", due.start, 6))


def is_fixed(reading: Reading, hearing: FoundDate, due: FoundDate | None) -> bool:
    """Whether it will take place on its day, and is no mere threat, nor a day given up."""
    sentence = reading.sentence(hearing.start)
    if reading.says(sentence, "condition", "negation", "would", *_UNFIXED):
        return False
    if not asserted(reading, (hearing.start, hearing.end), sentence) or _is_taken_back(reading, sentence[1]):
        return False
    days = reading.dates(sentence)
    if not reading.says(sentence, "moved", "moved_to"):
        return all(day in (hearing, due) for day in days)
    # A day alone may be the old one, as in "the hearing on 5 May has been postponed".
    is_new = len(days) > 1 or any(
        reading.has(name, sentence[0], hearing.start) for name in ("moved", "moved_to")
    )
    return hearing == days[-1] and (is_new or not reading.says(sentence, "moved"))


def _is_taken_back(reading: Reading, at: int) -> bool:
    """By the sentence that begins here."""
    if at >= len(reading.text):
        return False
    sentence = reading.sentence(at)
    threatens = reading.says(sentence, "condition", "ultimatum", "consequence")
    return reading.says(sentence, *_UNFIXED) and reading.says(sentence, *_SITTINGS) and not threatens
