"""Immutable run folders, each sealed by a manifest and linked to the one before it."""

import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

from resources.approvals import deleted_with_approval
from resources.files import BUFFER_BYTES, file_sha256, sync, write_atomically
from resources.home import Home
from resources.ledger import Ledger
from resources.tombstones import is_entombed
from rules.errors import CosError
from rules.records.base import Record, line_of
from rules.records.run import ArtefactRef, Breach, Manifest, Run, Summary

R = TypeVar("R", bound=Record)
MANIFEST = "manifest.json"
_LARGE_BYTES = 4 * 2**20
_RECALLED_SECONDS = 5


class DamagedArtefact(CosError):
    def __init__(self, breach: Breach) -> None:
        super().__init__(
            f"{breach.subject} {breach.reason}. For the details, run: cos verify", "artefact_damaged"
        )
        self.breach = breach


@dataclass(frozen=True)
class Artefact:
    """Nothing is read from it until the file's hash has been checked."""

    home: Home
    ref: ArtefactRef

    @property
    def folder(self) -> Path:
        return self.home.root / self.ref.path

    @cached_property
    def manifest(self) -> Manifest:
        return Manifest.model_validate_json(self._checked(MANIFEST, self.ref.sha256).read_bytes())

    def file(self, name: str) -> Path:
        return self._checked(name, self.manifest.outputs[name])

    def record(self, name: str, record_type: type[R]) -> R:
        return record_type.model_validate_json(self.file(name).read_bytes())

    def records(self, name: str, record_type: type[R]) -> Iterator[R]:
        yield from map(record_type.model_validate_json, self.lines(name))

    def lines(self, name: str) -> Iterator[bytes]:
        if name in self.deleted:
            return
        with self.file(name).open("rb", BUFFER_BYTES) as file:
            yield from file

    @cached_property
    def deleted(self) -> frozenset[str]:
        """The files that the operator had deleted to free space. Their absence is not damage."""
        absent = [name for name in self.manifest.outputs if not (self.folder / name).exists()]
        approved = deleted_with_approval(self.home) if absent else set()
        return frozenset(name for name in absent if f"{self.ref.path}/{name}" in approved)

    def damage(self) -> Breach | None:
        try:
            for name in self.manifest.outputs:
                if name not in self.deleted:
                    self.file(name)
        except DamagedArtefact as error:
            return error.breach
        return None

    def _checked(self, name: str, digest: str) -> Path:
        path = self.folder / name
        if fault := file_fault(self.home, path, digest):
            raise DamagedArtefact(fault)
        return path


def file_fault(home: Home, path: Path, digest: str) -> Breach | None:
    try:
        found = _current_sha256(path)
        is_intact = found == digest or is_entombed(home, path, digest, found)
        reason = None if is_intact else "has changed since it was written"
    except FileNotFoundError:
        reason = "is missing"
    except OSError as error:
        reason = f"can't be read ({error.strerror})"
    return Breach(subject=home.relative(path), reason=reason) if reason else None


def _current_sha256(path: Path) -> str:
    """A stage asks about one file several times in a row. A large one is read again if it was touched."""
    status = path.stat()
    if status.st_size < _LARGE_BYTES:
        return file_sha256(path)
    marks = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return _recalled_sha256(path, marks, time.monotonic() // _RECALLED_SECONDS)


@lru_cache(maxsize=32)
def _recalled_sha256(path: Path, *_while_unchanged: object) -> str:
    return file_sha256(path)


@cache
def product_version() -> str:
    from importlib.metadata import version  # slow to import, and most commands only read

    return version("personal-cos")


@dataclass(frozen=True)
class Chain:
    """One component's artefacts in the order of their making. A folder counts once it is listed here."""

    home: Home
    name: str

    @classmethod
    def every(cls, home: Home) -> list["Chain"]:
        paths = sorted(home.chains.rglob("*.jsonl"))
        return [cls(home, path.relative_to(home.chains).with_suffix("").as_posix()) for path in paths]

    @property
    def links(self) -> Ledger[ArtefactRef]:
        return Ledger(self.home.chain(self.name), ArtefactRef)

    def newest_first(self) -> Iterator[Artefact]:
        return (Artefact(self.home, ref) for ref in self.links.newest_first())

    def head(self) -> Artefact | None:
        return next(self.newest_first(), None)

    def after(self, ref: ArtefactRef | None) -> list[Artefact]:
        """Oldest first. A `ref` that the chain has lost gives all of it: better twice than never."""
        return list(takewhile(lambda artefact: artefact.ref != ref, self.newest_first()))[::-1]

    @contextmanager
    def draft(self, run: Run, lane: int | None = None) -> Iterator["Draft"]:
        """One writer at a time in each lane, so whatever is already in its staging folder was abandoned.

        Drafts in lanes are written side by side, and take their places in the chain as they are committed.
        """
        from filelock import FileLock  # slow to import, and most commands only read

        slug = self.name.replace("/", "-") + ("" if lane is None else f"-{lane}")
        staging = self.home.staging / slug
        with FileLock(self.home.lock(f"chain-{slug}"), mode=0o600):
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir(parents=True, exist_ok=True)
            try:
                yield (Draft if lane is None else _LaneDraft)(self, run, Path(tempfile.mkdtemp(dir=staging)))
            finally:
                shutil.rmtree(staging, ignore_errors=True)


class Draft:
    """A run folder under construction. It appears whole on `commit`, or not at all."""

    def __init__(self, chain: Chain, run: Run, folder: Path) -> None:
        self._chain, self._run, self.folder = chain, run, folder
        self._began = time.monotonic()
        head = chain.links.last()
        self.sequence = head.sequence + 1 if head else 1

    def write(self, name: str, content: Record | str) -> None:
        text = content if isinstance(content, str) else content.model_dump_json() + "\n"
        (self.folder / name).write_bytes(text.encode())

    def write_all(self, name: str, records: Iterable[Record]) -> int:
        """Returns how many there were."""
        return self.write_lines(name, map(line_of, records))

    def write_lines(self, name: str, lines: Iterable[bytes]) -> int:
        with (self.folder / name).open("wb", BUFFER_BYTES) as file:
            return sum(bool(file.write(line)) for line in lines)

    def commit(self, summary: Summary, inputs: Iterable[Artefact] = ()) -> Artefact:
        chain, home, run = self._chain, self._chain.home, self._run
        partition = run.history.start.isoformat() if run.history else ""
        files = sorted(self.folder.iterdir())
        for path in files:
            sync(path)
        manifest = Manifest(
            component=chain.name,
            version=product_version(),
            run=run,
            seconds=round(time.monotonic() - self._began, 3),
            previous=next((ref for ref in chain.links.newest_first() if ref.partition == partition), None),
            inputs=tuple(artefact.ref for artefact in inputs),
            outputs={path.name: file_sha256(path) for path in files},
            summary=summary,
        )
        digest = write_atomically(self.folder / MANIFEST, manifest.model_dump_json(indent=1) + "\n")
        final = home.artefact(chain.name, run.at, run.run_id)
        if final.exists():  # the same stage, tried again within one run
            final = home.artefact(chain.name, run.at, f"{run.run_id}-{self.folder.name}")
        final.parent.mkdir(parents=True, exist_ok=True)
        self.folder.rename(final)
        sync(final.parent)
        ref = ArtefactRef(
            chain=chain.name,
            sequence=self.sequence,
            path=home.relative(final),
            sha256=digest,
            partition=partition,
        )
        artefact = Artefact(home, ref)
        if breach := artefact.damage():
            raise DamagedArtefact(breach)
        chain.links.append(ref)
        return artefact


class _LaneDraft(Draft):
    def commit(self, summary: Summary, inputs: Iterable[Artefact] = ()) -> Artefact:
        with self._chain.draft(self._run) as turn:
            self.sequence = turn.sequence
            return super().commit(summary, inputs)
