"""The narrow interface between the collector and whatever reads one kind of source."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple, Protocol, TypedDict

from resources.home import Home
from rules.records.coverage import Outcome, SourceReport
from rules.records.envelope import Envelope
from rules.records.settings import Settings, Source

FIRST_LOOK_BACK = timedelta(days=7)

Cursor = dict[str, Any]  # JSON, in a shape that only the reader knows


class EnvelopeLine(NamedTuple):
    """An envelope as its `line_of`, so that one which comes from a worker need not be parsed again."""

    source_id: str
    line: bytes


class Intake(Protocol):
    """Takes what a reader meets, and remembers it across runs and sources.

    A locator names one place within one source, such as a folder, its UIDVALIDITY and a UID. A
    fingerprint recognises a record at another place before its body is fetched. A record is stored
    once, unless it turns up at a higher rank: mail rescued from Junk has to be judged afresh.
    """

    def located(self, locators: Iterable[str]) -> set[str]:
        """Those of `locators` that have been accounted for, in this run or an earlier one."""

    def recognises(self, fingerprint: str, rank: int) -> bool: ...

    def knows(self, party: str) -> bool:
        """Whether a stored record named this address among its `parties`."""

    def store(
        self,
        envelope: Envelope | EnvelopeLine,
        locator: str,
        fingerprint: str,
        rank: int,
        parties: Iterable[str] = (),
    ) -> None:
        """Stores the envelope, or only notes a duplicate if its id is known."""

    def pass_over(self, outcome: Outcome, locator: str, fingerprint: str, rank: int) -> None: ...


class Provenance(TypedDict):
    """The fields that every reader fills alike in an envelope."""

    account_alias: str
    observed_at: datetime
    collection_id: str
    content_hash: str


@dataclass(frozen=True)
class Assignment:
    """One source, and what its reader may know about the run."""

    name: str
    source: Source
    settings: Settings
    home: Home
    run_id: str
    at: datetime
    lane: int = 0  # of the history runs that fetch at once; all but the first give way to a brief

    def provenance(self, digest: str) -> Provenance:
        """`digest` is the SHA-256 of the envelope's content, in hexadecimal."""
        return Provenance(
            account_alias=self.name,
            observed_at=self.at,
            collection_id=self.run_id,
            content_hash=f"sha256:{digest}",
        )


class Reader(Protocol):
    """Reads one source and never changes it. A source's failure is returned in the report, not raised."""

    def describe_capabilities(self) -> dict[str, bool]: ...

    def probe(self) -> SourceReport:
        """Reach the source, and read nothing."""

    def collect(self, cursor: Cursor | None, intake: Intake) -> tuple[SourceReport, Cursor | None]:
        """All that is new. The cursor returned is saved only after the artefact has been read back."""

    def collect_history(self, start: datetime, end: datetime, intake: Intake) -> SourceReport:
        """All that was received from `start` up to, but not at, `end`."""


ReaderFactory = Callable[[Assignment], Reader]
