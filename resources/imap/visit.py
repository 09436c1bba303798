"""One visit to an account: every folder in turn, through whatever goes wrong on the way."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from resources.credentials import read_password
from resources.imap.connection import Connection, RefusedError, ThrottledError
from resources.imap.download import Destination
from resources.imap.folder_reading import FolderReading, Planner, Reading
from resources.imap.folders import Folder, folders_to_read
from resources.imap.login import log_in
from resources.imap.problems import Problems, notice
from resources.imap.wire import DroppedError, OutOfTimeError, Patience, StalledError
from resources.sources import Assignment
from rules.errors import CosError
from rules.plain_text import counted, one_line
from rules.records.base import Notice
from rules.records.coverage import SourceReport

_LONGEST_SILENCE = 60
_DROPS_PER_FOLDER = 5
_DROPS_PER_VISIT = 10
_STALLS_PER_VISIT = 3


class Visit:
    def __init__(self, assignment: Assignment, meter: Callable[[int], None] | None = None) -> None:
        self.listed: list[Folder] | None = None
        self.readings: dict[Folder, Reading] = {}
        self.undelivered: dict[str, int] = {}
        self._assignment = assignment
        self._says = Problems(assignment.name, assignment.source)
        self._patience = replace(_patience(assignment), meter=meter)
        self._connection: Connection | None = None
        self._logged_in = False
        self._drops = self._stalls = 0
        self._problems: list[Notice] = []
        self._failed: list[Folder] = []

    @property
    def confirmed(self) -> bool:
        return not self.report().problems and all(reading.confirmed for reading in self.readings.values())

    def probe(self) -> None:
        with self._reporting_failure():
            self._list()

    def read(self, plan: Planner, destination: Destination) -> None:
        with self._reporting_failure(), destination.mail.in_bulk():
            first_listed = self._list()
            for folder in first_listed:
                self._read_folder(folder, plan, destination)
            if self._failed:
                # A folder that was deleted or renamed since the listing has not failed.
                listed = self._list()
                self._failed = [folder for folder in self._failed if folder in listed]
                for folder in listed:
                    if folder not in first_listed:
                        self._read_folder(folder, plan, destination)

    def report(self) -> SourceReport:
        problems = list(dict.fromkeys(self._problems))
        if self._failed:
            problems.append(self._says.folders_failed([folder.name for folder in self._failed]))
        if short := {folder: r.undelivered for folder, r in self.readings.items() if r.undelivered}:
            problems.append(self._says.undelivered(sum(short.values()), [folder.name for folder in short]))
        return SourceReport(
            source=self._assignment.name,
            probe=self._evidence(),
            proofs=tuple(reading.proof for reading in self.readings.values()),
            problems=tuple(problems),
        )

    def _evidence(self) -> str:
        if not self._logged_in:
            return ""
        source = self._assignment.source
        folders = "" if self.listed is None else f"; {counted(len(self.listed), 'folder')} to read"
        return f"logged in to {one_line(source.host)} port {source.port} over verified TLS{folders}"

    def _list(self) -> list[Folder]:
        while True:
            try:
                self.listed = folders_to_read(self._connected(), self._assignment.source.skip_folders)
                return self.listed
            except RefusedError:
                raise self._says.list_failed() from None
            except DroppedError as drop:
                self._survive(drop)

    def _read_folder(self, folder: Folder, plan: Planner, destination: Destination) -> None:
        reading = FolderReading(folder, plan, destination)
        try:
            for drops_left in reversed(range(_DROPS_PER_FOLDER)):
                try:
                    self.readings[folder] = reading.read(self._connected())
                    return
                except DroppedError as drop:
                    self._survive(drop)
                    if not drops_left:
                        self._problems.append(notice(self._lost(drop)))
        except RefusedError:
            self._failed.append(folder)
        finally:
            self.undelivered |= reading.undelivered()

    def _connected(self) -> Connection:
        if not self._connection:
            password = read_password(self._assignment.name, self._assignment.source)
            self._connection = log_in(self._assignment.source, password, self._patience, self._says)
            self._logged_in = True
        return self._connection

    def _survive(self, drop: DroppedError) -> None:
        """Raises unless another connection is worth making."""
        # Hanging up is also how some servers reject a password, so a login that fails is not repeated.
        during_login = self._connection is None
        self._hang_up(politely=False)
        self._drops += 1
        self._stalls += isinstance(drop, StalledError)
        if during_login or self._drops >= _DROPS_PER_VISIT or self._stalls >= _STALLS_PER_VISIT:
            raise self._lost(drop)

    def _lost(self, drop: DroppedError) -> CosError:
        return self._says.connection_lost(stalled=isinstance(drop, StalledError))

    def _hang_up(self, *, politely: bool) -> None:
        if self._connection:
            self._connection.close(politely=politely)
            self._connection = None

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
            self._hang_up(politely=True)
        except ThrottledError:
            self._problems.append(notice(self._says.throttled()))
        except OutOfTimeError:
            self._problems.append(notice(self._says.out_of_time()))
        except CosError as error:
            self._problems.append(notice(error))
        finally:
            self._hang_up(politely=False)


def _patience(assignment: Assignment) -> Patience:
    """Each account stops in time for the others to be read, and for what it fetched to be saved."""
    settings = assignment.settings
    accounts = sum(source.kind == assignment.source.kind for source in settings.sources.values())
    seconds = settings.limits.collector_seconds
    share = 0.75 * seconds / max(accounts, 1)
    return Patience(silence=min(_LONGEST_SILENCE, seconds / 10), deadline=time.monotonic() + share)
