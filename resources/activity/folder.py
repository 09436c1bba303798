"""Frames from files: JSON Lines, which may grow, and ActivityWatch exports."""

import io
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from resources.activity.gate import Gate, store
from resources.activity.json_text import as_lines, in_utf8, parsed_line, whole_document
from resources.file_source import FileSource, listed
from resources.sources import Assignment, Cursor, Intake
from rules.activity.activitywatch import Bucket, Watched, buckets_in
from rules.activity.frames import Shot
from rules.activity.parsing import capture_of
from rules.errors import InputError
from rules.plain_text import counted, one_line
from rules.records.base import Notice, sha256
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
        data = _content(path)
        start = mark.offset if sha256(data[: mark.offset]) == mark.digest else 0
        document = None if start else whole_document(data)
        if buckets_in(document) is not None:
            self._take_exports(intake)
            return list(_Mark(stamp))
        if document is not None:
            data = as_lines(document)
        end, finished = self._take_lines(path, data, start, intake)
        return list(_Mark(stamp if finished else "", end, sha256(data[:end])))

    def _take_lines(self, path: Path, data: bytes, start: int, intake: Intake) -> tuple[int, bool]:
        """Returns where the next reading starts, and whether this one reached the end."""
        lines, end, zone, folder = io.BytesIO(data), start, self.job.settings.zone, path.parent
        lines.seek(start)
        shots: list[Shot] = []
        faults, usable, finished = [], start > 0, True
        for number, line in enumerate(lines, data.count(b"\n", 0, start) + 1):
            try:
                capture = capture_of(parsed_line(line), zone) if line.strip() else None
            except InputError as error:
                if _is_half_written(line):
                    break
                faults.append(f"line {number}: {error}")
            else:
                if capture and capture.needs_reading and time.monotonic() > self._stop_at:
                    finished = False
                    break
                usable |= capture is not None
                shots += self._gate.admitted(capture, folder) if capture else ()
            end += len(line)
            if len(shots) >= _HELD:
                store(shots, self.job, intake)
                shots = []
        store(shots, self.job, intake)
        if faults and not usable:
            raise InputError(f"it holds no frame and is no ActivityWatch export ({faults[0]})")
        if faults:
            name, count = one_line(path.name, 80), counted(len(faults), "line")
            self._warn(
                "frames_unusable",
                f'Passed over {count} of "{name}" in {self.job.name}. First was {faults[0]}.',
            )
        if not finished:
            self._warn(FILE_WAITING, f"More screenshots in {self.job.name} wait for the next run.")
        return end, finished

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
                    yield from buckets_in(whole_document(_content(path))) or ()

    def _warn(self, code: str, text: str) -> None:
        if (notice := Notice(code=code, text=text)) not in self.warnings:
            self.warnings.append(notice)


def _is_half_written(line: bytes) -> bool:
    """An export that was cut short looks the same, and will never be finished."""
    is_open = line.lstrip().startswith(b"{") and not line.rstrip().endswith(b"}")
    return is_open and not line.endswith(b"\n") and b'"buckets"' not in line[:40]


def _content(path: Path) -> bytes:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"it is over {MOST_BYTES // 10**6} MB. Split it into smaller files")
    return in_utf8(path.read_bytes())
