"""The drop folders, where what the phone posts waits for the next run.

Each kind has a folder. A file holds one request's body, as its kind cleans it, and is named
`<UTC instant received>-<key>.<suffix>`. Files with one key are one event, however often it was posted.
"""

import os
import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Self, TypeVar

from pydantic import ConfigDict, Field, StringConstraints, ValidationError, model_validator

from resources.files import write_atomically
from resources.home import Home
from resources.ledger import Ledger
from resources.voice.posting import audio_suffix
from rules.errors import CosError, InputError
from rules.plain_text import counted, one_line
from rules.records.base import Instant, Notice, Record, sha256
from rules.records.correction import Action, Correction

_STAMP = "%Y%m%dT%H%M%S.%f%z"
_WARNED_FOR = timedelta(days=1)
_Id = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[A-Za-z0-9][\w.:+-]{0,99}$")]


class FetchReceipt(Record):
    """A phone fetched this publication, and its hash matched."""

    schema_name: str = Field("fetch-receipt/v1", alias="schema")
    publication_id: str
    client: str
    at: Instant
    origin: str


class _Body(Record):
    model_config = ConfigDict(extra="forbid")


class _ReceiptBody(_Body):
    publication_id: _Id
    client: _Id = "unknown"


class _CorrectionBody(_Body):
    item_id: _Id
    action: Action
    day: date | None = Field(None, ge=date(1971, 1, 1), lt=date(2200, 1, 1))

    @model_validator(mode="after")
    def _day_suits_action(self) -> Self:
        if (self.day is not None) != (self.action in (Action.SNOOZE, Action.DUE)):
            raise ValueError("snooze and due need a day such as 2026-07-31, and no other action takes one")
        return self


B = TypeVar("B", bound=Record)
R = TypeVar("R", FetchReceipt, Correction)
_Reader = Callable[[bytes, datetime, str], R]  # from a body, when it came, and its origin


def parsed_body(model: type[B], body: bytes) -> B:
    try:
        return model.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "The body"
        cause = "write it as year-month-day" if fault["type"].startswith("date_") else fault["msg"]
        text = one_line(f"{place}: {cause.removeprefix('Value error, ')}")
        raise InputError(f"{text}. Nothing was stored.", "drop_invalid") from None


def _receipt(body: bytes, at: datetime, origin: str) -> FetchReceipt:
    return FetchReceipt(**dict(parsed_body(_ReceiptBody, body)), at=at, origin=origin)


def _correction(body: bytes, at: datetime, origin: str) -> Correction:
    return Correction(**dict(parsed_body(_CorrectionBody, body)), at=at, via="phone", origin=origin)


@dataclass(frozen=True)
class DropKind:
    """Adding one to `KINDS` opens its route. `check` raises InputError for a body that is no use."""

    name: str
    check: Callable[[bytes], object]
    suffix: str = "json"
    most_bytes: int = 4096
    most_waiting: int = 1000
    cleaner: str = ""  # "module:function", from a home and a body to what may be stored of it
    suffix_of: Callable[[bytes], str | None] | None = None  # for a kind that takes several formats
    body_seconds: int = 0  # that a body may take to arrive, beyond the endpoint's own limit

    def cleaned(self, home: Home, body: bytes) -> bytes:
        return bytes(resolve_name(self.cleaner)(home, body)) if self.cleaner else body


RECEIPTS = DropKind("receipts", partial(parsed_body, _ReceiptBody))
CORRECTIONS = DropKind("corrections", partial(parsed_body, _CorrectionBody))
FRAMES = DropKind("activity", len, "jsonl", 10_000_000, 10_000, "resources.activity.posting:cleaned_frames")
# These stay in their folder for good, since the recording is the only original.
MEMOS = DropKind(
    "voice", len, "txt", 200_000_000, 100_000, "resources.voice.posting:cleaned_memo", audio_suffix, 900
)
KINDS = {kind.name: kind for kind in (RECEIPTS, CORRECTIONS, FRAMES, MEMOS)}


def add_drop(home: Home, kind: DropKind, body: bytes, at: datetime, key: str = "") -> None:
    """A sender that may retry gives the same `key` each time."""
    add_cleaned_drop(home, kind, kind.cleaned(home, body), at, key)


def add_cleaned_drop(home: Home, kind: DropKind, body: bytes, at: datetime, key: str = "") -> None:
    """For a caller that has done the slow part, `kind.cleaned`, elsewhere."""
    kind.check(body)
    if kind.cleaner and not body:
        return
    if len(_files(home.drop(kind.name))) >= kind.most_waiting:
        text = f"{kind.most_waiting:,} {kind.name} are waiting for the next brief. Try again after it."
        raise CosError(text, "drop_full")
    suffix = (kind.suffix_of and kind.suffix_of(body)) or kind.suffix
    name = f"{drop_stamp(at)}-{drop_key(key or secrets.token_hex())}.{suffix}"
    write_atomically(home.drop(kind.name) / name, body)


def drop_key(key: str) -> str:
    """As it stands in a file's name."""
    return sha256(key)[:24]


def absorb_drops(home: Home, at: datetime) -> tuple[Notice, ...]:
    """Move what is waiting into its ledger, exactly once. Call it under the publication lock."""
    return (
        *_absorbed(home, RECEIPTS, _receipt, Ledger(home.fetch_receipts, FetchReceipt), at),
        *_absorbed(home, CORRECTIONS, _correction, Ledger(home.ledger("corrections"), Correction), at),
    )


def _absorbed(
    home: Home, kind: DropKind, read: _Reader[R], ledger: Ledger[R], at: datetime
) -> Iterator[Notice]:
    aside = home.unusable_drops(kind.name)
    try:
        _absorb(home, kind, read, ledger, at)
        # Read from the folder, so a run that is killed before it publishes doesn't lose the warning.
        recent = [
            path for path in _files(aside) if drop_stamp(at - _WARNED_FOR) < path.name < drop_stamp(at) + "~"
        ]
    except OSError as error:
        text = (
            f"The phone's {kind.name} could not be taken in ({error.strerror}). They wait for the next run."
        )
        yield Notice(code="drop_waiting", text=text)
        return
    if recent:
        text = (
            f"{counted(len(recent), 'file')} among the phone's {kind.name} could not be used, and had no "
            f"effect. See {home.relative(aside)}."
        )
        yield Notice(code="drop_unusable", text=text)


def _absorb(home: Home, kind: DropKind, read: _Reader[R], ledger: Ledger[R], at: datetime) -> None:
    waiting = _files(home.drop(kind.name))
    known = {record.origin for record in ledger} if waiting else set()
    for path in waiting:
        record = _usable(kind, read, path)
        if record is None:
            aside = home.unusable_drops(kind.name)
            aside.mkdir(parents=True, exist_ok=True)
            path.rename(aside / f"{drop_stamp(at)}-{sha256(os.fsencode(path.name))[:24]}")
            continue
        if record.origin not in known:
            ledger.append(record)
            known.add(record.origin)
        path.unlink()


def _usable(kind: DropKind, read: _Reader[R], path: Path) -> R | None:
    stamp, _, key = path.stem.partition("-")
    try:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > kind.most_bytes:
            return None
        received = datetime.strptime(stamp, _STAMP).astimezone(UTC)
        return read(path.read_bytes(), received, f"drop:{key}") if key.isalnum() else None
    except (InputError, ValueError, PermissionError):
        return None


def _files(folder: Path) -> list[Path]:
    """Oldest first. A name that starts with a dot is still being written."""
    return sorted(folder.glob("[!.]*"))


def drop_stamp(at: datetime) -> str:
    return at.astimezone(UTC).strftime(_STAMP).replace("+0000", "Z")
