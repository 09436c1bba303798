"""Remarks on the choices that neither a balance nor a known heading proves.

Whatever a layout holds that could change an amount or a date is either accounted for here or named.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from resources.statements.columns import Column
from resources.statements.days import readings
from resources.statements.figures import currency_in, currency_named, figure
from resources.statements.ledger import Ledger
from resources.statements.money import Money
from resources.statements.refusal import on_lines
from resources.statements.words import is_one_of
from rules.finance.statement import Transaction

_IF_ONE_CURRENCY = "If the account has only one, export it with the amounts in that one."
_FEWEST_DAYS = 3  # in one column, for a single day in another to be that of the statement


def doubts(ledger: Ledger, money: Money) -> Iterator[str]:
    if not money.held and not money.guessed:
        yield from _of_amounts(ledger, money)
    if not money.held:
        yield from _of_unnamed_currencies(ledger, money)
    yield from _of_dates(ledger, money)
    yield from _of_statuses(ledger, money)


def of_currencies(transactions: Iterable[Transaction]) -> Iterator[str]:
    held: defaultdict[str, set[str]] = defaultdict(set)
    for each in transactions:
        if each.currency and not each.pending:
            held[each.account].add(each.currency)
    if mixed := sorted({currency for each in held.values() if len(each) > 1 for currency in each}):
        yield (
            f"One account's lines are in several currencies ({', '.join(mixed)}), and none was converted. "
            f"{_IF_ONE_CURRENCY}"
        )


def _of_unnamed_currencies(ledger: Ledger, money: Money) -> Iterator[str]:
    """Where at most one of them is known: euros beside "$", a code that we lack, or a blank."""
    currencies = {each for column in money.columns for each in ledger.currencies(column)}
    if len(currencies - {None}) > 1:
        return
    units = {each.currency or each.unit for c in money.columns for each in c.figures if each.unit}
    headed = (
        c for c in ledger.layout.of_kind("text") if is_one_of(c.heading, "currency") and not c.is_foreign
    )
    unknown = any(len(set(c.cells)) > 1 and c.share(currency_named) < 1 for c in headed)
    if len(units) > 1 or unknown or (len(currencies) > 1 and not units):
        yield f"The lines seem to be in several currencies, and none was converted. {_IF_ONE_CURRENCY}"


def _of_amounts(ledger: Ledger, money: Money) -> Iterator[str]:
    own = money.columns[0]
    for other in ledger.layout.of_kind("amount", "debit", "credit", "figure", "fee", "text"):
        if other in money.columns:
            continue
        if other.says("fee") and not own.says("net") and any(map(_is_unread_sum, other.cells)):
            yield f"Column {other.at + 1} has fees that are not plain amounts, and they were not added."
        elif _is_rival(ledger, money, other) and not _outranks(ledger, own, other):
            yield (
                f"Column {own.at + 1} was read as the amount, and no balance bears it out. "
                f"Column {other.at + 1} holds other sums, which were left out. "
                "If they are the amounts or their fees, export as OFX or CAMT."
            )
            return


def _is_unread_sum(cell: str) -> bool:
    return bool(re.search(r"\b[1-9]|[.,]0*[1-9]", cell)) and not figure(cell)


def _is_rival(ledger: Ledger, money: Money, column: Column) -> bool:
    """Whether it may be money, and on some line is not what the amount is."""
    if column.kind in ("text", "fee") or column.says("not_money"):
        return False
    if column.kind == "figure" and not _looks_like(column, money.columns):
        return False
    taken = zip(*map(ledger.sizes, money.columns), strict=True)
    return any(size and size not in own for size, own in zip(ledger.sizes(column), taken, strict=True))


def _looks_like(column: Column, amounts: tuple[Column, ...]) -> bool:
    """Whole numbers are codes, unless the amounts are whole too and some of them are the same."""
    known = [each for own in amounts for each in own.figures]
    if any(each.point != "" or each.unit for each in column.figures):
        return True
    shared = {each.digits for each in known} & {each.digits for each in column.figures}
    return bool(shared - {"0"}) and not any(each.point for each in known)


def _outranks(ledger: Ledger, own: Column, other: Column) -> bool:
    """Whether the headings, or the currencies that go with the two, show which is the account's."""
    ours, theirs = set(ledger.currencies(own)), set(ledger.currencies(other))
    in_one = len(ours) == 1 and None not in ours
    if own.is_foreign:
        return False
    after = ledger.layout.columns[other.at + 1 : other.at + 2]
    if other.is_foreign or any(each.is_foreign and each.share(currency_named) == 1 for each in after):
        return in_one or not other.says("either_currency")
    if own.says("net"):  # with no fees it may be net of tax, which the bank took all the same
        return any(each.says("fee") for each in ledger.layout.columns)
    if other.says("settled", "net"):
        return False
    abroad = len(theirs - {None}) > 1 or (not currency_in(other.heading) and bool(theirs - ours - {None}))
    return own.says("settled") or (in_one and abroad)


def _of_dates(ledger: Ledger, money: Money) -> Iterator[str]:
    own, *others = ledger.layout.dates
    for other in others:
        days = [readings(cell, headed=True).values() for cell in ledger.cells(other)]
        if all(not theirs or day in theirs for day, theirs in zip(ledger.days, days, strict=True)):
            continue
        flat = len(set(ledger.days)) == 1 and len(set(map(tuple, filter(None, days)))) >= _FEWEST_DAYS
        named = own.says("booking_date", "transaction_date") or is_one_of(own.heading, "plain_date")
        proved = money.held or named or other.says("value_date", "other_date")
        if flat or not proved or (own.says("other_date") and not named):
            yield (
                f"Column {own.at + 1} was read as the date, though column {other.at + 1} differs. "
                "If that is wrong, delete the column that was read."
            )
            return


def _of_statuses(ledger: Ledger, money: Money) -> Iterator[str]:
    """A balance that moves with such lines shows them booked. It can't show that of the oldest."""
    balances = ledger.cells(money.balance if money.held else None)
    lines = [(line, bool(figure(cell))) for line, cell in zip(ledger.lines, balances, strict=True)]
    checked = Counter(line.status for line, has_balance in lines if has_balance)
    if unproved := [line.row.line for line, _ in lines if line.status and checked[line.status] < 2]:
        yield f"Counted as booked, though the status doesn't say so: {on_lines(unproved)}."
