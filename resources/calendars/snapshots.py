"""Gathering one source's files into a snapshot."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple, Self

from resources.calendars.calendar_file import bearing_on
from resources.calendars.events import Contents
from resources.calendars.wording import deadline_words
from rules.calendar.event import Occurrence
from rules.calendar.keeping import Keeper, series_key
from rules.calendar.occurrences import occurrences
from rules.calendar.snapshot import DIARY, OVERDUE, Entry, Snapshot
from rules.errors import InputError
from rules.records.base import Record
from rules.records.settings import Settings

MOST_ENTRIES = 10_000
_SLACK = timedelta(days=35)
_LEAST_SLACK = timedelta(days=7)  # what is left for a calendar that then can't be reached
_FAR = timedelta(days=3700)  # a passport lasts ten years


class Window(Record):
    """It stays put for weeks, so that a calendar that doesn't change is not stored again."""

    first: date
    last: date

    @classmethod
    def around(cls, today: date) -> Self:
        return cls(first=today - OVERDUE, last=today + DIARY + _SLACK)

    def serves(self, today: date) -> bool:
        return self.first <= today - OVERDUE and today + DIARY + _LEAST_SLACK <= self.last


class _File(NamedTuple):
    saved: float
    series: set[str]  # those that it states whole, cancelled ones included
    entries: list[Entry]


@dataclass
class Gathering:
    settings: Settings
    window: Window
    faults: list[str] = field(default_factory=list)  # sentences for the operator
    unread_files: set[str] = field(default_factory=set)
    _unread_series: set[str] = field(default_factory=set)
    _files: list[_File] = field(default_factory=list)
    _count: int = 0

    def take(self, file: str, called: str, contents: Contents, saved: float = 0) -> None:
        first, last = self.window.first, self.window.last
        found, refused = occurrences(contents.events, first, last, self.settings.zone)
        if len(found) + self._count > MOST_ENTRIES:
            raise InputError(
                f"with it, the source has over {MOST_ENTRIES:,} events in half a year", "too_many"
            )
        keeper = Keeper(self.settings)
        kept = (keeper.entry(each, file) for each in (*found, *self._far_deadlines(contents, found)))
        stated = {series_key(each.series, file) for each in contents.events if not each.replaces}
        self._files.append(_File(saved, stated, list(filter(None, kept))))
        self._count += len(found)
        faults = [*contents.faults, *refused]
        self._unread_series |= {series_key(each.series, file) for each in faults}
        self.faults += [f"{called}: {each.text}" for each in bearing_on(faults, first + OVERDUE, last)]
        if contents.cut_short:
            self.faults.append(f"{called} lacks its last line, so it may be cut short.")
        else:
            self.unread_files.discard(file)

    def snapshot(self, origin: str, watched_since: date) -> Snapshot:
        return Snapshot(
            origin=origin,
            watched_since=watched_since,
            first_day=self.window.first,
            last_day=self.window.last,
            entries=tuple(sorted(self._entries(), key=lambda each: (each.day, each.id))),
            unread_files=tuple(sorted(self.unread_files)),
            unread_series=tuple(sorted(self._unread_series)),
        )

    def _entries(self) -> list[Entry]:
        """Where two exports hold one event, the one that was saved last is right."""
        by_series: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
        for file in sorted(self._files, key=lambda each: each.saved):
            for series in file.series:
                by_series.pop(series, None)
            for entry in file.entries:
                by_series[entry.series][entry.id] = entry
        return [entry for entries in by_series.values() for entry in entries.values()]

    def _far_deadlines(self, contents: Contents, near: list[Occurrence]) -> list[Occurrence]:
        """The next of each, as a visa's first reminder comes long before the window reaches it."""
        words, last = deadline_words(), self.window.last
        series = {each.series for each in contents.events if each.is_task or words.is_deadline(each.title)}
        series -= {each.event.series for each in near if each.days(self.settings.zone)[0] > last - DIARY}
        events = (each for each in contents.events if each.series in series)
        found, _ = occurrences(events, last + timedelta(days=1), last + _FAR, self.settings.zone)
        return list({each.event.series: each for each in reversed(found)}.values())
