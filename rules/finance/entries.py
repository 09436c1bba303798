"""A bank line in its place: one movement of money in one account, however many files held it."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum

from rules.finance.descriptions import Description
from rules.finance.records import StatementEnvelope

_QUIET_DAYS = timedelta(days=4)  # a long weekend between two files is no gap
# Roughly how many units make a dollar or a euro. It sets what counts as small, and converts nothing.
_UNITS = {
    10: "BRL CNY CZK DKK HKD MXN NOK PLN SEK THB TRY TWD ZAR",
    100: "HUF INR ISK JPY KES PHP PKR RUB",
    1000: "ARS CLP COP KRW NGN",
    10_000: "IDR VND",
}
_SCALE = {code: units for units, codes in _UNITS.items() for code in codes.split()}


class Flow(StrEnum):
    SPENT = "spent"
    RECEIVED = "received"
    REFUND = "refund"
    RETURNED = "returned"  # a payment that came back unpaid; both of its lines
    TRANSFER = "transfer"  # between the operator's own accounts
    REPAYMENT = "repayment"  # of a card, whose purchases are the spending


@dataclass(eq=False)
class Account:
    source: str
    label: str
    formats: set[str]
    spans: list[tuple[date, date]]  # each file's first and last line
    newest: StatementEnvelope  # the export that reaches furthest
    entries: list["Entry"] = field(default_factory=list)
    name: str = ""

    @property
    def first(self) -> date:
        return min(first for first, _ in self.spans)

    @property
    def last(self) -> date:
        return max(last for _, last in self.spans)

    def covers(self, start: date, end: date) -> bool:
        reached = None
        for first, last in sorted(self.spans):
            if first <= (start if reached is None else max(start, reached + _QUIET_DAYS)):
                reached = max(last, reached or last)
        return reached is not None and reached >= end


@dataclass(eq=False, slots=True)
class Entry:
    id: str
    envelope: StatementEnvelope
    account: Account
    day: date
    amount: Decimal  # money in is positive
    currency: str | None
    text: str
    about: Description
    flow: Flow = Flow.SPENT
    undoes: "Entry | None" = None  # of a refund or a return, the charge
    undone: bool = False

    @property
    def size(self) -> Decimal:
        return abs(self.amount)

    @property
    def purse(self) -> str:
        """What may be added together. A sum in an unstated currency stays within its account."""
        return self.currency or self.account.name

    def worth(self, dollars: int) -> int:
        """A threshold, in this line's currency."""
        return dollars * _SCALE.get(self.currency or "", 1)
