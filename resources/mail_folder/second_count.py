"""Counts the messages under a path again, with its own walk and its own way of reading an mbox."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from resources.mail_folder.mbox import SEPARATOR

Census = dict[str, set[str]]  # the names of the messages in each place


class SecondCount:
    """What can't be read is left out: the reader reports that itself."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._mboxes: dict[tuple[Path, int, int], set[str]] = {}

    def census(self) -> Census:
        found: Census = defaultdict(set)
        if not self._root.is_dir():
            offsets = set() if self._root.suffix.lower() == ".eml" else self._offsets(self._root)
            with suppress(OSError):
                is_blank = self._root.suffix.lower() != ".eml" and self._root.stat().st_size < 3
                found["."] = offsets or (set() if is_blank else {self._root.name})
            return found
        visited = set()
        for top, folders, files in os.walk(self._root, followlinks=True):
            here = Path(top)
            if (real := here.resolve()) in visited:
                folders.clear()
                continue
            visited.add(real)
            self._count_folder(here, folders, files, found)
        return found

    def _count_folder(self, here: Path, folders: list[str], files: list[str], found: Census) -> None:
        place = here.relative_to(self._root)
        if "cur" in folders or ("new" in folders and "tmp" in folders):
            for box in ("new", "cur"):
                _, _, names = next(os.walk(here / box), ("", [], []))
                found[str(place)] |= {re.split("[:;!]2,", name)[0] for name in names if name[0] != "."}
            folders[:] = set(folders) - {"cur", "new", "tmp"}
        folders[:] = sorted(name for name in folders if name[0] != "." or _has_boxes(here / name))
        for name in files:
            with suppress(OSError):
                if name[0] == "." or not (here / name).is_file():
                    continue
                if name.lower().endswith(".eml"):
                    found[str(place)].add(name)
                elif offsets := self._offsets(here / name):
                    found[str(place / name)] = offsets

    def _offsets(self, path: Path) -> set[str]:
        """Where each message starts, if the file is an mbox."""
        try:
            status = path.stat()
            version = (path, status.st_size, status.st_mtime_ns)
            if version not in self._mboxes:
                self._mboxes[version] = _separator_lines(path)
            return self._mboxes[version]
        except OSError:
            return set()


def _has_boxes(folder: Path) -> bool:
    return os.path.isdir(folder / "cur") or os.path.isdir(folder / "new")  # noqa: PTH112 (never raises)


def _separator_lines(path: Path) -> set[str]:
    offsets, position = set(), 0
    with path.open("rb") as file:
        if not SEPARATOR.match(file.read(1000).lstrip()):
            return set()
        file.seek(0)
        for line, following in pairwise(file):
            could_be = line.startswith(b"From ") or not position
            if could_be and SEPARATOR.match(line + following):
                offsets.add(str(position))
            position += len(line)
    return offsets
