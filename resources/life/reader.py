"""The source that is the data home. A domain subclasses the reader, and names its `Interest`."""

import fcntl
import json
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

from resources.contacts.store import contact_changes
from resources.life.holdings import Holdings, latest_publication
from resources.memory.ledgers import facts_of
from resources.publications import last_publication
from resources.sources import Assignment, Cursor, Intake
from rules.life.snapshot import Interest, Snapshot, SnapshotEnvelope
from rules.records.base import sha256
from rules.records.coverage import Proof, SourceReport, Tally

_SCAN = "a scan of its lines"


class SnapshotReader:
    """It stores a snapshot only when that differs from the last, which the cursor names."""

    interest: ClassVar[Interest]

    def __init__(self, assignment: Assignment) -> None:
        self.job, self._home = assignment, assignment.home

    def describe_capabilities(self) -> dict[str, bool]:
        return {"read_only": True, "history": False}

    def probe(self) -> SourceReport:
        return SourceReport(source=self.job.name, probe="the data home")

    def collect(self, cursor: Cursor | None, intake: Intake) -> tuple[SourceReport, Cursor | None]:
        holdings = Holdings(self.interest)
        with ExitStack() as locks:
            for path in filter(Path.exists, holdings.ledgers(self._home)):
                # So that both counts see the same files.
                fcntl.flock(locks.enter_context(path.open("rb")), fcntl.LOCK_SH)
            snapshot, proofs = holdings.snapshot(self._home, self.job.settings.work), tuple(self._proofs())
        digest, position = sha256(snapshot.model_dump_json()), cursor or {}
        if position.get("digest") != digest or not intake.located([position.get("stored", "")]):
            # The run is in the id, or a change that is undone would be taken for a duplicate.
            source_id = f"{self.interest.domain}:{self.job.run_id}:{digest[:12]}"
            intake.store(self.envelope(snapshot, source_id, digest), source_id, "", 1)
            position = {"digest": digest, "stored": source_id}
        return self.probe().model_copy(update={"proofs": proofs}), position | {
            "borrowed": holdings.borrowed(self._home)
        }

    def collect_history(self, start: datetime, end: datetime, intake: Intake) -> SourceReport:
        """A snapshot is of the present, so history has none to add."""
        return self.probe()

    def envelope(self, snapshot: Snapshot, source_id: str, digest: str) -> SnapshotEnvelope:
        return SnapshotEnvelope(
            source_id=source_id,
            provider=self.interest.domain,
            source_time=self.job.at,
            content=snapshot,
            **self.job.provenance(digest),
        )

    def _proofs(self) -> Iterator[Proof]:
        for ledger in self.interest.ledgers:
            path = self._home.fact_ledger(ledger)
            first = Tally.of("reading the facts", facts_of(self._home, ledger).records)
            second = Tally.of(_SCAN, (line.get("fact_id") for line in _lines(path)))
            yield Proof(place=self._home.relative(path), first=first, second=second)
        if self.interest.people:
            changes = contact_changes(self._home)
            first = Tally.of("reading the contacts", (each.contact.contact_id for each in changes))
            ids = (line.get("contact", {}).get("contact_id") for line in _lines(changes.path))
            yield Proof(place=self._home.relative(changes.path), first=first, second=Tally.of(_SCAN, ids))
        if self.interest.item:
            yield self._proof_of_items()

    def _proof_of_items(self) -> Proof:
        """The exported file, against the sealed copy that its receipt names."""
        first, second = (
            Tally.of(method, (each.id for each in (*brief.items, *brief.upcoming)) if brief else ())
            for method, brief in (
                ("reading the items", latest_publication(self._home)),
                ("the last sealed brief", last_publication(self._home)),
            )
        )
        return Proof(place=self._home.relative(self._home.latest()), first=first, second=second)


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    """A reading that knows no schema. A line that is no JSON is the memory domain's to report."""
    with suppress(FileNotFoundError), path.open("rb") as lines:
        for line in lines:
            with suppress(ValueError):
                if isinstance(record := json.loads(line), dict):
                    yield record
