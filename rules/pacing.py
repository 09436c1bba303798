"""Work that pauses between its phases, so that many pieces of it can take each phase together.

A phase's code and tables then stay in the processor's caches.
"""

from collections.abc import Generator, Iterable
from typing import TypeVar

R = TypeVar("R")
Paced = Generator[None, None, R]  # a bare `yield` is a pause


def finished(work: Paced[R]) -> R:
    try:
        while True:
            next(work)
    except StopIteration as end:
        result: R = end.value
        return result


def together(works: Iterable[Paced[R]]) -> list[R]:
    """Each one's result, in the order given."""
    results: dict[int, R] = {}

    def kept(number: int, work: Paced[R]) -> Paced[None]:
        results[number] = yield from work

    running = [kept(number, work) for number, work in enumerate(works)]
    while running:
        running = [work for work in running if next(work, True) is None]
    return [results[number] for number in range(len(results))]
