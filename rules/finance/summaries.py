"""The weekly and monthly summaries, and their words."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from rules.cadence import Every
from rules.day_wording import day_text
from rules.finance.book import AHEAD, Book
from rules.finance.records import FINANCE, money_text
from rules.finance.totals import Total, Totalling
from rules.plain_text import counted
from rules.records.survey import Bulletin

_DAY = timedelta(days=1)
_EDGE = timedelta(days=3)  # a file shows only its first and last line, and a period may start or end quietly
_CLOSED_AFTER = timedelta(days=90)
_NEWS_FOR = {Every.WEEK: timedelta(days=21), Every.MONTH: timedelta(days=45)}


class Period(NamedTuple):
    every: Every
    first: date
    last: date

    @classmethod
    def before(cls, every: Every, day: date) -> "Period":
        """The last whole week or month that ended before this day."""
        last = every.period_start(day) - _DAY
        return cls(every, every.period_start(last), last)

    @property
    def name(self) -> str:
        return f"{self.first:%B %Y}" if self.every is Every.MONTH else f"the week to {day_text(self.last)}"


def periods(book: Book, every: Every) -> Iterator[Period]:
    """Those that are over and that the statements reach the end of, newest first."""
    if book.entries:
        period = Period.before(every, min(book.today, book.entries[-1].day + _EDGE))
        while period.last >= book.entries[0].day:
            yield period
            period = Period.before(every, period.first)


def not_covered(book: Book, period: Period) -> list[str]:
    """The accounts in use whose statements lack part of the period."""
    return [
        account.name
        for account in book.accounts
        if account.first <= period.last
        and account.last >= period.first - _CLOSED_AFTER
        and not account.covers(period.first + _EDGE, period.last - _EDGE)
    ]


def bulletins(book: Book, totalling: Totalling) -> Iterator[Bulletin]:
    for every, news_for in _NEWS_FOR.items():
        period = next(periods(book, every), None)
        if period is None or book.today > period.last + news_for:
            continue
        if lines := summary_lines(book, period, totalling(book.entries, period.first, period.last)):
            yield Bulletin(
                key=f"{FINANCE} {every} {period.first}",
                heading=f"Money in {period.name}",
                lines=(*lines, *(cash_due_lines(book, totalling) if every is Every.WEEK else ())),
                first_day=period.last + _DAY,
                last_day=period.last + news_for,
                once=True,
            )


def summary_lines(book: Book, period: Period, totals: list[Total]) -> list[str]:
    lines = []
    for total in totals:
        sums = {"received": total.received, "refunded": total.refunded, "moved to own accounts": total.moved}
        rest = "".join(f"; {name} {money_text(each, total.currency)}" for name, each in sums.items() if each)
        lines.append(f"Spent {_in_purse(total)}{rest}.")
        if period.every is Every.MONTH and total.largest:
            payees = "; ".join(f"{name} {money_text(each, total.currency)}" for name, each in total.largest)
            lines.append(f"Most went to: {payees}.")
    if lines and (partial := not_covered(book, period)):
        lines.append(f"The statements cover only part of it for: {', '.join(partial)}.")
    return lines


def cash_due_lines(book: Book, totalling: Totalling) -> list[str]:
    due, end = book.cash_due, book.today + AHEAD
    sums = " and ".join(_in_purse(total) for total in totalling(due, book.today, end))
    return [f"Expected by {day_text(end)}: about {sums}, in {counted(len(due), 'recurring charge')}."] * bool(
        due
    )


def _in_purse(total: Total) -> str:
    return money_text(total.spent, total.currency) + ("" if total.currency else f" from {total.purse}")
