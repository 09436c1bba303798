"""What a collector reports about each source: what it met, and its evidence that nothing was missed."""

from collections.abc import Iterable
from enum import StrEnum

from pydantic import Field

from rules.records.base import Instant, Notice, Record, sha256


class Tally(Record):
    """What one method found. The digest tells apart two different sets of one size."""

    method: str
    count: int
    digest: str = ""

    @classmethod
    def of(cls, method: str, identifiers: Iterable[object]) -> "Tally":
        names = sorted({str(identifier) for identifier in identifiers})
        return cls(method=method, count=len(names), digest=sha256("\n".join(names))[:16])


class Proof(Record):
    """Two independent answers to one question about a folder. The verifier compares them."""

    place: str
    first: Tally
    second: Tally


class Outcome(StrEnum):
    STORED = "stored"
    DUPLICATE = "duplicate"
    WORK = "work"
    FILE = "file"  # the file that held the records before it has been read to its end


class Sighting(Record):
    """One record met at one place. It holds no content, so excluded mail may have one."""

    locator: str
    fingerprint: str
    outcome: Outcome
    rank: int = 1
    source_id: str = ""
    parties: tuple[str, ...] = ()  # hashes of the addresses that this record makes known


class Rejection(Record):
    """The last time that a source refused its password."""

    at: Instant
    login: str  # changes when the password's file or the account's settings do; never made from the password


class SourceReport(Record):
    source: str
    probe: str = ""  # evidence that the source was reached; empty if it was not
    proofs: tuple[Proof, ...] = ()
    problems: tuple[Notice, ...] = ()  # each leaves coverage unconfirmed
    warnings: tuple[Notice, ...] = ()  # shown, but coverage can still be confirmed
    questions: tuple[Notice, ...] = ()
    counts: dict[str, int] = Field(default_factory=dict)  # sightings by outcome; the stage fills it in
    collected_at: Instant | None = None  # the stage fills it in
    rejection: Rejection | None = None  # the stage fills it in
    scope: str = ""  # for history, which mailbox and folders were read; the stage fills it in
