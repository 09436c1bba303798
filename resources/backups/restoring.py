"""Restoring a backup into a home that has never run."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from resources.backups.aftermath import last_publication_id
from resources.backups.contents import files_of, secret_files, secrets_named_by
from resources.backups.encryption import Passphrase, unlock_with
from resources.backups.reading import read_backup, room_needed, scratch_folder
from resources.backups.records import Label, Restoration, restorations
from resources.backups.tar_stream import BadArchive
from resources.calendars.subscription import rehomed
from resources.config import load_config, set_values
from resources.home import Home
from resources.publications import receipts
from rules.errors import CosError, InputError
from rules.plain_text import megabytes

_Move = tuple[Path, Path]


def import_backup(home: Home, path: Path, at: datetime, passphrase: Callable[[], Passphrase]) -> Restoration:
    """The home is touched only after the whole archive has been unpacked elsewhere and checked."""
    _check_unused(home)
    aside = home.set_aside / f"{at:%Y%m%dT%H%M%SZ}-{secrets.token_hex(2)}"
    with scratch_folder(home) as scratch:
        try:
            label = read_backup(path, unlock_with(passphrase), lambda label: _with_room(scratch, label))
        except BadArchive as fault:
            raise InputError(f"The backup {path} {fault}. Nothing was changed.", "backup_unusable") from None
        os.sync()
        with FileLock(home.lock("run"), mode=0o600):
            _check_unused(home)
            kept = {path.absolute(), *secrets_named_by(home), *secrets_named_by(Home(scratch))}
            _swap(home, scratch, aside, kept)
            if moved := rehomed(home, load_config(home).settings.sources):
                set_values(home, moved)
            named = secret_files(load_config(home).settings).values()
            restoration = Restoration(
                at=at,
                label=label,
                last_publication=last_publication_id(home),
                absent=tuple(str(file) for file in named if not os.path.lexists(file)),
                set_aside=str(aside),
            )
            restorations(home).append(restoration)
    return restoration


def _check_unused(home: Home) -> None:
    if any(home.run_ledgers.rglob("*.jsonl")) or any(home.chains.rglob("*.jsonl")) or receipts(home).last():
        raise InputError(
            f"The home at {home.root} has runs, and a restore overwrites nothing. Nothing was changed. Move "
            "it away, or set COS_HOME to a new folder. Then run cos init with its flags, and import again.",
            "home_has_runs",
        )


def _with_room(scratch: Path, label: Label) -> Path:
    needed, free = room_needed(label), shutil.disk_usage(scratch).free
    if needed > free:
        raise BadArchive(f"needs {megabytes(needed)}, and the home's disk has {megabytes(free)} free")
    return scratch


def _swap(home: Home, restored: Path, aside: Path, kept: set[Path]) -> None:
    """Secret files stay where they are. If any move fails, all are undone."""
    done: list[_Move] = []
    try:
        in_the_way = [_outermost_link(home, file) for file in files_of(home, kept)]
        _move([(file, aside / home.relative(file)) for file in dict.fromkeys(in_the_way)], done)
        # The ledgers go last: killed before that, the home still has no runs, and the import can be repeated.
        arrivals = sorted(restored.iterdir(), key=lambda path: path.name == home.ledgers.name)
        _move([move for path in arrivals for move in _merged(path, home.root / path.name, aside, home)], done)
    except BaseException as error:
        for origin, target in reversed(done):
            with suppress(OSError):
                shutil.move(target, origin)
        if isinstance(error, OSError):
            cause = f"{error.strerror} ({error.filename})"
            raise CosError(f"The restore stopped and was undone: {cause}.", "restore_failed") from None
        raise


def _outermost_link(home: Home, file: Path) -> Path:
    """A linked folder is set aside as a link, so that nothing outside the home is moved."""
    inside = [path for path in (file, *file.parents) if home.root in path.parents]
    return next((path for path in reversed(inside) if path.is_symlink()), file)


def _merged(origin: Path, target: Path, aside: Path, home: Home) -> Iterator[_Move]:
    if origin.is_dir() and target.is_dir():
        for child in sorted(origin.iterdir()):
            yield from _merged(child, target / child.name, aside, home)
        return
    if os.path.lexists(target):
        yield target, aside / home.relative(target)
    yield origin, target


def _move(moves: Sequence[_Move], done: list[_Move]) -> None:
    for origin, target in moves:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(origin, target)
        done.append((origin, target))
