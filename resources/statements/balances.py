"""Checking transactions against the balances that a file gives."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple


class Run(NamedTuple):
    """How each step from one running balance to the next compares with the amounts between them."""

    held: int
    broken: list[int]  # positions

    @property
    def convincing(self) -> bool:
        return self.held > len(self.broken)


def follow(
    amounts: Sequence[Decimal], balances: Sequence[Decimal | None], accounts: Iterable[Sequence[int]]
) -> Run:
    """Each account is its positions, oldest first. A line may lack its balance."""
    held, broken = 0, []
    for positions in accounts:
        expected: Decimal | None = None
        for at in positions:
            if expected is not None:
                expected += amounts[at]
            if (balance := balances[at]) is not None:
                if expected == balance:
                    held += bool(amounts[at])  # a line of zero proves nothing
                elif expected is not None:
                    broken.append(at)
                expected = balance
    return Run(held, sorted(broken))


class Totals:
    """The verdict over a file's statements, each of which may give an opening and a closing balance."""

    def __init__(self, remarks: list[str]) -> None:
        self.agree: bool | None = None
        self._remarks = remarks

    def check(self, opening: Decimal | None, amounts: Iterable[Decimal], closing: Decimal | None) -> None:
        if opening is None or closing is None:
            return
        gap = closing - opening - sum(amounts)
        if gap and self.agree is not False:
            self._remarks.append(
                f"The transactions miss the closing balance by {abs(gap):,}, so some may be missing."
            )
        self.agree = not gap and self.agree is not False
