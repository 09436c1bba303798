"""Which entries of a calendar are deadlines, and which of those stand today."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, timedelta

from rules.calendar.snapshot import OVERDUE, Entry
from rules.memory.words import Words
from rules.records.finding import Kind

_LEAD_IN = re.compile(r"^\W*(?:(?:reminder|to ?do|remember to|don.t forget to|must)\b\W*)?", re.I)


class DeadlineWords:
    def __init__(self, marks: Mapping[str, str], general: Words) -> None:
        self._words, self._general = Words({"cues": {}, "marks": marks, "domains": {}}), general

    def is_deadline(self, title: str) -> bool:
        text = _LEAD_IN.sub("", title)
        if self._words.has("meeting", text):
            return False
        text = self._words.without("lookalike", text)
        return self._words.has("deadline", text) or self._words.opens("order", text)

    def kind(self, entry: Entry) -> Kind | None:
        if entry.work or entry.declined or not (entry.task or self.is_deadline(entry.title)):
            return None
        return Kind.LEGAL if self._general.is_legal(entry.title) else Kind.TASK


def due_day(entry: Entry) -> date:
    """A span of whole days, such as "Applications due", ends with its deadline."""
    return entry.day if entry.starts else entry.last_day


def standing_deadlines(
    entries: Iterable[tuple[Entry, date]], words: DeadlineWords, today: date, linger: int
) -> Iterator[tuple[Entry, Kind]]:
    """Each comes with the day on which its calendar was first read. A series gives its next one only."""
    met = set()
    for entry, watched_since in sorted(entries, key=lambda pair: due_day(pair[0])):
        if entry.series in met or not (kind := words.kind(entry)):
            continue
        # A task says when it is done. An event can't, so one that had passed before we looked is history.
        stays = timedelta()
        if not entry.repeats and (entry.task or due_day(entry) >= watched_since):
            stays = OVERDUE if entry.task or kind is Kind.LEGAL else min(timedelta(days=linger), OVERDUE)
        if due_day(entry) >= today - stays:
            met.add(entry.series)
            yield entry, kind
