"""The archive: a gzipped tar of a label, the home's files, and then the hash of each."""

import gzip
import hashlib
import io
import json
import os
import tarfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import IO, BinaryIO, cast

from pydantic import ValidationError

from resources.backups.contents import Entry, never_backed_up
from resources.backups.records import Label
from resources.backups.tar_stream import BadArchive, Readable, members
from resources.home import Home
from rules.plain_text import one_line

_LABEL, _FOLDER, _HASHES = "backup.json", "home/", "hashes.json"
_CHUNK = 1 << 20
_LABEL_LIMIT = 64 * 1024
_NAME_LIMIT, _PART_LIMIT, _DEPTH_LIMIT = 1024, 255, 32
# A bomb is recognised by how far it expands: deflate can reach 1,030 to 1, and mail reaches about 10.
_EXPANSION_LIMIT, _ALWAYS_ALLOWED = 500, 64_000_000
_BYTES_PER_FILE = 16  # even an empty file costs the archive its hash
_OWN_PLACES = never_backed_up(Home(Path()))

_Members = Iterator[tuple[tarfile.TarInfo, IO[bytes]]]
Destination = Callable[[Label], Path | None]  # the empty folder to unpack into, or None only to check


class _Hashing:
    def __init__(self, source: Readable) -> None:
        self._source, self.digest = source, hashlib.sha256()

    def read(self, size: int) -> bytes:
        data = self._source.read(size)
        self.digest.update(data)
        return data


def pack(label: Label, entries: Sequence[Entry], out: BinaryIO) -> None:
    hashes = {}
    with (
        gzip.GzipFile(filename="", fileobj=out, mode="wb", compresslevel=6, mtime=0) as zipped,
        tarfile.open(fileobj=zipped, mode="w|", format=tarfile.GNU_FORMAT) as archive,
    ):
        _add_text(archive, _LABEL, label.model_dump_json(indent=1), label)
        for entry in entries:
            with entry.path.open("rb") as file:
                found, content = os.fstat(file.fileno()), _Hashing(file)
                member = header(_FOLDER + entry.name, entry.size, found.st_mtime)
                member.mode |= found.st_mode & 0o100
                archive.addfile(member, cast(IO[bytes], content))
            hashes[entry.name] = content.digest.hexdigest()
            archive.members.clear()  # type: ignore[attr-defined]
        _add_text(archive, _HASHES, json.dumps(hashes, indent=0), label)


def header(name: str, size: int, modified: float) -> tarfile.TarInfo:
    member = tarfile.TarInfo(name)
    member.size, member.mtime, member.mode = size, int(modified), 0o600
    return member


def unpack(source: Readable, packed_size: int, destination: Destination) -> Label:
    """Raises BadArchive unless every file is accounted for. What was unpacked by then is not to be used."""
    try:
        with gzip.GzipFile(fileobj=cast(BinaryIO, source), mode="rb") as unzipped:
            stream = members(unzipped)
            label = _label(stream, packed_size)
            _check_against_list(stream, _files(stream, label, destination(label)))
    except (
        gzip.BadGzipFile,
        EOFError,
        zlib.error,
        tarfile.TarError,
        ValueError,
        OverflowError,
        RecursionError,
    ):
        raise BadArchive("is damaged or cut short") from None
    return label


def _add_text(archive: tarfile.TarFile, name: str, text: str, label: Label) -> None:
    data = text.encode()
    archive.addfile(header(name, len(data), label.made_at.timestamp()), io.BytesIO(data))


def _text(stream: _Members, name: str, limit: int) -> bytes | None:
    found = next(stream, None)
    return found[1].read() if found and found[0].name == name and found[0].size <= limit else None


def _label(stream: _Members, packed_size: int) -> Label:
    text = _text(stream, _LABEL, _LABEL_LIMIT)
    if text is None:
        raise BadArchive("was not made by cos backup export")
    try:
        label = Label.model_validate_json(text)
    except ValidationError:
        raise BadArchive("was made by a newer cos, or by something else") from None
    too_large = label.size > _ALWAYS_ALLOWED + packed_size * _EXPANSION_LIMIT
    if too_large or label.files * _BYTES_PER_FILE > packed_size:
        raise BadArchive("would unpack to far more than a real backup of its size does")
    return label


def _files(stream: _Members, label: Label, folder: Path | None) -> dict[str, str]:
    hashes: dict[str, str] = {}
    left = label.size
    for _, (member, content) in zip(range(label.files), stream, strict=False):
        name = _safe_name(member.name)
        left -= member.size
        if left < 0:
            raise BadArchive("holds more than it declares")
        if name in hashes:
            raise BadArchive(f'holds "{one_line(name, 80)}" twice')
        hashes[name] = _copy(member, content, folder / name if folder else None)
    if left or len(hashes) < label.files:
        raise BadArchive("holds less than it declares")
    return hashes


def _safe_name(packed: str) -> str:
    name = packed.removeprefix(_FOLDER)
    parts = name.split("/")
    # Folded, because macOS would take "State/Secrets" for the real thing.
    place = Path(name.casefold())
    if (
        name == packed
        or "\0" in name
        or len(name) > _NAME_LIMIT
        or len(parts) > _DEPTH_LIMIT
        or any(part in ("", ".", "..") or len(os.fsencode(part)) > _PART_LIMIT for part in parts)
        or any(place.is_relative_to(own) or own.is_relative_to(place) for own in _OWN_PLACES)
    ):
        raise BadArchive(f'holds "{one_line(packed, 80)}", which has no place in a data home')
    return name


def _copy(member: tarfile.TarInfo, content: IO[bytes], path: Path | None) -> str:
    hashing = _Hashing(content)
    try:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") if path else nullcontext() as file:
            while chunk := hashing.read(_CHUNK):
                if file:
                    file.write(chunk)
    except (FileExistsError, NotADirectoryError):
        raise BadArchive(f'holds "{one_line(member.name, 80)}" where it already holds a file') from None
    if path:
        path.chmod(0o600 | member.mode & 0o100)
        if 0 <= member.mtime < 2**33:
            os.utime(path, (member.mtime, member.mtime))
    return hashing.digest.hexdigest()


def _check_against_list(stream: _Members, hashes: dict[str, str]) -> None:
    text = _text(stream, _HASHES, _LABEL_LIMIT + 2 * len(json.dumps(hashes)))
    listed = json.loads(text) if text else None
    if not isinstance(listed, dict) or next(stream, None):
        raise BadArchive("does not end with its list of hashes")
    for name in sorted(hashes.keys() | listed.keys()):
        if hashes.get(name) != listed.get(name):
            raise BadArchive(f'does not match its own list of hashes at "{one_line(name, 80)}"')
