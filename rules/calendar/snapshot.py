"""What is stored of a calendar: its occurrences around one day, with no work wording and no secret."""

from datetime import date, datetime, time, timedelta, tzinfo

from rules.records.base import Instant, Record
from rules.records.envelope import Citation, Envelope

CALENDAR = "calendar"
DIARY = timedelta(days=90)  # how far ahead every event is known
OVERDUE = timedelta(days=30)  # how long a missed deadline is


class Entry(Record):
    """One occurrence. Its days are the operator's."""

    id: str  # the same wherever it moves, and in every calendar that was invited
    series: str
    file: str
    title: str
    location: str = ""
    day: date
    last_day: date
    starts: Instant | None = None  # None if it lasts all day
    ends: Instant | None = None
    repeats: bool = False
    task: bool = False
    free: bool = False
    declined: bool = False
    work: bool = False

    @property
    def when(self) -> datetime | date:
        return self.starts or self.day

    def clock(self, zone: tzinfo) -> time | None:
        return self.starts.astimezone(zone).time() if self.starts else None


class Snapshot(Record):
    origin: str  # changes when the source's name is given to another calendar
    watched_since: date
    first_day: date
    last_day: date  # beyond it, only each deadline's next occurrence is here
    entries: tuple[Entry, ...] = ()
    unread_files: tuple[str, ...] = ()  # what these held before still stands
    unread_series: tuple[str, ...] = ()


class CalendarEnvelope(Envelope):
    content: Snapshot

    def citation(self) -> Citation:
        return Citation(
            source_id=self.source_id,
            subject=f"The calendar {self.account_alias}",
            sender=CALENDAR,
            sender_name=self.account_alias,
            received_at=self.observed_at,
            account=self.account_alias,
        )

    def wordings(self) -> list[str]:
        """Each is judged alone: the end of one title and the start of the next make no phrase."""
        words = (
            text for each in self.content.entries if not each.work for text in (each.title, each.location)
        )
        return [text for text in dict.fromkeys(words) if text]

    def quotable(self) -> str:
        return "\n".join(self.wordings())
