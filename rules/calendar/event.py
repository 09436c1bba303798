"""An event as its file states it, and one occurrence of it. Neither is ever stored."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo

from rules.calendar.recurrence import Rule

# A day for what lasts all day, and otherwise an instant in the zone that its file names.
Moment = date | datetime


@dataclass(frozen=True)
class Event:
    series: str  # shared with its changed instances
    title: str
    start: Moment
    length: timedelta
    line: int = 0
    location: str = ""
    description: str = ""
    calendar_name: str = ""
    organizer: str = ""
    attendees: tuple[str, ...] = ()
    declined_by: tuple[str, ...] = ()
    is_task: bool = False  # then `start` is when it is due
    cancelled: bool = False  # or, of a task, completed
    free: bool = False
    sequence: int = 0
    rules: tuple[Rule, ...] = ()
    excluding_rules: tuple[Rule, ...] = ()
    added: tuple[Moment, ...] = ()
    excluded: tuple[Moment, ...] = ()
    replaces: Moment | None = None  # the instance of its series that it stands for
    onwards: bool = False  # and every later one

    @property
    def repeats(self) -> bool:
        return bool(self.rules or self.added)


@dataclass(frozen=True)
class Occurrence:
    event: Event
    start: Moment
    slot: str = ""  # which instance of a series it is, wherever it has been moved to

    @property
    def end(self) -> Moment:
        """The first moment after it."""
        return absolute(self.start) + self.event.length

    def days(self, zone: tzinfo) -> tuple[date, date]:
        """Its first and its last. One that ends at midnight doesn't reach the next day."""
        first, end = day_in(self.start, zone), self.end
        instant = timedelta(seconds=1) if isinstance(end, datetime) else timedelta(days=1)
        return first, max(first, day_in(end - instant, zone))


@dataclass(frozen=True)
class Fault:
    """What is wrong with one event, in our own words."""

    line: int
    why: str
    series: str = ""
    day: date | None = None  # set if it can matter on no other

    @property
    def text(self) -> str:
        return f"The event at line {self.line} {self.why}."


def absolute(moment: Moment) -> Moment:
    """Python adds to and compares instants of one zone by the clock on the wall, unless the zone is UTC."""
    return moment.astimezone(UTC) if isinstance(moment, datetime) else moment


def day_in(moment: Moment, zone: tzinfo | None) -> date:
    return moment.astimezone(zone).date() if isinstance(moment, datetime) else moment
