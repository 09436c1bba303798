"""What `cos money` prints. It sums without pandas, so that it answers at once."""

from collections.abc import Iterator
from itertools import islice

from export.text_table import text_table
from rules.cadence import Every
from rules.day_wording import day_text
from rules.finance.book import AHEAD, Book
from rules.finance.records import money_text
from rules.finance.recurring import Series
from rules.finance.summaries import Period, cash_due_lines, not_covered, periods, summary_lines
from rules.finance.totals import Total, recounted
from rules.plain_text import counted

_NOTHING = "No statement has been read yet. Run: cos source add statements NAME PATH, and then: cos run"


def money_json(book: Book, weeks: int, months: int) -> dict[str, object]:
    due = book.cash_due
    return {
        "day": book.today,
        "accounts": [
            {"name": each.name, "first": each.first, "last": each.last, "lines": len(each.entries)}
            for each in book.accounts
        ],
        "weeks": [_period_json(book, each) for each in islice(periods(book, Every.WEEK), weeks)],
        "months": [_period_json(book, each) for each in islice(periods(book, Every.MONTH), months)],
        "recurring": [
            {
                "payee": each.last.about.name,
                "every": each.rhythm.name,
                "amount": each.expected_amount,
                "currency": each.last.currency,
                "fixed": each.is_fixed,
                "last": each.last.day,
                "next": each.next_day,
                "account": each.last.account.name,
            }
            for each in _recurring(book)
        ],
        "cash_due": {
            "through": book.today + AHEAD,
            "totals": [
                _purse_json(each) | {"amount": each.spent}
                for each in recounted(due, book.today, book.today + AHEAD)
            ],
            "charges": [
                {"date": each.day, "payee": each.about.name, "amount": each.size, "currency": each.currency}
                for each in due
            ],
        },
    }


def money_lines(book: Book, weeks: int, months: int) -> Iterator[str]:
    if not book.accounts:
        yield _NOTHING
        return
    for each in book.accounts:
        span = f"{day_text(each.first)} to {day_text(each.last)}"
        yield f"{each.name}: {counted(len(each.entries), 'line')}, {span}"
    for period in (*islice(periods(book, Every.WEEK), weeks), *islice(periods(book, Every.MONTH), months)):
        lines = summary_lines(book, period, recounted(book.entries, period.first, period.last))
        yield from _section(f"In {period.name}", lines or ["The statements hold no line."])
    charges = [
        (
            each.last.about.name,
            ("" if each.is_fixed else "about ") + money_text(each.expected_amount, each.last.currency),
            each.rhythm.name,
            day_text(each.last.day),
        )
        for each in _recurring(book)
    ]
    table = text_table(("Payee", "Amount", "Paid", "Last"), charges).splitlines()
    yield from _section("Recurring charges", table if charges else ["None was found."])
    if due := [
        (day_text(each.day), each.about.name, money_text(each.size, each.currency)) for each in book.cash_due
    ]:
        table = text_table(("Day", "Payee", "Amount"), due).splitlines()
        yield from _section("Cash due", [*table, *cash_due_lines(book, recounted)])


def _section(heading: str, lines: list[str]) -> list[str]:
    return ["", heading, *(f"  {line}" for line in lines)]


def _recurring(book: Book) -> list[Series]:
    return sorted(book.recurring_charges, key=lambda each: each.next_day)


def _period_json(book: Book, period: Period) -> dict[str, object]:
    totals = [
        _purse_json(each)
        | {"spent": each.spent, "received": each.received, "refunded": each.refunded, "moved": each.moved}
        | {"largest": [{"payee": payee, "amount": amount} for payee, amount in each.largest]}
        for each in recounted(book.entries, period.first, period.last)
    ]
    return {
        "first": period.first,
        "last": period.last,
        "totals": totals,
        "partial": not_covered(book, period),
    }


def _purse_json(total: Total) -> dict[str, object]:
    return {"currency": total.currency, "account": None if total.currency else total.purse}
