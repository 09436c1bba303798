"""Frames from files: JSON Lines, which may grow, and ActivityWatch exports."""

import hashlib
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from resources.activity.gate import Gate, store
from resources.activity.json_file import records, sole_object
from resources.activity.json_text import parsed_line
from resources.file_source import FileSource, listed
from resources.sources import Assignment, Cursor, Intake
from rules.activity.activitywatch import Bucket, Watched, buckets_in
from rules.activity.frames import Shot
from rules.activity.parsing import capture_of
from rules.errors import InputError
from rules.plain_text import counted, one_line
from rules.records.base import Notice
from rules.records.coverage import SourceReport
from rules.records.envelope import Envelope
from rules.retries import FILE_WAITING

MOST_BYTES = 500_000_000
_HELD = 20_000  # frames in memory at a time
_PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".webp")


class _Mark(NamedTuple):
    """How far a file was read. The digest of that part shows whether the file has only grown since."""

    stamp: str = ""
    offset: int = 0
    digest: str = ""


class _Reading:
    """A file's lines, and the mark of those that have been dealt with."""

    def __init__(self, path: Path) -> None:
        self.lines = records(path)
        self.offset, self.number, self._hash = 0, 1, hashlib.sha256()

    def count(self, line: bytes) -> None:
        self.offset += len(line)
        self.number += line.endswith(b"\n")
        self._hash.update(line)

    def mark(self, stamp: str) -> _Mark:
        return _Mark(stamp, self.offset, self._hash.hexdigest())

    def resume(self, mark: _Mark) -> bool:
        """Passes over what an earlier reading took. False if the file no longer starts with that."""
        while (owed := mark.offset - self.offset) and (line := next(self.lines, b"")):
            self.count(line[:owed])
            if line[owed:]:  # it was the last line, and had no end yet
                self.lines = chain([line[owed:]], self.lines)
        return self.mark(mark.stamp) == mark


class FrameFolder(FileSource):
    suffixes = (".jsonl", ".ndjson", ".json", *_PICTURES)
    what = "frames, an ActivityWatch export or a screenshot"

    def __init__(self, assignment: Assignment) -> None:
        super().__init__(assignment)
        self._gate = Gate(assignment.home, assignment.settings)
        self._exports_taken = False
        # Screenshots are slow to read. Stopping in good time keeps what was done for the next run.
        self._stop_at = time.monotonic() + assignment.settings.limits.collector_seconds / 2

    def envelopes(self, path: Path, digest: str) -> Iterable[Envelope]:
        """None by the whole file, since `take` reads only what was added to it."""
        return ()

    def collect(self, cursor: Cursor | None, intake: Intake) -> tuple[SourceReport, Cursor | None]:
        report, position = super().collect(cursor, intake)
        return report.model_copy(update={"warnings": (*report.warnings, *self._gate.warnings())}), position

    def take(self, path: Path, known: list[object] | None, intake: Intake) -> list[object]:
        if path.suffix.lower() in _PICTURES:
            return []
        status, mark = path.stat(), _Mark._make(known) if known else _Mark()
        stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        if mark.stamp == stamp:
            return list(mark)
        if _buckets_of(path) is not None:
            self._take_exports(intake)
            return list(_Mark(stamp))
        reading = _Reading(path)
        if not reading.resume(mark):
            reading = _Reading(path)
        finished = self._take_lines(path, reading, intake)
        return list(reading.mark(stamp if finished else ""))

    def _take_lines(self, path: Path, reading: _Reading, intake: Intake) -> bool:
        """Returns whether it reached the end."""
        zone, folder = self.job.settings.zone, path.parent
        shots: list[Shot] = []
        faults, first_fault, usable, finished = 0, "", reading.offset > 0, True
        for line in reading.lines:
            try:
                capture = capture_of(parsed_line(line), zone) if line.strip() else None
            except InputError as error:
                if _is_half_written(line):
                    break
                faults, first_fault = faults + 1, first_fault or f"line {reading.number}: {error}"
            else:
                if capture and capture.needs_reading and time.monotonic() > self._stop_at:
                    finished = False
                    break
                usable |= capture is not None
                shots += self._gate.admitted(capture, folder) if capture else ()
            reading.count(line)
            if len(shots) >= _HELD:
                store(shots, self.job, intake)
                shots = []
        store(shots, self.job, intake)
        if faults and not usable:
            raise InputError(f"it holds no frame and is no ActivityWatch export ({first_fault})")
        if faults:
            name, count = one_line(path.name, 80), counted(faults, "line")
            self._warn(
                "frames_unusable",
                f'Passed over {count} of "{name}" in {self.job.name}. First was {first_fault}.',
            )
        if not finished:
            self._warn(FILE_WAITING, f"More screenshots in {self.job.name} wait for the next run.")
        return finished

    def _take_exports(self, intake: Intake) -> None:
        """All together, since one file's tabs may show that another's window was private."""
        if not self._exports_taken:
            watched = Watched(self._buckets())
            captures = watched.captures(self._gate.privacy.bars)
            store([shot for each in captures for shot in self._gate.admitted(each)], self.job, intake)
            if watched.unusable:
                count = counted(watched.unusable, "event")
                self._warn(
                    "frames_unusable", f"Passed over {count} in {self.job.name} with no time or no data."
                )
            if not watched:
                self._warn("frames_unusable", f"The export in {self.job.name} has no window or web events.")
            self._exports_taken = True

    def _buckets(self) -> Iterator[Bucket]:
        for path in (path for place in self.places() for path in listed(place)):
            if path.suffix.lower() not in _PICTURES and (
                path.suffix.lower() in self.suffixes or path in self.places()
            ):
                with suppress(OSError, InputError):  # told when that file's turn comes
                    yield from _buckets_of(path) or ()

    def _warn(self, code: str, text: str) -> None:
        if (notice := Notice(code=code, text=text)) not in self.warnings:
            self.warnings.append(notice)


def _is_half_written(line: bytes) -> bool:
    """An export that was cut short looks the same, and will never be finished."""
    is_open = line.lstrip().startswith(b"{") and not line.rstrip().endswith(b"}")
    return is_open and not line.endswith(b"\n") and b'"buckets"' not in line[:40]


def _buckets_of(path: Path) -> list[Bucket] | None:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"it is over {MOST_BYTES // 10**6} MB. Split it into smaller files")
    return buckets_in(sole_object(path))
