"""Showing that long work is alive, on a terminal only."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def working(label: str) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    finished, began = threading.Event(), time.monotonic()

    def tick() -> None:
        while not finished.wait(0.5):
            print(f"\r{label}… {time.monotonic() - began:.0f} s", end="", file=sys.stderr, flush=True)

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        finished.set()
        ticker.join()
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
