"""Append-only JSON Lines files that survive a crash in the middle of a line."""

import fcntl
import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, islice
from pathlib import Path
from typing import BinaryIO, Generic, TypeVar

from pydantic import ValidationError

from rules.errors import CosError
from rules.plain_text import megabytes
from rules.records.base import Record, line_of

R = TypeVar("R", bound=Record)
LONGEST_LINE = 16_000_000  # bytes. A crash can leave a far longer run of zeros.
_BLOCK = 16384


@dataclass(frozen=True)
class Ledger(Generic[R]):
    """A missing file is an empty ledger, and a torn or overlong line is passed over."""

    path: Path
    record_type: type[R]

    def append(self, *records: R) -> list[int]:
        """Returns the bytes at which the records begin."""
        if not records:
            return []
        lines = list(map(line_of, records))
        if max(map(len, lines)) > LONGEST_LINE + 1:
            text = f"A record is over {megabytes(LONGEST_LINE)}, so nothing was added to {self.path.name}."
            raise CosError(f"{text} Run: cos doctor", "record_too_large")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            size = file.seek(0, os.SEEK_END)
            torn = size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n"
            file.write(b"".join([b"\n" * torn, *lines]))
            file.flush()
            os.fsync(file.fileno())
        return list(accumulate(map(len, lines[:-1]), initial=size + torn))

    def __iter__(self) -> Iterator[R]:
        if self.path.exists():
            with self.path.open("rb") as file:
                yield from self._parse(_lines(file))

    def newest_first(self) -> Iterator[R]:
        """Reads from the end, so the cost follows what is taken and not the ledger's age."""
        return self._parse(self._lines_backwards())

    def last(self) -> R | None:
        return next(self.newest_first(), None)

    def onwards(self, is_reached: Callable[[R], bool]) -> Iterator[R]:
        """From the first record that passes a test which all later ones pass too. It is found by halving."""
        if not self.path.exists():
            return
        with self.path.open("rb") as file:

            def from_byte(place: int) -> Iterator[R]:
                file.seek(max(0, place - 1))
                return self._parse(islice(_lines(file), bool(place), None))

            def passes(place: int) -> bool:
                record = next(from_byte(place), None)
                return record is None or is_reached(record)

            yield from from_byte(bisect_left(range(file.seek(0, os.SEEK_END)), True, key=passes))

    def at(self, places: Iterable[int]) -> list[R]:
        """The records that begin at these bytes. Raises ValueError if one does not."""
        if not (wanted := list(places)):
            return []
        with self.path.open("rb") as file:
            lines = ((file.seek(place), file.readline()) for place in wanted)
            return [self.record_type.model_validate_json(line) for _, line in lines]

    def _lines_backwards(self) -> Iterator[bytes]:
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            end, rest = file.seek(0, os.SEEK_END), b""
            while end > 0:
                start = max(0, end - max(_BLOCK, len(rest)))  # or a long line is copied again and again
                rest, *lines = (os.pread(file.fileno(), end - start, start) + rest).split(b"\n")
                yield from (line for line in reversed(lines) if len(line) <= LONGEST_LINE)
                rest = rest[: LONGEST_LINE + 1]
                end = start
            yield rest if len(rest) <= LONGEST_LINE else b""

    def _parse(self, lines: Iterable[bytes]) -> Iterator[R]:
        for line in lines:
            try:
                yield self.record_type.model_validate_json(line)
            except ValidationError:
                continue


def _lines(file: BinaryIO) -> Iterator[bytes]:
    """One that is too long is given as empty, and is never held whole."""
    while line := file.readline(LONGEST_LINE + 1):
        is_too_long = len(line) > LONGEST_LINE and not line.endswith(b"\n")
        while is_too_long and line and not line.endswith(b"\n"):
            line = file.readline(LONGEST_LINE)
        yield b"" if is_too_long else line
