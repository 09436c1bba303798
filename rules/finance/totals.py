"""Sums over a span of days, by two methods. The verifier holds one against the other."""

from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from rules.finance.entries import Entry, Flow

_LARGEST = 3  # payees that a total names
_HEADINGS = {
    Flow.SPENT: "spent",
    Flow.RECEIVED: "received",
    Flow.REFUND: "refunded",
    Flow.TRANSFER: "moved",
    Flow.REPAYMENT: "moved",
}


class Total(NamedTuple):
    purse: str
    currency: str | None
    spent: Decimal
    received: Decimal
    refunded: Decimal
    moved: Decimal  # out of one of the operator's accounts, to another or to a card
    largest: tuple[tuple[str, Decimal], ...]  # payees, by what was spent with them


Totalling = Callable[[Sequence[Entry], date, date], list[Total]]


def totals(entries: Sequence[Entry], first: date, last: date) -> list[Total]:
    """Amounts stay Decimal objects in the frame, so no sum passes through a float."""
    import pandas as pd

    frame = pd.DataFrame(
        [
            (e.day, e.purse, e.currency or "", _HEADINGS.get(e.flow, ""), e.about.name, e.amount)
            for e in entries
        ],
        columns=["day", "purse", "currency", "heading", "payee", "amount"],
        dtype=object,
    )
    arrivals = (frame["heading"] == "moved") & (frame["amount"] > 0)
    frame = frame[frame["day"].between(first, last) & (frame["heading"] != "") & ~arrivals]
    found = []
    for (purse, currency), lines in frame.groupby(["purse", "currency"]):
        sums = lines.groupby("heading")["amount"].sum()
        spending = lines[(lines["heading"] == "spent") & (lines["payee"] != "")]
        payees = spending.groupby("payee")["amount"].sum().sort_values(kind="stable").head(_LARGEST)
        spent, received, refunded, moved = (abs(Decimal(sums.get(name, 0))) for name in Total._fields[2:6])
        largest = tuple((str(name), -amount) for name, amount in payees.items())
        found.append(Total(str(purse), str(currency) or None, spent, received, refunded, moved, largest))
    return found


def recounted(entries: Sequence[Entry], first: date, last: date) -> list[Total]:
    """The same, line by line and without pandas."""
    within = [entry for entry in entries if first <= entry.day <= last]
    found = []
    for purse in sorted({entry.purse for entry in within}):
        lines = [entry for entry in within if entry.purse == purse]
        spent = received = refunded = moved = Decimal(0)
        payees: dict[str, Decimal] = {}
        for entry in lines:
            if entry.flow is Flow.SPENT:
                spent -= entry.amount
                if name := entry.about.name:
                    payees[name] = payees.get(name, Decimal(0)) - entry.amount
            elif entry.flow is Flow.RECEIVED:
                received += entry.amount
            elif entry.flow is Flow.REFUND:
                refunded += entry.amount
            elif entry.flow is not Flow.RETURNED and entry.amount < 0:
                moved -= entry.amount
        largest = tuple(sorted(payees.items(), key=lambda payee: (-payee[1], payee[0]))[:_LARGEST])
        if spent or received or refunded or moved:
            found.append(Total(purse, lines[0].currency, spent, received, refunded, moved, largest))
    return found
