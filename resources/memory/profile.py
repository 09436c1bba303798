"""USER.md on disk. An edit keeps the file's encoding, its line endings and every other byte."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from filelock import FileLock

from resources.files import write_atomically
from resources.home import Home
from resources.memory.ledgers import audit
from rules.errors import InputError
from rules.memory.fact import typed_id
from rules.memory.profile import Note, notes_in, with_amended, with_note, without_note
from rules.memory.understanding import checked, without_secrets
from rules.plain_text import megabytes, one_line
from rules.records.base import sha256
from rules.records.settings import Work

_LARGEST = 20_000_000  # bytes
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class _Saved:
    data: bytes
    mark: bytes
    encoding: str
    text: str

    def encoded(self, text: str) -> bytes:
        try:
            return self.mark + text.encode(self.encoding)
        except UnicodeEncodeError:  # Windows-1252 has no room for the new words
            return text.encode()


def _read(home: Home) -> _Saved:
    if home.profile.exists() and home.profile.stat().st_size > _LARGEST:
        raise InputError(f"{home.profile} is larger than {megabytes(_LARGEST)}. Move some of it elsewhere.")
    data = home.profile.read_bytes() if home.profile.exists() else b""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    for encoding in (_MARKS.get(mark, "utf-8"), "cp1252"):
        try:
            return _Saved(data, mark, encoding, data[len(mark) :].decode(encoding))
        except UnicodeDecodeError:
            continue
    return _Saved(data, mark, "latin-1", data[len(mark) :].decode("latin-1"))


def profile_notes(home: Home) -> list[Note]:
    return notes_in(_read(home).text)


@dataclass(frozen=True)
class ProfileEditor:
    home: Home
    work: Work
    at: datetime
    via: str = "cli"

    def add(self, text: str) -> Note:
        return self._edit("profile-add", lambda profile: (with_note(profile, self._safe(text)), None))

    def amend(self, note_id: str, text: str) -> Note:
        def change(profile: str) -> tuple[str, Note]:
            note = _find(profile, note_id)
            return with_amended(profile, note, self._safe(text)), note

        return self._edit("profile-amend", change)

    def forget(self, note_id: str) -> Note:
        def change(profile: str) -> tuple[str, Note]:
            note = _find(profile, note_id)
            return without_note(profile, note), note

        return self._edit("profile-forget", change)

    def _edit(self, action: str, change: Callable[[str], tuple[str, Note | None]]) -> Note:
        """Returns the note as it now stands or, if it is gone, as it stood."""
        with FileLock(self.home.lock("profile"), mode=0o600):
            saved = _read(self.home)
            text, old = change(saved.text)
            notes = notes_in(text)
            if old is None:
                note = notes[-1]
            elif len(notes) < len(notes_in(saved.text)):
                note = old
            else:
                note = next(each for each in notes if each.start == old.start)
            data = saved.encoded(text)
            if _read(self.home).data != saved.data:
                raise InputError("USER.md was saved by an editor just now. Nothing was changed. Try again.")
            write_atomically(self.home.profile.resolve(), data)  # a link to the operator's notes stays a link
            hashes = {"before_sha256": sha256(saved.data), "after_sha256": sha256(data)}
            audit(self.home, self.at, self.via, action, (old or note).id, **hashes)
            return note

    def _safe(self, text: str) -> str:
        return without_secrets(" ".join(checked(text, self.work).split()))


def _find(profile: str, note_id: str) -> Note:
    if note := next((each for each in notes_in(profile) if each.id == typed_id(note_id)), None):
        return note
    raise InputError(
        f'No note of the profile has the id "{one_line(note_id, 40)}". An id changes with the words of its '
        "note. Nothing was changed. To list them, run: cos profile show"
    )
