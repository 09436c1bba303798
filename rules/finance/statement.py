"""What one exported file says, whatever its format."""

from datetime import date
from decimal import Decimal

from rules.records.base import Record


class Transaction(Record):
    date: date  # the day it was booked
    amount: Decimal  # money in is positive
    description: str
    currency: str | None = None
    account: str = ""  # as the file names it, if it does
    bank_id: str = ""  # the bank's own id of this line, if it gives one
    balance: Decimal | None = None  # after this line
    pending: bool = False


class Balance(Record):
    account: str = ""
    date: date
    amount: Decimal
    currency: str | None = None


class Statement(Record):
    format: str
    transactions: tuple[Transaction, ...]  # in the file's order
    closing: tuple[Balance, ...] = ()
    balances_agree: bool | None = None  # None where the file gives nothing to check against
    remarks: tuple[str, ...] = ()  # what was assumed or did not add up; the operator must see these
