"""The one way in which a sealed file may change: records in it expire, and a ledger says what it became."""

from datetime import datetime
from functools import lru_cache
from pathlib import Path

from pydantic import Field

from resources.files import write_atomically
from resources.home import Home
from resources.ledger import Ledger
from rules.records.base import Instant, Record, sha256


class Tombstone(Record):
    schema_name: str = Field("tombstone/v1", alias="schema")
    at: Instant
    path: str
    sealed_sha256: str  # as its manifest has it
    sha256: str
    expired: int


def tombstones(home: Home) -> Ledger[Tombstone]:
    return Ledger(home.ledger("tombstones"), Tombstone)


def entomb(home: Home, path: Path, sealed: str, remains: bytes, expired: int, at: datetime) -> None:
    """The ledger comes first, so that a crash leaves a file that is accepted either way."""
    tombstones(home).append(
        Tombstone(
            at=at, path=home.relative(path), sealed_sha256=sealed, sha256=sha256(remains), expired=expired
        )
    )
    write_atomically(path, remains)


def is_entombed(home: Home, path: Path, sealed: str, found: str) -> bool:
    ledger = tombstones(home).path
    return ledger.exists() and (home.relative(path), sealed, found) in _changes(home, ledger.stat().st_size)


@lru_cache(maxsize=1)
def _changes(home: Home, _size: int) -> frozenset[tuple[str, str, str]]:
    """`cos verify` asks about every file, and the ledger only grows."""
    return frozenset((each.path, each.sealed_sha256, each.sha256) for each in tombstones(home))
