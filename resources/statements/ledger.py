"""A section's transactions as columns of exact numbers, and how they stand to a running balance."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from itertools import compress, pairwise

from resources.statements.balances import Run, follow
from resources.statements.columns import Column, Layout
from resources.statements.figures import (
    currency_in,
    currency_named,
    decimal_mark,
    exact,
    figure,
    is_blank,
    value_of,
)
from resources.statements.lines import Line
from resources.statements.refusal import MEND_LINE, refusal

Amounts = list[Decimal]
ZERO = Decimal("0.00")


class Ledger:
    def __init__(
        self,
        layout: Layout,
        lines: list[Line],
        days: list[date],
        currency: str | None,
        above: str = "",
        purchases_positive: bool | None = None,
    ) -> None:
        self.layout, self.lines, self.days = layout, lines, days
        self.above, self.purchases_positive = above, purchases_positive
        self.texts = [" ".join(line.row.cells) for line in lines]
        self._currency = currency
        self._values: dict[Column, list[Decimal | None]] = {}
        self._currencies: dict[Column, list[str | None]] = {}
        self._sequences: dict[Column, list[list[list[int]]]] = {}
        steps = [(a < b) - (a > b) for a, b in pairwise(days)]
        self._trend = sum(steps)  # positive where the oldest comes first

    def cells(self, column: Column | None) -> list[str]:
        return [line.row.at(column.at) if column else "" for line in self.lines]

    def currencies(self, column: Column) -> list[str | None]:
        if column not in self._currencies:
            self._currencies[column] = self._currencies_of(column)
        return self._currencies[column]

    def _currencies_of(self, column: Column) -> list[str | None]:
        headed, beside = currency_in(column.heading), self.cells(self.layout.currency_beside(column))
        beside = self._at_home(column, beside)
        return [
            ((found := figure(cell)) and found.currency) or headed or currency_named(named) or self._currency
            for cell, named in zip(self.cells(column), beside, strict=True)
        ]

    def _at_home(self, column: Column, named: list[str]) -> list[str]:
        """Currencies that change just where a foreign amount or a rate is given are the purchases' own."""
        if len(set(named)) < 2 or column.is_foreign:
            return named
        for other in self.layout.of_kind("amount", "figure", "number"):
            priced = other.is_foreign and not other.says("either_currency", "rate")
            if not priced and not (other.says("rate") and "" in named):
                continue
            sizes = zip(self.sizes(other), self.sizes(column), strict=True)
            abroad = [size not in ("", own if priced else "1") for size, own in sizes]
            home = {name for name, away in zip(named, abroad, strict=True) if not away}
            if len(home) == 1 and home.isdisjoint(compress(named, abroad)):
                return [*home] * len(named)
        return named

    def sizes(self, column: Column) -> list[str]:
        """Each figure's digits, to compare columns by without settling their marks. Nought is empty."""
        return [
            re.sub(r"\D", "", re.sub(r"[.,]0{1,2}$|(?<=[.,]\d)0$|\.0{4,}$", "", found.digits)).lstrip("0")
            if found
            else ""
            for found in map(figure, self.cells(column))
        ]

    def mark(self, column: Column) -> str | None:
        money = self.layout.of_kind("amount", "debit", "credit", "balance", "figure")
        own = any(each.point for each in column.figures)
        figures = column.figures if own else [each for other in money for each in other.figures]
        return decimal_mark(figures, self.currencies(column)[0], " ".join(each.heading for each in money))

    def values(self, column: Column) -> list[Decimal | None]:
        """None for a blank, and for a balance that is no figure, since nothing is lost with it."""
        if column not in self._values:
            mark, values = self.mark(column), list[Decimal | None]()
            for line, cell in zip(self.lines, self.cells(column), strict=True):
                if (
                    not (found := figure(cell))
                    and not is_blank(cell)
                    and column.kind not in ("balance", "fee")
                ):
                    raise refusal(f"The amount on line {line.row.line} is not a number", MEND_LINE)
                values.append(value_of(found, mark, line.row.line) if found else None)
            if column.says("minor_units") and not any(each.point != "" for each in column.figures):
                values = [value and exact(value / 100) for value in values]
            self._values[column] = values
        return self._values[column]

    def amounts(self, column: Column) -> Amounts:
        return [value or ZERO for value in self.values(column)]

    def sequences(self, balance: Column) -> list[list[list[int]]]:
        """The ways the booked lines may run from oldest to newest, the likeliest first, each by account."""
        if balance not in self._sequences:
            self._sequences[balance] = self._sequences_of(balance)
        return self._sequences[balance]

    def _sequences_of(self, balance: Column) -> list[list[list[int]]]:
        accounts: dict[tuple[str, str | None], list[int]] = {}
        for at, key in enumerate(zip(self.cells(self.layout.account), self.currencies(balance), strict=True)):
            accounts.setdefault(key, []).extend([at] * (not self.lines[at].pending))
        ways = []
        # A column of currencies may be that of each purchase, over one balance.
        for groups in (list(accounts.values()), [sorted(at for each in accounts.values() for at in each)]):
            for step in (1, -1) if self._trend >= 0 else (-1, 1):
                ways.append([sorted(each[::step], key=self.days.__getitem__) for each in groups])
            ways.append([each[:: 1 if self._trend >= 0 else -1] for each in groups])
        return [way for at, way in enumerate(ways) if way not in ways[:at]]

    def run(self, amounts: Sequence[Decimal], balance: Column) -> tuple[Run, list[list[int]]]:
        runs = ((follow(amounts, self._after(balance, way), way), way) for way in self.sequences(balance))
        return max(runs, key=lambda each: each[0].held)

    def _after(self, balance: Column, accounts: list[list[int]]) -> list[Decimal | None]:
        """A day's closing balance, though given on each of its lines, is that after the last."""
        values = self.values(balance)
        if not balance.says("daily"):
            return values
        early = {at for each in accounts for at, then in pairwise(each) if values[at] == values[then]}
        return [None if at in early else value for at, value in enumerate(values)]


def negated(amounts: Sequence[Decimal]) -> Amounts:
    return [0 - amount for amount in amounts]


def leaning(amounts: Sequence[Decimal]) -> int:
    """Positive if most are."""
    return sum((amount > 0) - (amount < 0) for amount in amounts)
