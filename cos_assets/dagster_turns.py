"""One thread at a time inside Dagster. Two that set up their logging together can deadlock each other."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_turn = threading.Lock()
_thread = threading.local()


@contextmanager
def inside_dagster() -> Iterator[None]:
    _take()
    try:
        yield
    finally:
        _give()


@contextmanager
def letting_others_in() -> Iterator[None]:
    """Around a wait for a child process, which is where runs gain by being side by side."""
    had_it = _give()
    try:
        yield
    finally:
        if had_it:
            _take()


def _take() -> None:
    _turn.acquire()
    _thread.has_turn = True


def _give() -> bool:
    had_it: bool = getattr(_thread, "has_turn", False)
    if had_it:
        _thread.has_turn = False
        _turn.release()
    return had_it
