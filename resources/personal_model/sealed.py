"""A file that is replaced whole. Its first line says what it was made from, and hashes the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import Field, ValidationError

from resources.files import write_atomically
from resources.home import Home
from rules.records.base import Record, sha256
from rules.records.run import Breach

R = TypeVar("R", bound=Record)


class Seal(Record):
    schema_name: str = Field("personal-model-seal/v1", alias="schema")
    terms: str = ""  # what decides whether the content may still be shown
    mark: str = ""  # how far its inputs had come
    counts: dict[str, int] = Field(default_factory=dict)
    sha256: str = ""


@dataclass(frozen=True)
class SealedFile(Generic[R]):
    """One that is missing or damaged is empty, with an empty seal, so that it is made again."""

    path: Path
    record_type: type[R]

    def seal(self) -> Seal:
        return _opened(self.path)[0]

    def read(self) -> tuple[Seal, list[R]]:
        seal, body = _opened(self.path)
        try:
            return seal, [self.record_type.model_validate_json(line) for line in body.splitlines()]
        except ValidationError:
            return Seal(), []

    def write(
        self, terms: str, mark: str, records: Iterable[R], counts: dict[str, int] | None = None
    ) -> None:
        body = "".join(record.model_dump_json(exclude_defaults=True) + "\n" for record in records)
        seal = Seal(terms=terms, mark=mark, counts=counts or {}, sha256=sha256(body))
        write_atomically(self.path, f"{seal.model_dump_json()}\n{body}")


def broken_seals(home: Home) -> Iterator[Breach]:
    for path in (*sorted(home.deltas("any").parent.glob("*.jsonl")), home.model_snapshot):
        if path.exists() and not _opened(path)[0].sha256:
            reason = "has changed since it was written. To make it again, run: cos model build"
            yield Breach(subject=home.relative(path), reason=reason)


def _opened(path: Path) -> tuple[Seal, bytes]:
    try:
        head, _, body = path.read_bytes().partition(b"\n")
        seal = Seal.model_validate_json(head)
    except (OSError, ValidationError):
        return Seal(), b""
    return (seal, body) if sha256(body) == seal.sha256 else (Seal(), b"")
