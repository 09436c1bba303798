"""All that the stored statements show on one day."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import takewhile

from rules.finance.accounts import accounts_of
from rules.finance.entries import Account, Entry, Flow
from rules.finance.flows import classify
from rules.finance.records import StatementEnvelope
from rules.finance.recurring import Series, find_series
from rules.records.settings import Settings

AHEAD = timedelta(days=30)


@dataclass(frozen=True)
class Book:
    today: date
    accounts: list[Account]
    entries: list[Entry]  # in order of their days
    series: list[Series]

    @classmethod
    def of(cls, envelopes: Sequence[StatementEnvelope], settings: Settings, today: date) -> "Book":
        accounts = accounts_of(envelopes, settings, today)
        entries = [entry for account in accounts for entry in account.entries if entry.amount]
        entries.sort(key=lambda entry: entry.day)
        classify(entries, accounts)
        return cls(today, accounts, entries, find_series(entries))

    def since(self, days: int) -> list[Entry]:
        start = self.today - timedelta(days=days)
        return [entry for entry in self.entries if entry.day >= start]

    @property
    def recurring_charges(self) -> list[Series]:
        return [each for each in self.series if each.last.flow is Flow.SPENT and each.is_live(self.today)]

    @property
    def cash_due(self) -> list[Entry]:
        """The lines that the recurring charges should add in the next 30 days."""
        expected = (
            replace(series.last, day=day, amount=-series.expected_amount)
            for series in self.recurring_charges
            for day in takewhile(lambda day: day <= self.today + AHEAD, series.coming())
            if day >= self.today
        )
        return sorted(expected, key=lambda entry: entry.day)
