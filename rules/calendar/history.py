"""One calendar's snapshots in order: what it holds now, and what has moved or gone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta, tzinfo

from rules.calendar.snapshot import CalendarEnvelope, Entry

_REBOOKED_WITHIN = 31  # days


@dataclass(frozen=True)
class Change:
    before: Entry
    after: Entry | None  # None if it was cancelled or deleted


class History:
    def __init__(self, envelopes: Sequence[CalendarEnvelope], today: date, near: int, zone: tzinfo) -> None:
        """`near` is in days: how close an event must be for a change to count, and so how long one can."""
        self.newest = envelopes[-1]
        self.entries: dict[str, Entry] = {}
        self._today, self._before = today, dict[str, Entry]()
        self._fresh: set[str] = set()  # the ids that first came with or after a change
        stated_in: dict[str, int] = {}
        needed = len(envelopes) - 1
        same = [pair for pair in enumerate(envelopes) if pair[1].content.origin == self.newest.content.origin]
        for number, envelope in same:
            snapshot, noticed = envelope.content, envelope.observed_at.astimezone(zone).date()
            unread = {*snapshot.unread_files, *snapshot.unread_series}
            earlier = self.entries
            self.entries = {
                key: each
                for key, each in earlier.items()
                if unread & {each.file, each.series} and each.last_day >= snapshot.first_day
            } | {each.id: each for each in snapshot.entries}
            stated_in |= dict.fromkeys((each.id for each in snapshot.entries), number)
            if (today - noticed).days <= near:
                needed = min(needed, number - 1)
                self._note(earlier, noticed, noticed + timedelta(days=near))
        needed = min([needed, *(stated_in[key] for key in self.entries)])
        self.spent = [each.source_id for each in envelopes[: max(needed, 0)]]

    def changes(self) -> Iterator[Change]:
        """Against what was there before the first of them, so that a move that was undone is none."""
        newcomers = [each for key, each in self.entries.items() if key in self._fresh]
        for before in sorted(self._before.values(), key=lambda each: (each.day, str(each.starts))):
            after = self.entries.get(before.id) or self._successor(before, newcomers)
            ahead = (after or before).day >= self._today
            told = not any(each.work or each.declined or each.task for each in (before, after) if each)
            if ahead and told and (after is None or after.when != before.when):
                yield Change(before, after)

    def _note(self, earlier: dict[str, Entry], first: date, last: date) -> None:
        if earlier:
            self._fresh |= self.entries.keys() - earlier.keys()
        for key, before in earlier.items():
            after = self.entries.get(key)
            changed = after is None or after.when != before.when
            if changed and any(first <= each.day <= last for each in (before, after) if each):
                self._before.setdefault(key, before)

    def _successor(self, before: Entry, newcomers: list[Entry]) -> Entry | None:
        """Booking systems move an event by making a new one, and some feeds renew every id at each fetch."""
        alike = [each for each in newcomers if each.title == before.title]
        nearest = min(
            alike, key=lambda each: (each.when != before.when, abs(each.day - before.day)), default=None
        )
        reach = 6 if before.repeats else _REBOOKED_WITHIN
        return nearest if nearest and abs(nearest.day - before.day).days <= reach else None
