"""Append-only JSON Lines files that survive a crash in the middle of a line."""

import fcntl
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import ValidationError

from rules.records.base import Record

R = TypeVar("R", bound=Record)
_BLOCK = 16384


@dataclass(frozen=True)
class Ledger(Generic[R]):
    """A missing file is an empty ledger, and a torn line is passed over."""

    path: Path
    record_type: type[R]

    def append(self, *records: R) -> None:
        if not records:
            return
        lines = "".join(record.model_dump_json() + "\n" for record in records).encode()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            size = file.seek(0, os.SEEK_END)
            torn = size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n"
            file.write(b"\n" + lines if torn else lines)
            file.flush()
            os.fsync(file.fileno())

    def __iter__(self) -> Iterator[R]:
        if self.path.exists():
            with self.path.open("rb") as file:
                yield from self._parse(file)

    def newest_first(self) -> Iterator[R]:
        """Reads from the end, so the cost follows what is taken and not the ledger's age."""
        return self._parse(self._lines_backwards())

    def last(self) -> R | None:
        return next(self.newest_first(), None)

    def _lines_backwards(self) -> Iterator[bytes]:
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            end, rest = file.seek(0, os.SEEK_END), b""
            while end > 0:
                start = max(0, end - _BLOCK)
                rest, *lines = (os.pread(file.fileno(), end - start, start) + rest).split(b"\n")
                yield from reversed(lines)
                end = start
            yield rest

    def _parse(self, lines: Iterable[bytes]) -> Iterator[R]:
        for line in lines:
            try:
                yield self.record_type.model_validate_json(line)
            except ValidationError:
                continue
