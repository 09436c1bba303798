"""Sharing a long run of independent work among the cores, with the results in the order of the inputs.

A worker is a fork, so it has its parent's confinement and whatever its parent has loaded. It holds no file,
lock or connection of the parent's, and the kernel ends it with the parent.
"""

import fcntl
import gc
import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from selectors import EVENT_READ, PollSelector
from typing import BinaryIO, Generic, NoReturn, TypeVar

from resources.steps import Steps

T = TypeVar("T")
R = TypeVar("R")

_ALONE = 25  # what these load is then loaded for every worker
_BATCH = 250
_BATCH_BYTES = 4 * 2**20
_MOST_WORKERS = 4
_MOST_OWED = 8  # batches
_DEFERENCE = 5  # the parent comes first for a core, since every worker waits on it for more
_PIPE_BYTES = 2**20
_PR_SET_PDEATHSIG = 1


@dataclass
class _Batch(Generic[T, R]):
    items: list[T]
    results: list[R] | None = None


class Workers(Generic[T, R]):
    """`work` must change nothing but caches. A batch whose worker fails is done again in this process."""

    def __init__(self, work: Callable[[T], R]) -> None:
        self._work = Steps(work)
        self._taken = self._weight = 0
        self._batch: list[T] = []
        self._unstarted = _worker_count()
        self._idle: list[_Worker[T, R]] = []
        self._busy: dict[_Worker[T, R], _Batch[T, R]] = {}
        self._owed: deque[_Batch[T, R]] = deque()

    def put(self, item: T, weight: int = 0) -> list[R]:
        """The results that are next in order, if any. `weight` is about the item's size in bytes."""
        self._taken += 1
        if self._taken <= _ALONE:
            return [self._work(item)]
        self._batch.append(item)
        self._weight += weight
        if len(self._batch) < _BATCH and self._weight < _BATCH_BYTES:
            return []
        if self._unstarted and not self._idle:
            self._unstarted -= 1
            with suppress(OSError):
                self._idle.append(_Worker(self._work))
        if self._busy and not self._idle:
            self._collect(self._first_to_finish())
        if not self._idle:
            return self.drain()
        worker, batch = self._idle.pop(), _Batch[T, R](self._next_batch())
        self._busy[worker] = batch
        self._owed.append(batch)
        worker.send(batch.items)
        return self._ready()

    def drain(self) -> list[R]:
        """Every result that is still owed."""
        last = self._work.over(self._next_batch())
        for worker in list(self._busy):
            self._collect(worker)
        return self._ready() + last

    def close(self) -> None:
        """Ends the workers, and drops what they owe. More work starts new ones."""
        for worker in (*self._idle, *self._busy):
            worker.end()
            self._unstarted += 1
        self._idle, self._busy, self._owed = [], {}, deque()
        self._next_batch()

    def _next_batch(self) -> list[T]:
        batch, self._batch, self._weight = self._batch, [], 0
        return batch

    def _first_to_finish(self) -> "_Worker[T, R]":
        """The others may get only so far ahead of a slow batch, since their results wait in memory."""
        oldest = next(iter(self._busy))
        if len(self._owed) > _MOST_OWED:
            return oldest
        with PollSelector() as selector:
            for worker in self._busy:
                selector.register(worker, EVENT_READ, worker)
            finished: _Worker[T, R] = selector.select()[0][0].data
        return finished

    def _collect(self, worker: "_Worker[T, R]") -> None:
        results = worker.receive()
        batch = self._busy.pop(worker)
        if results is None:
            worker.end()
            results = self._work.over(batch.items)
        else:
            self._idle.append(worker)
        batch.results = results

    def _ready(self) -> list[R]:
        ready: list[R] = []
        while self._owed and (results := self._owed[0].results) is not None:
            ready += results
            self._owed.popleft()
        return ready


def map_lines(work: Callable[[bytes], R], lines: Iterable[bytes]) -> Iterator[R]:
    with closing(Workers(work)) as workers:
        for line in lines:
            yield from workers.put(line, len(line))
        yield from workers.drain()


def head_start(work: Callable[[], None]) -> Callable[[], bool]:
    """Lets a spare core begin `work`. What is returned waits for it, once, and says whether it was finished.

    If not, the caller does the work itself, so it must be safe to stop anywhere and to do again.
    """
    if not _worker_count():
        return lambda: False
    try:
        worker: _Worker[None, None] = _Worker(lambda _: work())
    except OSError:
        return lambda: False

    def is_finished() -> bool:
        try:
            return worker.receive() is not None
        finally:
            worker.end()

    worker.send([None])
    return is_finished


def _worker_count() -> int:
    """None but on Linux: macOS's own libraries are not safe in a fork."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    return min(cores, _MOST_WORKERS) if cores > 1 else 0


class _Worker(Generic[T, R]):
    """It has one batch at a time, so neither side can block on a pipe while the other does."""

    def __init__(self, work: Callable[[T], R]) -> None:
        parent = os.getpid()
        their_batches, self._batches = _pipe()
        self._results, their_results = _pipe()
        with their_batches, their_results:
            self._pid = os.fork()
            if self._pid == 0:
                _serve(Steps(work), their_batches, their_results, parent)

    def fileno(self) -> int:
        """It becomes readable when the worker has finished, or gone."""
        return self._results.fileno()

    def send(self, batch: list[T]) -> None:
        with suppress(BrokenPipeError):  # `receive` finds it gone
            _write(batch, self._batches)

    def receive(self) -> list[R] | None:
        try:
            results: list[R] = pickle.load(self._results)
        except (EOFError, pickle.UnpicklingError):
            return None
        return results

    def end(self) -> None:
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)
        self._results.close()
        with suppress(BrokenPipeError):
            self._batches.close()


def _pipe() -> tuple[BinaryIO, BinaryIO]:
    reading, writing = os.pipe()
    with suppress(OSError):
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    return os.fdopen(reading, "rb"), os.fdopen(writing, "wb")


def _write(value: object, pipe: BinaryIO) -> None:
    pipe.write(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _serve(work: Steps[T, R], batches: BinaryIO, results: BinaryIO, parent: int) -> NoReturn:
    try:
        from resources.confinement.libc import call

        gc.freeze()  # a collection would copy every page that is shared with the parent
        os.nice(_DEFERENCE)
        call("prctl", _PR_SET_PDEATHSIG, int(signal.SIGKILL), 0, 0, 0)
        low, high = sorted((batches.fileno(), results.fileno()))
        for start, end in ((3, low), (low + 1, high), (high + 1, os.sysconf("SC_OPEN_MAX"))):
            os.closerange(start, end)
        while os.getppid() == parent:
            _write(work.over(pickle.load(batches)), results)
    finally:
        os._exit(1)  # with no flushing of the parent's buffers, and no traceback to quote mail
