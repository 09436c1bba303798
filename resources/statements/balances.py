"""Checking transactions against the balances that a file gives."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from resources.statements.words import folded
from rules.finance.statement import Transaction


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
        self._met: set[tuple[Transaction, ...]] = set()

    def note_a_repeat(self, lines: Sequence[Transaction]) -> None:
        """As when two downloads were joined, or a workbook shows the same lines on two sheets."""
        if lines and tuple(lines) in self._met:
            self._remarks.append("One statement is in the file twice, so its lines are too. Delete one copy.")
        self._met.add(tuple(lines))

    def check(self, opening: Decimal | None, amounts: Iterable[Decimal], closing: Decimal | None) -> None:
        if opening is None or closing is None:
            return
        gap = closing - opening - sum(amounts)
        if gap and self.agree is not False:
            self._remarks.append(
                f"The transactions miss the closing balance by {abs(gap):,}, so some may be missing."
            )
        self.agree = not gap and self.agree is not False


def framed_by_balances(lines: Sequence[Transaction]) -> bool:
    """Whether the first and last lines are an opening and a closing balance, in words that we don't know."""
    if len(lines) < 3:
        return False
    first, *between, last = lines
    moved = sum(each.amount for each in between)
    if not moved or abs(last.amount - first.amount) != abs(moved):
        return False
    # Small round sums add up by chance, and so do a purchase and its refund. Balances are also worded alike.
    one, other = (set(folded(each.description).split()) for each in (first, last))
    own = one & other - {word for each in between for word in folded(each.description).split()}
    sizes = {abs(each.amount) for each in lines}
    odd = sum(bool(size % 1) for size in sizes)
    alike = one != other and any(len(word) > 3 and word.isalpha() for word in own)
    return (len(sizes) == len(lines) > 3 and odd > 2) or (alike and len(sizes) > 2 and odd > 1)
