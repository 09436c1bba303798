"""The reader of a source that is a file or a folder of them. A domain says only how one file is read."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import ClassVar

from resources.files import file_sha256, typed_path
from resources.processes import Failure
from resources.sources import Assignment, Cursor, Intake
from rules.errors import InputError
from rules.plain_text import counted, megabytes, one_line
from rules.records.base import Notice, sha256
from rules.records.coverage import Outcome, Proof, SourceReport, Tally
from rules.records.envelope import Envelope
from rules.retries import FILE_UNREADABLE, FILE_WAITING

MOST_FILES = 100_000
MOST_BYTES = 5_000_000_000  # three hours of studio WAV are 3.1 GB
_NAMED = 3  # files that one warning names
_HIDDEN = (".", "~$")  # the second is Excel's lock file
_UNFINISHED = (".part", ".partial", ".crdownload", ".download", ".tmp", ".icloud")
_LITTER = ("thumbs.db", "desktop.ini")


class NotYet(Exception):
    """The file is sound, and can't be read until something else has happened. The text says what."""


class FileSource(ABC):
    """A file is read once for its content, whatever it is called and however often it is saved."""

    suffixes: ClassVar[tuple[str, ...]]  # in lower case, with the dot
    what: ClassVar[str]  # completes "it is not …": "a bank statement"
    most_bytes: ClassVar[int] = MOST_BYTES

    def __init__(self, assignment: Assignment) -> None:
        self.job = assignment
        self.warnings: list[Notice] = []
        self.questions: list[Notice] = []

    @abstractmethod
    def envelopes(self, path: Path, digest: str) -> Iterable[Envelope | Outcome]:
        """Raises `CosError` or `NotYet`. An outcome stands for a record that is only counted."""

    def reading(self) -> str:
        """The settings that bear on how a file is read. When they change, every file is read again."""
        return ""

    def name_of(self, path: Path) -> str:
        """What a warning calls the file."""
        return path.name

    def places(self) -> list[Path]:
        return [typed_path(self.job.source.path)]

    def describe_capabilities(self) -> dict[str, bool]:
        return {"read_only": True, "history": False}

    def probe(self) -> SourceReport:
        for place in self.places():
            if not os.access(place, os.R_OK):
                text = (
                    f'"{self.job.name}" was not read: {place} is missing or can\'t be opened. Put it back, '
                    f"or run: cos source remove {self.job.name}"
                )
                return SourceReport(
                    source=self.job.name, problems=(Notice(code="source_missing", text=text),)
                )
        return SourceReport(source=self.job.name, probe=", ".join(map(str, self.places())))

    def collect(self, cursor: Cursor | None, intake: Intake) -> tuple[SourceReport, Cursor | None]:
        report = self.probe()
        if report.problems:
            return report, None
        before: Cursor = cursor or {}
        position: Cursor = {}
        problems: list[Notice] = []
        met, faults, strangers = [], {}, []
        for path in (path for place in self.places() for path in listed(place)):
            met.append(path)
            if len(met) > MOST_FILES:
                text = f'"{self.job.name}" holds over {MOST_FILES:,} files. Point it at a smaller folder.'
                return report.model_copy(update={"problems": (Notice(code="too_many", text=text),)}), None
            key = cursor_key(path)
            if path.suffix.lower() not in self.suffixes and path not in self.places():
                strangers += [path] * (key not in before)
                position[key] = []
                continue
            try:
                position[key] = self.take(path, before.get(key), intake)
            except NotYet as waiting:
                problems.append(Notice(code=FILE_WAITING, text=str(waiting)))
            except Exception as error:  # one bad file never stops the others
                faults[path] = Failure.of(error).cause
        second = Tally.of(
            "a walk of the folder", (path for place in self.places() for path in _walked(place))
        )
        proof = Proof(place=self.job.name, first=Tally.of("reading the files", met), second=second)
        update = {
            "proofs": (proof,),
            "problems": (*dict.fromkeys(problems), *self._unreadable(faults)),
            "warnings": (*self.warnings, *self._passed_over(strangers)),
            "questions": tuple(self.questions),
        }
        return report.model_copy(update=update), position

    def collect_history(self, start: datetime, end: datetime, intake: Intake) -> SourceReport:
        """A live run reads every file, so history has none to add."""
        return self.probe()

    def take(self, path: Path, known: list[object] | None, intake: Intake) -> list[object]:
        """Returns what to remember about the file, which is `known` the next time."""
        status = path.stat()
        if status.st_size > self.most_bytes:  # before the hash, which would read it all in every run
            raise InputError(f"it is over {megabytes(self.most_bytes)}. Split it up", "too_large")
        mark = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        digest = str(known[-1]) if known and known[:-1] == mark else file_sha256(path)
        locator = f"{digest} {self.reading()}"
        if not intake.located([locator]):
            for number, record in enumerate(self.envelopes(path, digest)):
                if isinstance(record, Outcome):
                    intake.pass_over(record, f"{locator} {number}", "", 1)
                else:
                    intake.store(record, f"{locator} {number}", "", 1)
            intake.pass_over(Outcome.FILE, locator, "", 1)  # last, so that a file read in part is read again
        return [*mark, digest]

    def _unreadable(self, faults: dict[Path, str]) -> Iterator[Notice]:
        for path, cause in list(faults.items())[:_NAMED]:
            text = f'"{one_line(self.name_of(path), 80)}" in {self.job.name} was not read: {cause}.'
            yield Notice(code=FILE_UNREADABLE, text=text)
        if len(faults) > _NAMED:
            text = (
                f"{counted(len(faults) - _NAMED, 'more file')} in {self.job.name} could not be read either."
            )
            yield Notice(code=FILE_UNREADABLE, text=text)

    def _passed_over(self, strangers: list[Path]) -> Iterator[Notice]:
        """Told once, since a PDF beside its CSV is nothing to mend."""
        if strangers:
            names = ", ".join(one_line(self.name_of(path), 40) for path in strangers[:_NAMED])
            text = (
                f"Passed over in {self.job.name}, as not {self.what} ({', '.join(self.suffixes)}): {names}"
                f"{f' and {len(strangers) - _NAMED} more' * (len(strangers) > _NAMED)}."
            )
            yield Notice(code="file_passed_over", text=text)


def cursor_key(path: Path) -> str:
    """A hash, since a name may be work, or no valid text."""
    return sha256(os.fsencode(path))[:16]


def listed(place: Path) -> Iterator[Path]:
    """Every finished file at or under a place, by name. A link to a folder is not followed."""
    if not place.is_dir():
        yield from [place] * place.is_file()
        return
    for path in sorted(place.iterdir()):
        if _counts(path.name) and not (path.is_symlink() and path.is_dir()):
            yield from listed(path)


def _walked(place: Path) -> Iterator[Path]:
    yield from [place] * place.is_file()
    for folder, folders, names in os.walk(place):
        folders[:] = filter(_counts, folders)
        yield from (path for name in filter(_counts, names) if (path := Path(folder, name)).is_file())


def _counts(name: str) -> bool:
    return not (name.startswith(_HIDDEN) or name.lower().endswith(_UNFINISHED) or name.lower() in _LITTER)
