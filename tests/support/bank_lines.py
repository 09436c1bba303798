"""Bank files without the parsing: statements go through the real reader, and are surveyed in memory."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from unittest import mock

from resources.home import Home
from resources.sources import Assignment
from resources.statements.reader import StatementReader
from rules.finance.book import Book
from rules.finance.statement import Statement, Transaction
from rules.finance.surveyor import FinanceSurveyor
from rules.records.base import sha256
from rules.records.coverage import Outcome
from rules.records.settings import Settings, Source

TODAY = date(2026, 7, 29)


def line(day, description, amount, currency="AUD", **more):
    """`day` is a date, or a number of days before TODAY."""
    day = TODAY - timedelta(days=day) if isinstance(day, int) else day
    return Transaction(date=day, description=description, amount=Decimal(amount), currency=currency, **more)


def monthly(description, amounts, last=date(2026, 7, 15), step=1, **more):
    """One line for each amount, oldest first."""
    ends = last.year * 12 + last.month - 1
    months = (divmod(ends - step * back, 12) for back in reversed(range(len(amounts))))
    days = (date(year, month + 1, last.day) for year, month in months)
    return [line(day, description, amount, **more) for day, amount in zip(days, amounts, strict=True)]


class Bank:
    def __init__(self, *lines):
        self.settings, self.stored = Settings(), {}
        if lines:
            self.add(lines)

    def add(self, lines, source="bank", format="csv", account="", **options):
        configured = Source(kind="statements", **options)
        self.settings = Settings(sources=self.settings.sources | {source: configured})
        at = datetime(2026, 7, 29, tzinfo=UTC)
        reader = StatementReader(
            Assignment(source, configured, self.settings, Home(Path("unused")), "run", at)
        )
        named = (
            tuple(each.model_copy(update={"account": account}) for each in lines) if account else tuple(lines)
        )
        statement = Statement(format=format, transactions=named)
        with mock.patch("resources.statements.reader.read_statement", return_value=statement):
            for record in reader.envelopes(Path("export.csv"), sha256(statement.model_dump_json())):
                if not isinstance(record, Outcome):
                    self.stored.setdefault(record.source_id, record)
        return self

    @property
    def envelopes(self):
        return list(self.stored.values())

    def book(self, today=TODAY):
        return Book.of(self.envelopes, self.settings, today)

    def survey(self, today=TODAY):
        return FinanceSurveyor(self.settings).survey(self.envelopes, today)

    def raised(self, today=TODAY):
        return [finding.rule_id for finding in self.survey(today).findings]
