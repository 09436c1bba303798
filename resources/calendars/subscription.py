"""A calendar's address. Whoever has it can read the calendar, so it is kept as a password is."""

import re
from collections.abc import Mapping
from pathlib import Path

from resources.credentials import read_secret
from resources.files import typed_path, write_atomically
from resources.home import Home
from resources.watches.fetch import Fetcher
from rules.calendar.snapshot import CALENDAR
from rules.plain_text import one_line
from rules.records.settings import Source
from rules.tasks.addresses import target_of

SECRET_PREFIX = "calendar-"


def is_address(text: str) -> bool:
    return bool(re.match(r"\s*<?[a-z]{3,}://", text, re.I))


def subscribe(home: Home, name: str, address: str) -> dict[str, object]:
    """Saves an address that was typed, and returns the source's settings."""
    path = _saved_as(home, name)
    values = _settings(_fetchable(address), path)
    write_atomically(path, f"{_fetchable(address)}\n")
    return values


def subscribe_by_file(name: str, path: Path) -> dict[str, object]:
    return _settings(address_of(name, Source(kind=CALENDAR, url_file=str(path))), path.absolute())


def forget_address(home: Home, name: str, source: Source | None) -> None:
    """Deletes the address that cos saved under this name, unless `source` still uses it."""
    path = _saved_as(home, name)
    if source is None or typed_path(source.url_file) != path:
        path.unlink(missing_ok=True)


def address_of(name: str, source: Source) -> str:
    advice = f"Save the address alone, on one line, in {one_line(source.url_file)}, then run: cos doctor"
    called = f'The file with the address of "{name}"'
    return _fetchable(read_secret(typed_path(source.url_file), called, advice, "credential_missing"))


def _settings(address: str, path: Path) -> dict[str, object]:
    """The port is there because the collector is confined before it may open the file."""
    Fetcher().check(address)
    return {"kind": CALENDAR, "url_file": str(path), "port": target_of(address).port}


def _fetchable(address: str) -> str:
    return re.sub(r"(?i)^webcals?://", "https://", address.strip().strip("<>\"'"))


def _saved_as(home: Home, name: str) -> Path:
    return home.secrets / f"{SECRET_PREFIX}{name}"


def rehomed(home: Home, sources: Mapping[str, Source]) -> dict[str, str]:
    """The settings that name an address which cos saved in another home, with its place in this one."""
    changes = {}
    for name, source in sources.items():
        here = _saved_as(home, name)
        if source.url_file != str(here) and Path(source.url_file).match(home.relative(here)):
            changes[f"sources.{name}.url_file"] = str(here)
    return changes
