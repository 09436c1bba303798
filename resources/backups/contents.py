"""Which files a backup holds, and a view of them that later runs can't change."""

import re
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from resources.backups.records import backups
from resources.config import load_config, read_typed_text
from resources.files import typed_path
from resources.home import Home
from rules.activity.records import ACTIVITY
from rules.records.run import Stage, chain_name
from rules.records.settings import Settings

_SECRET_KEY = r"(?:password|passphrase|key|token|secret|url)_file|tls_key"
_SECRET_LINE = re.compile(rf"""(?:{_SECRET_KEY})["']?\s*=\s*["']([^"'\n]+)""")
_CUT_ATTEMPTS = 20


@dataclass(frozen=True)
class Entry:
    name: str  # relative to the home
    path: Path
    size: int  # a ledger may have grown since, and is cut here


def never_backed_up(home: Home) -> tuple[Path, ...]:
    return home.var, home.locks, home.secrets, home.backup_records, home.set_aside


def secret_files(settings: Settings) -> dict[str, Path]:
    """Each setting that names a password or key file. They are known by name, so new ones are covered."""
    return {
        key: typed_path(value)
        for key, value in _flattened(settings.model_dump())
        if value and isinstance(value, str) and re.search(f"(?:{_SECRET_KEY})$", key)
    }


def secrets_named_by(home: Home) -> set[Path]:
    """The config is also read as plain text, so that a typing error in it can't let a secret out."""
    named = set(secret_files(load_config(home).settings).values())
    for path in home.config.glob("*.toml"):
        with suppress(OSError, RuntimeError):
            named |= {typed_path(value) for value in _SECRET_LINE.findall(read_typed_text(path))}
    return named | {Path(backup.passphrase_file) for backup in backups(home) if backup.passphrase_file}


def files_of(home: Home, leave_out: Iterable[Path]) -> Iterator[Path]:
    """Links are followed, and what is left out is known by its inode, under whatever name it is met."""
    places = [*never_backed_up(home), *home.secrets.glob("*")]
    places += [place for path in leave_out for place in (path, home.root / path)]
    return _walk(home.root, frozenset(filter(None, map(_identity, [home.root, *places]))))


def freeze(home: Home, scratch: Path, leave_out: Iterable[Path]) -> list[Entry]:
    """Call with the run lock held. The entries stay readable, as they are now, once it is let go."""
    leave_out = list(leave_out)
    # History, corrections and activity write without the run lock. If no ledger grew while the files were
    # listed and pinned, then all that the ledgers refer to is on the list, as they describe it.
    for _ in range(_CUT_ATTEMPTS):
        cut = _ledger_sizes(home)
        entries = list(_entries(home, scratch, leave_out, cut))
        if cut == _ledger_sizes(home):
            break
    return entries


def _entries(home: Home, scratch: Path, leave_out: list[Path], cut: Mapping[Path, int]) -> Iterator[Entry]:
    expiring = home.artefacts / chain_name(
        Stage.SOURCE, ACTIVITY
    )  # the only artefacts that are ever replaced
    for number, path in enumerate(list(files_of(home, leave_out))):
        with suppress(FileNotFoundError):  # a file that was being written under a temporary name
            is_fixed = path.is_relative_to(home.artefacts) and not path.is_relative_to(expiring)
            held = path if is_fixed else _pinned(path, scratch / str(number))
            yield Entry(home.relative(path), held, cut.get(path, held.stat().st_size))


def _ledger_sizes(home: Home) -> dict[Path, int]:
    return {path: path.stat().st_size for path in home.ledgers.rglob("*.jsonl")}


def _pinned(path: Path, pin: Path) -> Path:
    """Files are replaced and never rewritten, so a second link keeps today's content and takes no room."""
    pin.unlink(missing_ok=True)  # an earlier attempt's, which a copy would write through
    try:
        pin.hardlink_to(path.resolve())
    except OSError:
        shutil.copy2(path, pin)
    return pin


def _walk(folder: Path, barred: frozenset[tuple[int, int]]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        try:
            found = path.stat()
        except OSError:
            if path.is_symlink() or not path.exists():
                continue
            raise
        identity = found.st_dev, found.st_ino
        if identity in barred:
            continue
        if stat.S_ISREG(found.st_mode):
            yield path
        # A home that is a whole disk has a lost+found, which only root may open.
        elif stat.S_ISDIR(found.st_mode) and path.name != "lost+found":
            yield from _walk(path, barred | {identity})


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_dev, found.st_ino


def _flattened(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
