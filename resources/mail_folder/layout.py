"""Finds the folders and messages under a path."""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from resources.mail.encodings import decode_words
from resources.mail.folder_roles import folder_role
from resources.mail.headers import header_fields
from resources.mail.mime import MAX_MESSAGE_BYTES, header_of, without_preamble
from resources.mail_folder import mbox
from resources.mail_folder.folder_names import legible
from rules.email.envelope import FolderRole

_HEAD_BYTES = 64_000
_OTHER_FORMATS = (".msg", ".pst", ".ost", ".olm", ".emlx")
_MAILDIR_INFO = re.compile(r"[:;!]2,([A-Za-z]*)$")
_MAILDIR_FLAGS = {"D": "\\Draft", "F": "\\Flagged", "R": "\\Answered", "S": "\\Seen", "T": "\\Deleted"}
_MBOX_FLAGS = {"R": "\\Seen", "A": "\\Answered", "F": "\\Flagged", "D": "\\Deleted"}
_MOZILLA_FLAGS = {0x1: "\\Seen", 0x2: "\\Answered", 0x4: "\\Flagged", 0x8: "\\Deleted"}


@dataclass(frozen=True, slots=True)
class Entry:
    """One message on disk.

    `place` is its Maildir, mbox or folder, relative to the source. `name` tells it from the others there
    for now. `key` outlasts a change of flags or position, and changes if the message does.
    """

    place: str
    name: str
    key: str
    path: Path
    flags: tuple[str, ...] = ()
    labelled: FolderRole | None = None
    span: tuple[int, int] | None = None

    @property
    def reference(self) -> str:
        """Where the operator can find it, relative to the source."""
        if self.span is None:
            return legible(str(PurePosixPath(self.place, self.name)))
        return legible(f"{self.path.name if self.place == '.' else self.place}#{self.key[:8]}")

    def header(self) -> bytes:
        return header_of(without_preamble(_read(self.path, self.span, _HEAD_BYTES)))

    def message(self) -> bytes:
        data = _read(self.path, self.span, MAX_MESSAGE_BYTES)
        if self.span is None:
            return data
        if _mbox_key(data, self.place) != self.key:
            raise FileNotFoundError  # the mbox has been rewritten, and the message is elsewhere in it
        return mbox.unescaped(data)


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    places: set[str] = field(default_factory=set)
    failures: dict[Path, OSError] = field(default_factory=dict)
    other_formats: list[Path] = field(default_factory=list)
    other_files: int = 0


def list_mail(root: Path) -> Listing:
    listing = Listing()
    if root.is_dir():
        _list_folder(root, ".", listing, set())
    else:
        _list_file(root, ".", listing, alone=True)
    return listing


def _read(path: Path, span: tuple[int, int] | None, limit: int) -> bytes:
    with path.open("rb", buffering=0) as file:
        start, end = span or (0, os.fstat(file.fileno()).st_size)
        file.seek(start)
        return file.read(min(limit, end - start))


def _list_folder(folder: Path, place: str, listing: Listing, visited: set[Path]) -> None:
    if (real := folder.resolve()) in visited:
        return
    visited.add(real)
    try:
        children = {child.name: child for child in _scan(folder)}
        is_maildir = "cur" in children and children["cur"].is_dir()
        is_maildir = is_maildir or {"new", "tmp"} <= children.keys()
        if is_maildir:
            listing.places.add(place)
            # Delivery moves a file from new to cur, so in this order it can't slip between the two.
            for box in (name for name in ("new", "cur") if name in children):
                listing.entries += _maildir_entries(folder / box, place)
        for name, child in sorted(children.items()):
            below = name if place == "." else f"{place}/{name}"
            if not child.is_dir():
                if child.is_file() and not name.startswith("."):
                    _list_file(folder / name, below, listing)
            elif not (is_maildir and name in ("cur", "new", "tmp")) and _may_hold_mail(folder / name):
                _list_folder(folder / name, below, listing, visited)
    except FileNotFoundError:
        return
    except OSError as error:
        listing.failures[Path(error.filename or folder)] = error


def _may_hold_mail(folder: Path) -> bool:
    """Of hidden folders, only those of the dotted Maildir layout."""
    return not folder.name.startswith(".") or not {"cur", "new"}.isdisjoint(c.name for c in _scan(folder))


def _scan(folder: Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as children:
        return list(children)


def _maildir_entries(box: Path, place: str) -> Iterator[Entry]:
    for child in _scan(box):
        if child.is_file() and not child.name.startswith("."):
            info = _MAILDIR_INFO.search(child.name)
            name = child.name[: info.start()] if info else child.name
            flags = tuple(flag for letter, flag in _MAILDIR_FLAGS.items() if info and letter in info[1])
            yield Entry(place, name, _key("maildir", place, name), box / child.name, flags)


def _list_file(path: Path, place: str, listing: Listing, alone: bool = False) -> None:
    suffix = path.suffix.lower()
    try:
        if suffix in _OTHER_FORMATS:
            listing.other_formats.append(path)
        elif suffix != ".eml" and _is_mbox(path):
            listing.places.add(place)
            listing.entries += _mbox_entries(path, place)
        elif suffix == ".eml" or alone:
            status, folder = path.stat(), str(PurePosixPath(place).parent)
            listing.places.add(folder)
            key = _key("file", place, status.st_size, status.st_mtime_ns)
            listing.entries.append(Entry(folder, path.name, key, path))
        else:
            listing.other_files += 1
    except FileNotFoundError:
        return
    except OSError as error:
        listing.failures[path] = error


def _is_mbox(path: Path) -> bool:
    start = _read(path, None, 1000)
    return mbox.starts_an_mbox(start) or (not start.strip() and path.suffix.lower() in ("", ".mbox"))


def _mbox_entries(path: Path, place: str) -> Iterator[Entry]:
    with path.open("rb") as file:
        spans = mbox.spans(file)
        if spans and os.fstat(file.fileno()).st_size > spans[-1][1]:
            spans.pop()  # it may be only half written
        for start, end in spans:
            file.seek(start)
            data = file.read(min(end - start, MAX_MESSAGE_BYTES))
            flags, role = _mbox_state(header_of(data[:_HEAD_BYTES]))
            yield Entry(place, str(start), _mbox_key(data, place), path, flags, role, (start, end))


def _mbox_state(header: bytes) -> tuple[tuple[str, ...], FolderRole | None]:
    """The flags that mail programs keep in the header, and the role that Google Takeout's labels give."""
    fields = {name: values[0] for name, values in header_fields(header).items()}
    letters = fields.get("status", "") + fields.get("x-status", "")
    mozilla = re.fullmatch(r"[0-9a-fA-F]{4}", fields.get("x-mozilla-status", ""))
    bits = int(mozilla[0], 16) if mozilla else 0
    flags = {flag for letter, flag in _MBOX_FLAGS.items() if letter in letters}
    flags |= {flag for bit, flag in _MOZILLA_FLAGS.items() if bits & bit}
    labels = decode_words(fields.get("x-gmail-labels", "")).split(",")
    roles = {folder_role(label.strip(' "')) for label in labels if label}
    if "x-imap" in fields:
        return (), FolderRole.DRAFTS  # the folder's own bookkeeping, and no mail
    order = (FolderRole.DRAFTS, FolderRole.JUNK, FolderRole.TRASH, FolderRole.SENT)
    return tuple(sorted(flags)), next((role for role in order if role in roles), None)


def _mbox_key(data: bytes, place: str) -> str:
    return _key("mbox", place, hashlib.sha256(data.partition(b"\n")[2].rstrip()).hexdigest())


def _key(*facts: object) -> str:
    """A hash, since a file's name is often its subject, and keys are kept for work mail too."""
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:20]
