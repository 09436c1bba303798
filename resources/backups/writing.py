"""Making a backup."""

import os
import tempfile
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from resources.backups.archive import pack
from resources.backups.contents import Entry, freeze, never_backed_up, secrets_named_by
from resources.backups.encryption import Passphrase, encrypt
from resources.backups.reading import read_backup, scratch_folder
from resources.backups.records import Backup, Label, backups
from resources.backups.tar_stream import BadArchive
from resources.config import load_config
from resources.disk import tend_reserve
from resources.files import file_sha256, sync
from resources.home import Home
from rules.errors import CosError, InputError


def export_backup(home: Home, path: Path, at: datetime, passphrase: Passphrase | None = None) -> Backup:
    """`path` appears only once it has been read back whole. Runs wait only while the files are listed."""
    path = path.absolute()
    check_destination(home, path)
    tend_reserve(home, load_config(home).settings.disk)  # a full disk is a good reason for a backup
    leave_out = secrets_named_by(home) | {Path(earlier.path) for earlier in backups(home)}
    if passphrase and passphrase.file:
        leave_out.add(passphrase.file)
    try:
        with scratch_folder(home) as scratch:
            with FileLock(home.lock("run"), mode=0o600):
                entries = freeze(home, scratch, leave_out)
            label = Label(
                made_at=at,
                version=version("personal-cos"),
                files=len(entries),
                size=sum(entry.size for entry in entries),
                own_secrets=tuple(sorted(secret.name for secret in home.secrets.glob("[!.]*"))),
            )
            digest = _write(path, label, entries, passphrase)
    except OSError as error:
        cause = f"{error.strerror or 'a file changed while it was read'} ({error.filename or path})"
        raise CosError(f"No backup was made: {cause}. Mend that, then try again.", "backup_failed") from None
    except BadArchive as fault:
        raise CosError(
            f"No backup was made: read back, it {fault}. Check the disk.", "backup_failed"
        ) from None
    backup = Backup(
        path=str(path),
        made_at=at,
        sha256=digest,
        size=path.stat().st_size,
        files=label.files,
        encrypted=passphrase is not None,
        passphrase_file=str(passphrase.file) if passphrase and passphrase.file else "",
    )
    backups(home).append(backup)
    return backup


def check_destination(home: Home, path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a new file in it, such as {path / 'cos-backup.tar.gz'}")
    if os.path.lexists(path):
        raise _taken(path)
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Make it, or mount its disk, then try again.")
    if any(path.resolve().is_relative_to(own.resolve()) for own in (home.export, *never_backed_up(home))):
        raise InputError(f"{path} is in a folder that cos serves or clears. Name a place outside the home.")


def _write(path: Path, label: Label, entries: Sequence[Entry], passphrase: Passphrase | None) -> str:
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".cos-backup.", suffix=".part")
    staged, write = Path(name), partial(pack, label, entries)
    identity = None
    try:
        with os.fdopen(descriptor, "wb") as out:
            if passphrase:
                identity = encrypt(write, out, passphrase, label.made_at.timestamp())
            else:
                write(out)
        sync(staged)
        read_backup(staged, lambda _locked: identity)
        digest = file_sha256(staged)
        try:
            path.touch(0o600, exist_ok=False)  # claims the name; FAT and many shares can't link
        except FileExistsError:
            raise _taken(path) from None
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)
    sync(path.parent)
    return digest


def _taken(path: Path) -> InputError:
    return InputError(f"{path} already exists, and was left as it is. Name a new file.", "backup_exists")
