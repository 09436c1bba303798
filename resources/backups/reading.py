"""Opening a backup file of either kind."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock

from resources.backups.archive import Destination, unpack
from resources.backups.encryption import ENCRYPTED_MARK, Unlock, decrypted
from resources.backups.records import Label
from resources.backups.tar_stream import BadArchive
from resources.home import Home

_GZIP_MARK = b"\x1f\x8b"
_BLOCK = 4096


def read_backup(path: Path, unlock: Unlock, destination: Destination = lambda _label: None) -> Label:
    """Checks all of it against its own list of hashes. Raises BadArchive."""
    if not path.is_file():
        raise BadArchive("is not a file" if path.exists() else "does not exist")
    try:
        file = path.open("rb")
    except OSError as error:
        raise BadArchive(f"can't be opened ({error.strerror})") from None
    with file:
        mark = file.read(len(ENCRYPTED_MARK))
        file.seek(0)
        if mark != ENCRYPTED_MARK and not mark.startswith(_GZIP_MARK):
            raise BadArchive("was not made by cos backup export, or its start is damaged")
        with decrypted(file, unlock) if mark == ENCRYPTED_MARK else nullcontext(file) as plain:
            return unpack(plain, path.stat().st_size, destination)


def room_needed(label: Label) -> int:
    """In bytes: each file and its folder may waste a block."""
    return label.size + label.files * 2 * _BLOCK


@contextmanager
def scratch_folder(home: Home) -> Iterator[Path]:
    """One user at a time, so whatever is already there was abandoned."""
    with FileLock(home.lock("backup"), mode=0o600):
        shutil.rmtree(home.backup_scratch, ignore_errors=True)
        home.backup_scratch.mkdir(mode=0o700, parents=True)
        try:
            yield home.backup_scratch
        finally:
            shutil.rmtree(home.backup_scratch, ignore_errors=True)
