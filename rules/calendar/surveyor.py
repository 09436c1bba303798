"""What the brief makes of the calendars: two days' events, clashes, changes and deadlines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import Any, ClassVar

from rules.calendar.deadlines import DeadlineWords, due_day, standing_deadlines
from rules.calendar.diary import clashes, day_and_time, each_once, hours, is_same, lines_for
from rules.calendar.history import Change, History
from rules.calendar.snapshot import CALENDAR, DIARY, CalendarEnvelope, Entry
from rules.plain_text import counted, one_line
from rules.records.finding import Finding, Kind
from rules.records.settings import Settings
from rules.records.survey import Bulletin, Survey, Witness
from rules.surveyor import Surveyor

_DAY = timedelta(days=1)
_DAYS_IN_ADVANCE = 3  # of bulletins, for briefs that are made while this domain fails
_MOST_OF_A_KIND = 5

_Sources = Mapping[str, CalendarEnvelope]  # by entry id, the newest snapshot of the calendar that holds it


class CalendarSurveyor(Surveyor[CalendarEnvelope]):
    domain = CALENDAR
    version = "calendar-v1"
    rules: ClassVar[Mapping[str, str]] = {
        "calendar_clash": "Two coming events overlap, and neither is all-day, free or declined.",
        "event_moved": "A near event starts at another time than when the calendar was read before.",
        "event_cancelled": "A near event was cancelled or deleted since the calendar was read before.",
        "calendar_deadline": "An event whose title is plainly a deadline, or a task with a due date.",
        "record_read": "A calendar was read.",
    }

    def __init__(self, settings: Settings, words: DeadlineWords) -> None:
        super().__init__(settings)
        self._words, self._zone = words, settings.zone

    def survey(self, envelopes: Sequence[CalendarEnvelope], today: date) -> Survey:
        snapshots = defaultdict(list)
        for envelope in envelopes:
            snapshots[envelope.account_alias].append(envelope)
        near = self.settings.horizons.review
        every = {name: History(each, today, near, self._zone) for name, each in sorted(snapshots.items())}
        read = [history for name, history in every.items() if name in self._names()]
        sources = {key: history.newest for history in reversed(read) for key in history.entries}
        # What has just moved comes first, since another calendar may still have it at its old time.
        moved = [change.after for history in read for change in history.changes() if change.after]
        diary = each_once([*moved, *(entry for history in read for entry in history.entries.values())])
        through = min([today + DIARY, *(each.newest.content.last_day for each in read)])
        whole = len(read) == len(self._names()) and not any(each.newest.content.unread_files for each in read)
        return Survey(
            day=today,
            findings=(
                *self._deadlines(diary, sources, today),
                *_the_first_few(self._clashes(diary, sources, today), "clash", "clashes"),
                *_the_first_few(self._changes(read, diary, today), "change", "changes"),
            ),
            bulletins=tuple(self._bulletins(diary, today)),
            witnesses=tuple(
                self._witness(each, sources[each.id])
                for each in diary
                if not each.task and each.last_day >= today - _DAY and each.day <= today + DIARY
            ),
            diary_through=through if read and whole else None,
            spent=tuple(source_id for history in every.values() for source_id in history.spent),
        )

    def audit(self, survey: Survey, envelopes: Sequence[CalendarEnvelope]) -> list[str]:
        """From the newest snapshots alone, with no history and no merging: no event's time may be missing."""
        newest = {each.account_alias: each for each in envelopes if each.account_alias in self._names()}
        ids = {each.source_id for each in survey.witnesses}
        times = {(each.day, each.starts) for each in survey.witnesses}
        return [
            f"an event of {name} on {entry.day} is missing from the diary"
            for name, envelope in newest.items()
            for entry in envelope.content.entries
            if not entry.task and survey.day <= entry.day <= survey.day + DIARY
            if entry.id not in ids and (entry.day, entry.clock(self._zone)) not in times
        ]

    def _names(self) -> set[str]:
        return {name for name, source in self.settings.sources.items() if source.kind == CALENDAR}

    def _deadlines(self, diary: Sequence[Entry], sources: _Sources, today: date) -> Iterator[Finding]:
        watched = ((each, sources[each.id].content.watched_since) for each in diary)
        for entry, kind in standing_deadlines(watched, self._words, today, self.settings.horizons.linger):
            facts: dict[str, Any] = {"due": due_day(entry), "sentence": entry.title, "kind": kind}
            yield self._about(
                entry, sources[entry.id], entry.id, "calendar_deadline", entry.title, today, **facts
            )

    def _clashes(self, diary: Sequence[Entry], sources: _Sources, today: date) -> Iterator[Finding]:
        last = today + timedelta(days=self.settings.horizons.review)
        near = [each for each in diary if each.last_day >= today and each.day <= last]
        for one, other in clashes([each for each in near if not self._words.kind(each)]):
            title = "Clash: " + " and ".join(
                f"{'work' if each.work else one_line(each.title, 50)} ({hours(each, self._zone)})"
                for each in (one, other)
            )
            key, cited = " ".join(sorted((one.id, other.id))), other if one.work else one
            day = max(other.day, today)
            yield self._about(cited, sources[cited.id], key, "calendar_clash", title, today, happens_on=day)

    def _changes(self, read: Sequence[History], diary: Sequence[Entry], today: date) -> Iterator[Finding]:
        """A series is told once, and so is an event that changed in two calendars."""
        told: list[Entry] = []
        for history, change in ((each, change) for each in read for change in each.changes()):
            before = change.before
            again = any(before.series == each.series or is_same(before, each) for each in told)
            if again or (change.after is None and self._is_no_loss(before, diary)):
                continue
            told.append(before)
            yield self._change(change, history.newest, today)

    def _is_no_loss(self, gone: Entry, diary: Sequence[Entry]) -> bool:
        """It went to another calendar, or it was a deadline, which is deleted once it is met."""
        return bool(self._words.kind(gone)) or any(
            each.id == gone.id or is_same(each, gone) for each in diary
        )

    def _change(self, change: Change, source: CalendarEnvelope, today: date) -> Finding:
        before, entry = change.before, change.after or change.before
        what, when = one_line(entry.title, 80), hours(entry, self._zone) or "all day"
        if change.after:  # the brief adds the day
            rule_id, title = (
                "event_moved",
                f"{what} moved (was {day_and_time(before, self._zone)}): now {when}",
            )
        else:
            rule_id, title = "event_cancelled", f"Cancelled or removed: {what} ({when})"
        key = f"{before.id} {entry.when}"
        return self._about(entry, source, key, rule_id, title, today, happens_on=entry.day)

    def _about(
        self,
        entry: Entry,
        source: CalendarEnvelope,
        key: str,
        rule_id: str,
        title: str,
        today: date,
        kind: Kind = Kind.EVENT,
        **facts: Any,
    ) -> Finding:
        citation = source.citation().model_copy(update={"source_id": entry.id, "subject": entry.title})
        return self.finding(
            source, f"{rule_id} {key}", rule_id, kind, title, today, citation=citation, **facts
        )

    def _bulletins(self, diary: Sequence[Entry], today: date) -> Iterator[Bulletin]:
        for day in (today + _DAY * ahead for ahead in range(_DAYS_IN_ADVANCE)):
            for heading, about in (("Today", day), ("Tomorrow", day + _DAY)):
                if lines := lines_for(about, diary, self._zone):
                    key = f"{heading.lower()} {day}"
                    yield Bulletin(key=key, heading=heading, lines=lines, first_day=day, last_day=day)

    def _witness(self, entry: Entry, source: CalendarEnvelope) -> Witness:
        return Witness(
            source_id=entry.id,
            kind=Kind.APPOINTMENT,
            text=entry.title,
            place=source.account_alias,
            day=entry.day,
            starts=entry.clock(self._zone),
        )


def _the_first_few(findings: Iterable[Finding], noun: str, plural: str) -> list[Finding]:
    """A calendar that was emptied or imported twice must not bury a bill."""
    found = sorted(findings, key=lambda each: each.happens_on or date.max)
    kept, more = found[:_MOST_OF_A_KIND], len(found) - _MOST_OF_A_KIND
    if more > 0:
        remark = f"Your calendar has {counted(more, f'more {noun}', f'more {plural}')} after this one."
        kept[-1] = kept[-1].model_copy(update={"remarks": (remark,)})
    return kept
