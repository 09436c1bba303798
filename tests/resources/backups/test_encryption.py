import errno
import io
import os

import pyrage
import pytest

from resources.backups.encryption import Passphrase, decrypted, encrypt
from resources.backups.tar_stream import BadArchive
from rules.errors import InputError

PLAIN = os.urandom(300_000)  # several of age's chunks, and more than a pipe holds


@pytest.fixture(autouse=True)
def quick_passphrase(monkeypatch):
    """The real one is slow on purpose, and the command's tests use it."""
    monkeypatch.setattr(pyrage.passphrase, "encrypt", lambda data, passphrase: b"locked")


def encrypted(out, write=lambda stream: stream.write(PLAIN)):
    return encrypt(write, out, Passphrase("x"), 0), out.getvalue()


def opened(data, identity):
    with decrypted(io.BytesIO(data), lambda locked: identity) as plain:
        return plain.read()


def test_a_cut_or_changed_payload_is_refused():
    identity, data = encrypted(io.BytesIO())
    assert opened(data, identity) == PLAIN
    changed = data[:200_000] + bytes([data[200_000] ^ 1]) + data[200_001:]
    for faulty in (data[:600], data[:1600], data[:200_000], changed):
        with pytest.raises(BadArchive, match="damaged or cut short"):
            opened(faulty, identity)


def test_a_failure_on_either_side_of_the_cipher_is_raised_as_it_was():
    class FillingUp(io.BytesIO):
        def write(self, data):
            if self.tell() > 70_000:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data)

    def unreadable(stream):
        raise PermissionError

    with pytest.raises(OSError, match="No space"):
        encrypted(FillingUp())
    with pytest.raises(PermissionError):
        encrypted(io.BytesIO(), unreadable)


@pytest.mark.parametrize("saved", [b"", b" \n", b"one\ntwo\n", b"a\0b\0", b"x" * 5000])
def test_a_file_that_is_not_one_passphrase_is_refused(saved, tmp_path):
    (tmp_path / "file").write_bytes(saved)
    with pytest.raises(InputError, match="one line"):
        Passphrase.from_file(tmp_path / "file")
