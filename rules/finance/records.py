"""What is stored of a bank file: each booked line once, and for each account in it, which lines it held."""

from datetime import date
from decimal import Decimal

from rules.day_wording import day_text
from rules.records.base import Record
from rules.records.envelope import Citation, Envelope
from rules.records.settings import DateOrder, Settings, Source

FINANCE = "finance"
STATEMENTS = "statements"  # the kind of source


class BankLine(Record):
    day: date
    amount: Decimal  # money in is positive
    currency: str | None = None
    description: str
    account: str = ""  # as the file names it, with no more of a number than its last four digits


class Export(Record):
    """One account's part of one file."""

    file: str
    digest: str
    reading: str  # the settings that it was read under
    format: str
    account: str = ""
    lines: tuple[str, ...]  # their source ids


class StatementEnvelope(Envelope):
    content: BankLine | Export

    def quotable(self) -> str:
        held = self.content
        return f"{held.description if isinstance(held, BankLine) else held.file}\n{held.account}"

    def citation(self) -> Citation:
        held = self.content
        return Citation(
            source_id=self.source_id,
            subject=held.file if isinstance(held, Export) else f"{held.description}, {day_text(held.day)}",
            sender="",
            sender_name=f"{self.account_alias} {held.account}".strip(),
            received_at=self.observed_at,  # so a finding's days in the brief count from the import
            account=self.account_alias,
            folder=held.account,
        )


def date_order_of(source: Source, settings: Settings) -> DateOrder | None:
    return source.date_order or settings.date_order


def reading_of(source: Source, settings: Settings) -> str:
    signs = {None: "", True: " positive", False: " negative"}[source.purchases_positive]
    return f"{date_order_of(source, settings) or '-'} {source.currency or '-'}{signs}"


def money_text(amount: Decimal, currency: str | None) -> str:
    return f"{abs(amount):,f} {currency or ''}".strip()
