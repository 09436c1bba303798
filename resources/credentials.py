"""Finding a source's password. Its value is never stored, logged or put in an error."""

import codecs
import os
import unicodedata
from pathlib import Path

from resources.files import typed_path
from rules.errors import CosError
from rules.plain_text import one_line
from rules.records.settings import Source

CREDENTIALS_VARIABLE = "CREDENTIALS_DIRECTORY"

_MAX_BYTES = 4096
_MARKED_ENCODINGS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def password_path(name: str, source: Source) -> Path | None:
    """The credential that systemd injected, if there is one; otherwise the configured file."""
    if directory := os.environ.get(CREDENTIALS_VARIABLE):
        injected = Path(directory) / f"imap-{name}"
        if injected.is_file():
            return injected
    return typed_path(source.password_file) if source.password_file else None


def read_password(name: str, source: Source) -> str:
    """The file's one line. Spaces are kept, even at its ends, since a password may have them."""
    path = password_path(name, source)
    if path is None:
        raise CosError(
            f'No password file is set for "{name}". No mail was lost. Save the password in a file, '
            f"then run: cos config set sources.{name}.password_file FILE",
            "credential_missing",
        )
    own = one_line(source.password_file or str(path))  # an injected credential is only a copy of it
    advice = f"No mail was lost. Save the password alone, on one line, in {own}, then run: cos doctor"
    return read_secret(path, f'The password file for "{name}"', advice, "credential_missing")


def read_secret(path: Path, called: str, advice: str, code: str) -> str:
    try:
        return _only_line(_decode(_read(path)))
    except _UnusableError as fault:
        raise CosError(f"{called} {fault}. {advice}", code) from None


class _UnusableError(Exception):
    """Its text completes the sentence "The password file ..."."""


def _read(path: Path) -> bytes:
    try:
        # Opening a named pipe would wait for ever.
        if path.exists() and not path.is_file():
            raise _UnusableError("is not an ordinary file")
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except FileNotFoundError:
        raise _UnusableError("is missing") from None
    except PermissionError:
        raise _UnusableError("may not be read by this user") from None
    except OSError:
        raise _UnusableError("could not be read") from None
    if len(data) > _MAX_BYTES:
        raise _UnusableError("is too large to be a password")
    return data


def _decode(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKED_ENCODINGS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and data.count(0) * 4 > len(data):
        encoding = "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        # Guessing at a legacy encoding would send a wrong password, and enough of those lock an account.
        raise _UnusableError("is not UTF-8 or UTF-16 text") from None


def _only_line(text: str) -> str:
    lines = [line for line in text.replace("\r", "\n").split("\n") if line.strip()]
    if not lines:
        raise _UnusableError("is empty")
    if len(lines) > 1:
        raise _UnusableError("has more than one line")
    if any(mark < " " and mark != "\t" for mark in lines[0]):
        raise _UnusableError("is not plain text")
    # As RFC 8265 prepares a password. One copied from a web page may have no-break spaces between its groups.
    spaced = "".join(" " if unicodedata.category(mark) == "Zs" else mark for mark in lines[0])
    return unicodedata.normalize("NFC", spaced)
