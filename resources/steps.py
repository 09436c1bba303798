"""Work made of steps, which is quicker when many items take each step together.

The step's code and tables then stay in the processor's caches. On mail, that saves about a fifth.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from rules import pacing

T = TypeVar("T")
R = TypeVar("R")
N = TypeVar("N")
_Step = Callable[[Sequence[Any]], Sequence[Any]]


def _each(step: Callable[[T], R], values: Sequence[T]) -> list[R]:
    return [step(value) for value in values]  # `map` would take a stray StopIteration for the end


class Steps(Generic[T, R]):
    """Take fewer `together` where the steps hand on so much that it would push the tables out."""

    def __init__(self, first: Callable[[T], R], together: int = 250) -> None:
        self._steps: list[_Step] = [*first._steps] if isinstance(first, Steps) else [partial(_each, first)]
        self._together: int = first._together if isinstance(first, Steps) else together

    @staticmethod
    def paced(work: Callable[[T], pacing.Paced[R]]) -> "Steps[T, R]":
        """Each of its phases is a step."""
        steps: Steps[T, Any] = Steps(work)
        steps._steps.append(pacing.together)
        return steps

    def then(self, step: Callable[[R], N]) -> "Steps[T, N]":
        longer: Steps[T, Any] = Steps(self)
        longer._steps += Steps(step)._steps
        return longer

    def __call__(self, item: T) -> R:
        return self.over([item])[0]

    def over(self, items: Sequence[T]) -> list[R]:
        results: list[R] = []
        for start in range(0, len(items), self._together):
            values: Sequence[Any] = items[start : start + self._together]
            for step in self._steps:
                values = step(values)
            results += values
        return results
