"""A disposable SQLite file that follows ledgers. Lost, stale or damaged, it is made again from them."""

import fcntl
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO, TypeVar

from pydantic import ValidationError

from resources.ledger import Ledger
from rules.records.base import Record

R = TypeVar("R", bound=Record)
T = TypeVar("T")

AMONG = "IN (SELECT value FROM json_each(?))"
_PROGRESS = "CREATE TABLE followed (name TEXT PRIMARY KEY, size INTEGER, checksum INTEGER, stamp TEXT);"
# The last three are what nonsense in a row leads to.
_FAULTS = (sqlite3.Error, OSError, ValueError, LookupError, TypeError)
_PATIENCE_SECONDS = 20
_BLOCK = 1 << 20


class LedgerIndex:
    """A file that was made under another `edition` is thrown away."""

    def __init__(self, path: Path, schema: str, edition: str = "") -> None:
        self._path, self._schema = path, _PROGRESS + schema
        self._version = zlib.crc32(f"{schema} {edition}".encode()) >> 1 | 1
        self._in_memory: sqlite3.Connection | None = None

    def use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """`work` is one transaction, and may be tried again, so it must change nothing else."""
        if not self._in_memory:
            with suppress(*_FAULTS), self._alone():
                with suppress(*_FAULTS):
                    return self._on_disk(work)
                self._delete()
                return self._on_disk(work)
            # A full or read-only disk makes the answer slow, and never wrong.
            self._in_memory = sqlite3.connect(":memory:", check_same_thread=False)
            self._in_memory.executescript(self._schema)
        with self._in_memory:
            return work(self._in_memory)

    def discard(self) -> None:
        with suppress(OSError), self._alone():
            self._delete()

    def _on_disk(self, work: Callable[[sqlite3.Connection], T]) -> T:
        is_new = not self._path.exists()
        with closing(sqlite3.connect(self._path)) as database:
            if is_new:
                database.executescript(f"BEGIN; {self._schema} PRAGMA user_version = {self._version}; COMMIT")
            elif database.execute("PRAGMA user_version").fetchone() != (self._version,):
                raise sqlite3.DatabaseError("made by other code")
            database.execute("PRAGMA temp_store = MEMORY")  # a confined stage has no other temporary folder
            with database:
                return work(database)

    def _delete(self) -> None:
        for suffix in ("", "-journal"):
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """SQLite's own lock would not keep others off a file that is being deleted."""
        self._path.parent.parent.mkdir(mode=0o700, exist_ok=True)
        self._path.parent.mkdir(mode=0o700, exist_ok=True)
        with self._path.with_suffix(".lock").open("a") as lock:
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while True:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    if time.monotonic() > deadline:
                        raise
                    time.sleep(0.02)
            yield


def follow(
    database: sqlite3.Connection, ledger: Ledger[R], forget: Callable[[], object]
) -> Iterator[tuple[int, R]]:
    """The records added since last time, each with its place in the file.

    If what was read before has changed, as after a restore, `forget` is called and all are given again.
    """
    name = f"{ledger.path.name} {ledger.record_type.__name__}"
    known = database.execute("SELECT size, checksum, stamp FROM followed WHERE name = ?", [name]).fetchone()
    place, checksum, stamp = known or (0, 0, "")
    if not ledger.path.exists():
        if known:
            forget()
            database.execute("DELETE FROM followed WHERE name = ?", [name])
        return
    with ledger.path.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_SH)  # so that no line is half written
        status = os.fstat(file.fileno())
        now = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        if now == stamp:
            return
        if _checksum(file, place) != checksum:
            forget()
            place, checksum = file.seek(0), 0
        for line in file:
            try:
                record = ledger.record_type.model_validate_json(line)
            except ValidationError:
                pass
            else:
                yield place, record
            place, checksum = place + len(line), zlib.crc32(line, checksum)
    database.execute("REPLACE INTO followed VALUES (?, ?, ?, ?)", [name, place, checksum, now])


def listed(values: Iterable[str | int]) -> str:
    """The parameter of `AMONG`, which takes any number of values."""
    return json.dumps(list(values))


def _checksum(file: IO[bytes], size: int) -> int:
    checksum = 0
    while size and (block := file.read(min(size, _BLOCK))):
        size, checksum = size - len(block), zlib.crc32(block, checksum)
    return -1 if size else checksum
