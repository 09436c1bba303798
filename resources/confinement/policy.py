"""What one child may reach, whatever the means of enforcing it."""

import os
from pathlib import Path

from rules.records.base import Record

_DNS_PORT = 53


class Confinement(Record):
    ports: tuple[int, ...] = ()  # TCP ports that it may connect to. With none, it has no network at all.
    hidden: tuple[Path, ...] = ()  # files and folders that it may not open
    written: tuple[Path, ...] = ()  # folders in which it makes files
    scratch: Path | None = None  # for its temporary files; inside one of `written`

    # It runs programs that are not ours: they may use any network, and make files wherever they like.
    foreign: bool = False

    def ports_with_dns(self) -> list[int]:
        """A resolver falls back on TCP when an answer is long."""
        return sorted({*self.ports, _DNS_PORT}) if self.ports else []

    def hidden_now(self) -> list[Path]:
        """Where each really is. A password file that is set to a folder by mistake hides nothing we need."""
        needed = [real_path(folder) for folder in (*self.written, Path(__file__), Path(os.__file__))]
        return [
            path
            for path in sorted({real_path(path) for path in self.hidden})
            if (os.path.isfile(path) or os.path.isdir(path))  # noqa: PTH112, PTH113 (these never raise)
            and not any(place.is_relative_to(path) for place in needed)
        ]


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, this does not raise on a loop of links."""
    return Path(os.path.realpath(path))
