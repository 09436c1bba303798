"""What is to be kept running, whichever service manager does it."""

import os
import pwd
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from resources.backups.contents import secret_files
from resources.home import Home
from rules.errors import InputError
from rules.plain_text import one_line
from rules.records.settings import Settings

MARK = "Written by cos service install, which will replace it"


@dataclass(frozen=True)
class Plan:
    program: Path
    home: Home
    passwords: dict[str, Path]  # a source's name, then its password file
    backups: Path | None
    other_paths: tuple[Path, ...]  # all that the service must be able to see
    user: str | None  # set for a service of the system, and not of the user who installs it

    @classmethod
    def of(cls, home: Home, settings: Settings, *, system: bool) -> "Plan":
        user = _owner(home) if system else None
        sources = settings.sources
        passwords = {name: _place(s.password_file, user) for name, s in sources.items() if s.password_file}
        backups = _place(settings.backups.folder, user) if settings.backups.folder else None
        named = [settings.backups.folder, *(text for s in sources.values() for text in (s.path, s.ca_file))]
        other_paths = (*(_place(text, user) for text in named if text), *secret_files(settings).values())
        plan = cls(_program(), home, passwords, backups, other_paths, user)
        for path in filter(None, (plan.program, home.root, backups, *passwords.values())):
            if not str(path).isprintable() or str(path).endswith((" ", "\\")):
                raise InputError(
                    f'A service file can\'t name "{one_line(str(path))}": it holds a control character, '
                    "or ends in a space or a backslash. Nothing was written. Rename it, then try again."
                )
        return plan


def _program() -> Path:
    """The cos that is running now, and not whichever comes first on the service's PATH."""
    beside = Path(sys.executable).with_name("cos")
    for found in (sys.argv[0] if Path(sys.argv[0]).name == "cos" else "", str(beside), "cos"):
        if program := found and shutil.which(found):
            return Path(program).absolute()
    raise InputError("The cos program was not found. Install it, for instance with pipx, then try again.")


def _owner(home: Home) -> str:
    """Whoever owns the data home runs the service, also when it is installed with sudo."""
    owner = home.root.stat().st_uid
    try:
        return pwd.getpwuid(owner).pw_name
    except KeyError:
        return str(owner)


def _place(text: str, user: str | None) -> Path:
    named = f"~{user}{text[1:]}" if user and text.startswith("~/") else text
    return Path(os.path.abspath(os.path.expanduser(named)))  # noqa: PTH100, PTH111 (links stay as they are)
