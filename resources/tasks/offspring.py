"""Making sure that nothing a task started outlives it."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from resources.confinement.libc import call

_SET_CHILD_SUBREAPER = 36


@contextmanager
def leaving_nothing() -> Iterator[None]:
    """For the whole work of a child process: as it ends, it kills every process that descends from it.

    If this process is killed instead, a sentinel sees its pipe close, and kills the process group.
    """
    os.setsid()
    if sys.platform == "linux":
        with suppress(OSError):  # orphans then come to us, even those that left the group
            call("prctl", _SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    # The pipe's end is never closed here: the group includes us, and our answer is yet to be written.
    watched, _held = os.pipe()
    sentinel = subprocess.Popen(
        ["/bin/sh", "-c", "read _; kill -s KILL 0"], stdin=watched, stdout=subprocess.DEVNULL
    )
    os.close(watched)
    try:
        yield
    finally:
        while children := _children() - {sentinel.pid}:
            for pid in children:
                with suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
                    os.waitpid(pid, 0)


def _children() -> set[int]:
    children, own = set(), os.getpid()
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):
            if int(status.read_bytes().rpartition(b")")[2].split()[1]) == own:
                children.add(int(status.parent.name))
    return children
