"""Encrypting an archive with age.

pyrage applies a passphrase only to what fits in memory. So the archive is streamed to a fresh key, and the
passphrase protects that key. The two sit in a plain tar, and `age -d -i key.age` opens them without cos.
"""

import errno
import os
import re
import tarfile
import unicodedata
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import pyrage

from resources.backups.archive import header
from resources.backups.tar_stream import BadArchive, members
from resources.config import read_typed_text
from rules.errors import InputError

_KEY, _PAYLOAD = "key.age", "backup.tar.gz.age"
_KEY_LIMIT = 4096
ENCRYPTED_MARK = _KEY.encode() + b"\0"  # a tar begins with its first member's name


class WrongPassphrase(BadArchive):
    pass


@dataclass(frozen=True, repr=False)
class Passphrase:
    text: str
    file: Path | None = None

    @classmethod
    def from_file(cls, path: Path) -> "Passphrase":
        try:
            usable = path.is_file() and path.stat().st_size <= _KEY_LIMIT
            lines = [line for line in read_typed_text(path).split("\n") if line.strip()] if usable else []
        except OSError:
            lines = []
        if len(lines) != 1 or "\0" in lines[0]:
            raise InputError(
                f"The passphrase file {path} is missing, can't be read, or is not one line of text. "
                "Save the passphrase there alone, as UTF-8.",
                "passphrase_missing",
            )
        return cls(lines[0], path.absolute())

    @property
    def prepared(self) -> str:
        """Without the differences that can't be seen, since nobody could type those again years later."""
        return unicodedata.normalize("NFC", re.sub(r"\s", " ", self.text).strip())


Unlock = Callable[[bytes], Any]  # from a locked key to its age identity


def unlock_with(passphrase: Callable[[], Passphrase]) -> Unlock:
    """The passphrase is asked for only if the backup turns out to need one."""

    def unlock(locked: bytes) -> Any:
        try:
            key = pyrage.passphrase.decrypt(locked, passphrase().prepared)
            return pyrage.x25519.Identity.from_str(key.decode().strip())
        except pyrage.DecryptError as error:
            if "work" in str(error).lower():
                raise BadArchive("has a key that takes too long to unlock on this machine") from None
            raise WrongPassphrase("does not open with that passphrase, or its key is damaged") from None
        except (pyrage.IdentityError, UnicodeDecodeError):
            raise BadArchive("has a damaged key") from None

    return unlock


def encrypt(write: Callable[[BinaryIO], None], out: BinaryIO, passphrase: Passphrase, at: float) -> Any:
    """Returns the identity, so that reading the result back is spared the passphrase's deliberate delay."""
    identity = pyrage.x25519.Identity.generate()
    locked = pyrage.passphrase.encrypt(f"{identity}\n".encode(), passphrase.prepared)
    out.write(_header(_KEY, len(locked), at) + locked + _padding(len(locked)))
    start = out.tell()
    out.write(bytes(tarfile.BLOCKSIZE))  # the payload's header, once its length is known
    with _piped(write) as plain:
        try:
            pyrage.encrypt_io(plain, out, [identity.to_public()])
        except pyrage.EncryptError as error:
            raise _original(error) from None
    size = out.tell() - start - tarfile.BLOCKSIZE
    out.write(_padding(size) + bytes(2 * tarfile.BLOCKSIZE))
    out.seek(start)
    out.write(_header(_PAYLOAD, size, at))
    return identity


@contextmanager
def decrypted(file: BinaryIO, unlock: Unlock) -> Iterator[BinaryIO]:
    stream = members(file)
    try:
        locked = next(stream)[1].read(_KEY_LIMIT)
        member, payload = next(stream)
    except (StopIteration, tarfile.TarError, ValueError):
        raise BadArchive("is damaged or cut short") from None
    if member.name != _PAYLOAD:
        raise BadArchive("was not made by cos backup export")
    identity = unlock(locked)

    def decrypt(out: BinaryIO) -> None:
        try:
            pyrage.decrypt_io(payload, out, [identity])
        except (pyrage.DecryptError, OSError, tarfile.TarError):
            raise BadArchive("is damaged or cut short") from None

    with _piped(decrypt) as plain:
        yield plain


def _original(error: Exception) -> BaseException:
    """pyrage keeps only the text of what a read or a write raised."""
    if "KeyboardInterrupt" in str(error):
        return KeyboardInterrupt()
    number = int(found[1]) if (found := re.search(r"Errno (\d+)", str(error))) else errno.EIO
    return OSError(number, os.strerror(number))


def _header(name: str, size: int, at: float) -> bytes:
    return header(name, size, at).tobuf(tarfile.GNU_FORMAT)  # one block, whatever the size


def _padding(size: int) -> bytes:
    return bytes(-size % tarfile.BLOCKSIZE)


@contextmanager
def _piped(write: Callable[[BinaryIO], None]) -> Iterator[BinaryIO]:
    """What `write` writes, as a stream to read: age and tarfile each want to be the one that drives."""
    reading, writing = os.pipe()

    def produce() -> None:
        with os.fdopen(writing, "wb") as out:
            write(out)

    with ThreadPoolExecutor(1) as pool, os.fdopen(reading, "rb") as stream:
        produced = pool.submit(produce)
        yield stream
    produced.result()
