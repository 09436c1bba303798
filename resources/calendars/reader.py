"""The reader of a calendar: a file, a folder of them, or a subscription.

What a calendar no longer says is news too, so a source is stored whole whenever it changes.
"""

import os
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from pathlib import Path

from resources.calendars.calendar_file import MOST_BYTES, SUFFIXES, calendar_of, read_calendar
from resources.calendars.events import Contents
from resources.calendars.snapshots import Gathering, Window
from resources.calendars.subscription import address_of
from resources.file_source import FileSource
from resources.sources import Assignment, Cursor, Intake
from resources.watches.fetch import Fetcher
from rules.calendar.snapshot import CALENDAR, CalendarEnvelope, Snapshot
from rules.email.boundary import mentions_work
from rules.errors import CosError
from rules.plain_text import counted, one_line
from rules.records.base import Notice, Record, sha256
from rules.records.coverage import Proof, SourceReport, Tally
from rules.records.envelope import Envelope

_FETCH_SECONDS = 45
_NAMED = 3  # faults that are spelt out


class _Position(Record):
    window: Window
    watched_since: date
    digest: str = ""  # of the last snapshot stored
    faults: str = ""  # likewise of the faults, which are told on the day that they appear or the window moves
    faults_told_on: date | None = None
    files: Cursor | None = None


class CalendarReader:
    def __init__(self, assignment: Assignment, fetcher: Fetcher | None = None) -> None:
        self._job, self._fetcher = assignment, fetcher or Fetcher()
        self._today = assignment.at.astimezone(assignment.settings.zone).date()
        self._gathering = Gathering(assignment.settings, Window.around(self._today))
        self._origin = assignment.source.path

    def describe_capabilities(self) -> dict[str, bool]:
        return {"read_only": True, "history": False}

    def probe(self) -> SourceReport:
        return self._fetch() if self._job.source.url_file else _Files(self._job, self._gathering).probe()

    def collect(self, cursor: Cursor | None, intake: Intake) -> tuple[SourceReport, Cursor | None]:
        fresh = _Position(window=self._gathering.window, watched_since=self._today)
        before = _Position.model_validate(cursor) if cursor else fresh
        if before.window.serves(self._today):
            self._gathering.window = before.window
        if self._job.source.url_file:
            report, files = self._fetch(), None
        else:
            report, files = _Files(self._job, self._gathering).collect(before.files, intake)
        if not report.proofs:
            return report, None
        snapshot = self._gathering.snapshot(sha256(self._origin)[:8], before.watched_since)
        digest = sha256(snapshot.model_dump_json())
        if digest != before.digest:
            envelope = self._envelope(snapshot, digest)
            intake.store(envelope, envelope.source_id, "", 1)
        # Counted, since a line's number changes with every event that is added above it.
        faults = sha256(f"{snapshot.first_day} {snapshot.unread_series} {len(self._gathering.faults)}")[:16]
        told_on = before.faults_told_on if faults == before.faults else self._today
        if told_on == self._today:
            report = report.model_copy(update={"warnings": (*report.warnings, *self._faults())})
        update = {"window": self._gathering.window, "digest": digest, "files": files}
        position = before.model_copy(update=update | {"faults": faults, "faults_told_on": told_on})
        return report, position.model_dump(mode="json")

    def collect_history(self, start: datetime, end: datetime, intake: Intake) -> SourceReport:
        """A calendar has no past to add."""
        return SourceReport(source=self._job.name)

    def _fetch(self) -> SourceReport:
        name = self._job.name
        file = sha256(name)[:8]
        try:
            self._origin = address_of(name, self._job.source)
            body = self._fetcher.get(self._origin, _FETCH_SECONDS, MOST_BYTES).body
            contents = calendar_of(body, self._job.settings.zone)
            self._gathering.unread_files.add(file)
            self._gathering.take(file, f'The calendar "{name}"', contents)
        except CosError as error:
            cause = str(error)[:1].upper() + str(error)[1:].rstrip(".")
            text = f'The calendar "{name}" was not read, so its last events stand. {cause}.'
            return SourceReport(source=name, problems=(Notice(code=error.code, text=text),))
        return SourceReport(source=name, probe="its subscription", proofs=(_proof(name, contents),))

    def _envelope(self, snapshot: Snapshot, digest: str) -> CalendarEnvelope:
        job = self._job
        return CalendarEnvelope(
            # With the run, since a calendar may return to an earlier state.
            source_id=sha256(f"{CALENDAR} {job.name} {job.run_id} {digest}")[:24],
            provider=CALENDAR,
            source_time=None,
            content=snapshot,
            **job.provenance(digest),
        )

    def _faults(self) -> Iterator[Notice]:
        if faults := self._gathering.faults:
            more = f" {counted(len(faults) - _NAMED, 'more event')} had faults too." * (len(faults) > _NAMED)
            text = " ".join(faults[:_NAMED]) + more
            yield Notice(code="event_unreadable", text=f"{text} The other events were read.")


def _proof(place: str, contents: Contents) -> Proof:
    first = Tally(method="reading its events", count=contents.met)
    return Proof(place=place, first=first, second=Tally(method="a scan of its lines", count=contents.scanned))


class _Files(FileSource):
    suffixes = (*SUFFIXES, ".zip")
    what = "a calendar"

    def __init__(self, assignment: Assignment, gathering: Gathering) -> None:
        super().__init__(assignment)
        self._gathering = gathering

    def take(self, path: Path, known: list[object] | None, intake: Intake) -> list[object]:
        """Every file is read every time, since a snapshot needs them all."""
        file = sha256(os.fsencode(path))[:8]
        self._gathering.unread_files.add(file)  # until it has been
        called = f'"{one_line(self.name_of(path), 60)}" in {self.job.name}'
        self._gathering.take(file, called, read_calendar(path, self.job.settings.zone), path.stat().st_mtime)
        return []

    def envelopes(self, path: Path, digest: str) -> Iterable[Envelope]:
        """No file is a record by itself."""
        return ()

    def name_of(self, path: Path) -> str:
        """A saved invitation is named after its event."""
        return "a work file" if mentions_work(path.name, self.job.settings.work) else path.name
