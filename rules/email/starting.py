"""The time of day at which an appointment or a trip starts, when the message leaves no doubt."""

from datetime import time

from rules.dates import FoundDate
from rules.dates.clock import FoundTime, find_times
from rules.email.phrases import Span
from rules.email.reading import Reading

_MOST_TIMES = 12


def starting_time(reading: Reading, day: FoundDate) -> time | None:
    times = find_times(reading.text[: max(reading.opening_end, reading.sentence(day.start)[1])])[:_MOST_TIMES]
    times = [each for each in times if _belongs(reading, each, day) and not _is_aside(reading, each)]
    if new := [each for each in times if _is_new(reading, each)]:
        return _only(new)
    times = [each for each in times if not each.until]
    beside = [each for each in times if _day_beside(reading, each)]
    # A time with no day beside it may be the one that was given up.
    return _only(beside or ([] if "moved" in reading.spans else times))


def _only(times: list[FoundTime]) -> time | None:
    return times[0].time if len({each.time for each in times}) == 1 else None


def _is_aside(reading: Reading, found: FoundTime) -> bool:
    """Such as when to arrive, when a flight lands, or when the office is open."""
    if reading.before("window", found.start, 4):
        return True
    if reading.before("other_time", found.start, 2) and not found.until:
        return True
    small_print = reading.says(reading.sentence(found.start), "courtesy", "refund_terms")
    return small_print and not _day_beside(reading, found)


def _is_new(reading: Reading, found: FoundTime) -> bool:
    sentence = reading.sentence(found.start)
    if found.until:  # "moved from 2 pm to 4 pm", but not "moved to 2 pm - 4 pm"
        return reading.says(sentence, "moved", "changed") and not reading.says(sentence, "moved_to")
    return reading.has("moved_to", sentence[0], found.start) and not reading.before("instead", found.start, 1)


def _belongs(reading: Reading, found: FoundTime, day: FoundDate) -> bool:
    beside = _day_beside(reading, found)
    return beside is None or (beside.date, beside.candidates) == (day.date, day.candidates)


def _day_beside(reading: Reading, found: FoundTime) -> FoundDate | None:
    """The nearest day in the time's own sentence."""
    days = reading.dates(reading.sentence(found.start))
    return min(days, key=lambda day: _gap(reading, (day.start, day.end), found[:2]), default=None)


def _gap(reading: Reading, one: Span, other: Span) -> tuple[bool, int]:
    """In "from Monday at 9:00 to Thursday", the "to" parts the time from the second day."""
    (_, start), (end, _) = sorted((one, other))
    return reading.has("towards", start, end) or reading.has("moved_to", start, end), end - start
