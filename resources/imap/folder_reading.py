"""Reading one folder: find its messages by both methods, fetch what is new, and compare."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Protocol

from resources.imap.absence_proof import Census, search, take_census
from resources.imap.connection import Connection, Examined, RefusedError
from resources.imap.cursor import Scope
from resources.imap.download import Destination, Download
from resources.imap.folders import Folder
from rules.records.coverage import Proof, Tally

_LOOKS = 4
_FEW = 5
_RUNS_TO_WAIT_FOR_FEW = 3
_RUNS_TO_WAIT_FOR_MANY = 12  # many at once is an outage, which passes, and not a damaged message


class Planner(Protocol):
    def __call__(self, folder: Folder, examined: Examined) -> tuple[Scope, str]:
        """What to read, and the name of the folder's present numbering."""


@dataclass(frozen=True)
class Reading:
    proof: Proof
    examined: Examined
    scope: Scope
    series: str
    highest_uid: int
    newest_received: datetime | None
    undelivered: int

    @property
    def confirmed(self) -> bool:
        first, second = self.proof.first, self.proof.second
        return (first.count, first.digest) == (second.count, second.digest)


class FolderReading:
    """`read` may be called again on a new connection, and then carries on."""

    def __init__(self, folder: Folder, plan: Planner, destination: Destination) -> None:
        self._folder, self._plan, self._destination = folder, plan, destination
        self._download: Download | None = None
        self._ceiling: int | None = None

    def read(self, connection: Connection) -> Reading:
        """Mail that comes or goes meanwhile spoils one look, but only a real fault spoils two alike."""
        reading = self._look(connection)
        for _ in range(_LOOKS - 1):
            if reading.confirmed:
                break
            earlier, reading = reading, self._look(connection)
            if reading == earlier:
                break
        return reading

    def undelivered(self) -> dict[str, int]:
        """For each message that the server withheld, the runs that have now asked for it."""
        if not (download := self._download):
            return {}
        keys = map(download.key, download.withheld - download.accounted_for(download.withheld))
        return {key: self._destination.undelivered_before.get(key, 0) + 1 for key in keys}

    def _look(self, connection: Connection) -> Reading:
        examined = connection.examine(self._folder.wire_name)
        scope, series = self._plan(self._folder, examined)
        if not self._download or self._download.series != series:
            self._download = Download(self._folder, examined.uidvalidity, series, self._destination)
            self._ceiling = None
        download = self._download
        census = take_census(connection, scope, examined.exists)
        found = _search(connection, scope, examined)
        if self._ceiling is None:
            # Later arrivals are the next run's. UIDNEXT is not used: a wrong one would blind both methods.
            self._ceiling = max([census.highest_uid, *found])
        ceiling = self._ceiling
        found = {uid for uid in found if uid <= ceiling}
        walked = {uid for uid in census.in_scope | (census.undated & found) if uid <= ceiling}

        # A message that only one method sees is fetched all the same: it may be the overdue bill.
        download.withheld &= found | walked
        self._fetch(connection, download, found | walked)
        owed = (found | walked) - download.drafts
        accounted = download.accounted_for(owed)
        first = {uid for uid in found & accounted if uid >= census.lowest_uid}
        second = (walked - download.drafts) | (owed - accounted)
        proof = Proof(
            place=self._folder.name,
            first=Tally.of("found by UID SEARCH and accounted for", first),
            second=Tally.of("counted by position", [*second, *range(-census.miscounted, 0)]),
        )
        return Reading(proof, examined, scope, series, ceiling, _newest(census), len(owed - accounted))

    def _fetch(self, connection: Connection, download: Download, uids: set[int]) -> None:
        try:
            download.fetch(connection, uids)
        finally:
            runs = self.undelivered()
            patience = _RUNS_TO_WAIT_FOR_FEW if len(runs) <= _FEW else _RUNS_TO_WAIT_FOR_MANY
            for uid in sorted(download.withheld):
                if runs.get(download.key(uid), 0) >= patience:
                    download.give_up(uid)


def _search(connection: Connection, scope: Scope, examined: Examined) -> set[int]:
    try:
        return search(connection, scope)
    except RefusedError:
        if examined.exists:
            raise
        return set()  # "*" means nothing in an empty folder, and some servers say so


def _newest(census: Census) -> datetime | None:
    try:
        return datetime.fromtimestamp(census.newest, UTC)
    except (OverflowError, ValueError, OSError):
        return None
