"""How the sums of a message add up to one another, as terms that a table of points can weigh."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from rules.amounts import FoundAmount

_TIMES = (2, 3, 4)  # so many months in arrears
_MOST_LINES = 6


def relations(amount: FoundAmount, every: list[FoundAmount]) -> Iterator[str]:
    """How the sums before it come to it, and whether it goes into another."""
    earlier = [abs(each.value) for each in every if each.start < amount.start]
    later = [abs(each.value) for each in every if each.start > amount.start]
    value = abs(amount.value)
    yield from _ways(earlier, value)
    yield from ["again"] if value in earlier else _column(earlier, value)
    if any(any(_ways([*earlier, value, *later[:n]], result)) for n, result in enumerate(later)):
        yield "part"
    if len(later) > 1 and value == later[0] + later[1]:
        yield "broken_down"


def _ways(values: list[Decimal], result: Decimal) -> Iterator[str]:
    if any(result == times * each for each in values[-2:] for times in _TIMES):
        yield "multiple"
    if len(values) < 2:
        return
    total, pairs = sum(values), list(combinations(values[-4:], 2))
    if result == total or any(result == one + other for one, other in pairs):
        yield "sum"
    if any(result == one - other for one, other in pairs):
        yield "difference"
    less = (*values, *(one + other for one, other in pairs), total - values[0])
    if len(values) > 2 and any(result == total - 2 * each for each in less):
        yield "balance"


def _column(values: list[Decimal], result: Decimal) -> list[str]:
    """Whether the lines just above come to it, when each after their first is added or taken away."""
    below = {result}
    for count, value in enumerate(reversed(values[-_MOST_LINES:]), 1):
        if count > 1 and value in below:
            return [f"comes={min(count, 3)}"]
        below = {each + sign * value for each in below for sign in (1, -1)}
    return []
