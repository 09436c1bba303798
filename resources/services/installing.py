"""Writing, finding and removing service files. A file that cos did not write is never touched."""

import shlex
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from resources.files import write_atomically
from resources.services.launchd import Launchd
from resources.services.plan import MARK
from resources.services.systemd import Systemd
from rules.errors import CosError, InputError
from rules.plain_text import one_line

Init = Systemd | Launchd


def init_system(kind: str | None = None, *, system: bool = False) -> Init:
    if (kind or ("launchd" if sys.platform == "darwin" else "systemd")) == "systemd":
        return Systemd(system)
    if system:
        raise InputError("With launchd, cos runs as your own launch agents. Leave out --system.")
    return Launchd()


def installed(init: Init, folder: Path) -> dict[str, str]:
    """Our files in `folder`, with their text."""
    texts = {name: _text(folder / name) for name in init.names}
    return {name: text for name, text in texts.items() if MARK in text}


def write_files(init: Init, folder: Path, files: dict[str, str]) -> None:
    ours = installed(init, folder)
    for name in files:
        if name not in ours and (folder / name).exists():
            raise InputError(f"{folder / name} was not written by cos, so nothing was changed. Move it away.")
    try:
        for name, text in files.items():
            write_atomically(folder / name, text)
            (folder / name).chmod(0o644)  # systemd warns about a unit that only its owner can read
    except PermissionError:
        fix = "Run this with sudo, keeping COS_HOME set" if init.system else "Choose another with --folder"
        raise CosError(f"You may not write in {folder}. {fix}.", "not_permitted") from None
    remove_files(folder, ours.keys() - files.keys())


def remove_files(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        (folder / name).unlink()


def carry_out(commands: list[list[str]]) -> list[str]:
    """Runs every command, and says what went wrong with each that failed."""
    faults = []
    for command in commands:
        try:
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=120)
        except (OSError, subprocess.TimeoutExpired) as error:
            cause = error.strerror if isinstance(error, OSError) else "it did not finish"
            faults.append(f"{shlex.join(command)} failed: {cause}")
        else:
            if done.returncode:
                cause = one_line(done.stderr, 200) or f"status {done.returncode}"
                faults.append(f"{shlex.join(command)} failed: {cause}")
    return faults


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
