"""Free space: the warning when it is low, and a reserve that lets a brief say so when there is none."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from resources.home import Home
from rules.plain_text import megabytes
from rules.records.base import Notice
from rules.records.run import Run
from rules.records.settings import Disk, Settings

MEGABYTE = 1_000_000
_HEADROOM = MEGABYTE  # enough for a stage with little new mail, and for Dagster's record of it
_FEW_FILES = 1000


@dataclass(frozen=True)
class Space:
    free: int
    free_files: int | None  # None where the file system sets no limit

    @property
    def few_files(self) -> bool:
        return self.free_files is not None and self.free_files < _FEW_FILES

    @property
    def is_full(self) -> bool:
        return self.free < 2 * _HEADROOM

    def is_low(self, settings: Disk) -> bool:
        return self.is_full or self.few_files or self.free < settings.low_mb * MEGABYTE


def space(home: Home) -> Space:
    found = os.statvfs(home.root)
    return Space(found.f_bavail * found.f_frsize, found.f_favail if found.f_files else None)


def low_disk_notices(home: Home, settings: Settings, _run: Run) -> Iterator[Notice]:
    left = space(home)
    if not left.is_low(settings.disk):
        return
    if left.is_full:
        code, state = "disk_full", "is full, so new mail may go unread and briefs will soon stop"
    elif left.few_files:
        code, state = "disk_low", f"has room for only {left.free_files} more files"
    else:
        code, state = "disk_low", f"is low on space, with {megabytes(left.free)} free"
    yield Notice(
        code=code,
        text=f"The disk that holds cos's data {state}. Nothing was deleted. Free some space. "
        "To see what cos could do without, item by item, run: cos cleanup",
    )


def tend_reserve(home: Home, settings: Disk) -> None:
    """Give up as much of the reserve as the next step needs, or make it whole again if there is room.

    Only a little goes at a time, since whatever filled the disk would take the rest too. Never raises.
    """
    with suppress(OSError):
        wanted, free = settings.reserve_mb * MEGABYTE, space(home).free
        held = home.reserve.stat().st_size if home.reserve.exists() else 0
        if free < _HEADROOM:
            os.truncate(home.reserve, max(0, held - (_HEADROOM - free)))
        elif held > wanted:
            os.truncate(home.reserve, wanted)
        elif held < wanted and free - (wanted - held) >= 3 * _HEADROOM:
            home.var.mkdir(exist_ok=True)
            with home.reserve.open("ab") as file:
                # Zeros would take no room on a disk that compresses.
                file.write(os.urandom(wanted - held))
