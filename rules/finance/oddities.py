"""What in the book deserves a look. Each rule speaks only of recent days, so old history raises nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from rules.day_wording import day_text
from rules.finance.book import AHEAD, Book
from rules.finance.entries import Account, Entry, Flow
from rules.finance.records import StatementEnvelope, money_text
from rules.finance.recurring import SAME_OCCASION, Series

RECENT = 45  # days: a month's statement, fetched two weeks late
_INVOICE = re.compile(r"\b(?:inv|invoice|rechnung|facture|factura|policy|member)\W{0,3}(\S*[0-9]\S*)", re.I)


class Oddity(NamedTuple):
    rule_id: str
    entry: Entry  # the line that it is about, whose id names it in every survey
    title: str
    remark: str
    amount: Decimal
    happens_on: date | None = None
    shown_by: StatementEnvelope | None = None  # if not by that line


def oddities(book: Book) -> list[Oddity]:
    """At most one for each line."""
    found: dict[Entry, Oddity] = {}
    for rule in (_duplicate_charges, _price_rises, _unusual_bills, _large_payments, _income_changes):
        for oddity in rule(book):
            found.setdefault(oddity.entry, oddity)
    return [*found.values(), *_renewals(book)]


def _duplicate_charges(book: Book) -> Iterator[Oddity]:
    planned = {entry for series in book.series if series.rhythm.months for entry in series.entries}
    alike: defaultdict[tuple[Account, str, str, Decimal], list[Entry]] = defaultdict(list)
    for entry in book.since(400):
        if entry.flow is Flow.SPENT and entry.about.payee and not entry.undone:
            alike[entry.account, entry.purse, entry.about.payee, entry.amount].append(entry)
    for charges in alike.values():
        repeats = [pair for pair in pairwise(charges) if (pair[1].day - pair[0].day).days <= SAME_OCCASION]
        # What was paid twice on an earlier occasion too, as for two children, is meant.
        if not repeats or (repeats[-1][1].day - repeats[0][0].day).days > SAME_OCCASION:
            continue
        first, second = repeats[0]
        times = len(repeats) + 1
        is_one_off = len(charges) == times and _is_paid_once(first, second)
        is_same_bill = _INVOICE.findall(first.text) == _INVOICE.findall(second.text)
        if (first in planned or is_one_off) and is_same_bill and _is_recent(second, book):
            days = " and ".join(dict.fromkeys(day_text(each.day) for each in (first, repeats[-1][1])))
            title = f"{first.about.name}: charged {'twice' if times == 2 else f'{times} times'}"
            remark = f"{_sum(first)} each time, on {days}, from {first.account.name}."
            yield Oddity("duplicate_charge", first, title, remark, first.size, shown_by=second.envelope)


def _is_paid_once(first: Entry, second: Entry) -> bool:
    says = first.about.says
    is_large = first.size >= first.worth(20) or "subscription" in says
    return is_large and "repeatable" not in says and first.about.words == second.about.words


def _price_rises(book: Book) -> Iterator[Oddity]:
    for series in book.recurring_charges:
        earlier = list(series.entries[-13:])
        risen = series.last
        while earlier and earlier[-1].amount == series.last.amount:
            risen = earlier.pop()
        if not (earlier and _is_recent(risen, book) and _had_a_price(series, earlier)):
            continue
        old = earlier[-1]
        is_treat = not series.rhythm.months and risen.size < risen.worth(10)  # Friday's coffee
        if risen.size >= old.size * Decimal("1.01") and not is_treat:
            remark = (
                f"Up from {_sum(old)} to {_sum(risen)} on {day_text(risen.day)}; paid {series.rhythm.name}."
            )
            yield Oddity("price_rise", risen, f"{risen.about.name}: the price went up", remark, risen.size)


def _had_a_price(series: Series, earlier: list[Entry]) -> bool:
    """A bill that has gone up and down again follows use, or a rate of exchange."""
    sums = [entry.size for entry in earlier]
    if series.rhythm.months >= 6:
        return True
    return len(sums) >= 2 and sums[-1] == sums[-2] and sums == sorted(sums)


def _unusual_bills(book: Book) -> Iterator[Oddity]:
    for series in book.recurring_charges:
        *earlier, bill = series.entries[-13:]
        if len(earlier) < 3 or not _is_recent(bill, book):
            continue
        most = max(earlier, key=lambda entry: entry.size)
        # A short history may not have seen a winter.
        factor = Decimal("1.5") if (bill.day - earlier[0].day).days >= 330 else 2
        if bill.size >= max(most.size * factor, most.size + bill.worth(20)):
            remark = (
                f"{_sum(bill)} on {day_text(bill.day)}; the {len(earlier)} before were {_sum(most)} at most."
            )
            yield Oddity(
                "unusual_change", bill, f"{bill.about.name}: much more than usual", remark, bill.size
            )


def _large_payments(book: Book) -> Iterator[Oddity]:
    planned = {entry for series in book.series for entry in series.entries}
    before: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in book.since(365 + RECENT):
        if entry.flow is not Flow.SPENT or entry in planned or entry.undone:
            continue
        earlier = before[entry.purse]
        is_known = len(earlier) >= 20 and (entry.day - earlier[0].day).days >= 60
        if is_known and entry.size >= entry.worth(1000) and _is_recent(entry, book):
            most = max(earlier, key=lambda each: each.size)
            if entry.size >= 3 * most.size:
                title = f"{entry.about.name or entry.account.name}: an unusually large payment"
                remark = (
                    f"{_sum(entry)} on {day_text(entry.day)}; the largest one-off before was {_sum(most)}."
                )
                yield Oddity("unusual_change", entry, title, remark, entry.size)
        earlier.append(entry)


def _income_changes(book: Book) -> Iterator[Oddity]:
    for series in book.series:
        last, due = series.last, series.next_day
        if (
            last.flow is not Flow.RECEIVED
            or series.rhythm.months > 3
            or series.expected_amount < last.worth(50)
        ):
            continue
        usual = min(series.entries[-7:-1], key=lambda entry: entry.size)
        if 0 <= (book.today - due).days <= RECENT and series.is_missed and not _came_otherwise(series, book):
            title = f"{last.about.name}: regular income has not arrived"
            remark = (
                f"It comes {series.rhythm.name} and was expected about {day_text(due)}. "
                f"The last was {_sum(last)} on {day_text(last.day)}."
            )
            yield Oddity(
                "missed_income", last, title, remark, series.expected_amount, shown_by=last.account.newest
            )
        elif _is_recent(last, book) and series.is_fixed and last.size <= usual.size * Decimal("0.75"):
            remark = f"{_sum(last)} on {day_text(last.day)}; it had been at least {_sum(usual)}."
            yield Oddity(
                "unusual_change", last, f"{last.about.name}: less income than usual", remark, last.size
            )


def _came_otherwise(series: Series, book: Book) -> bool:
    """Early, late, into another account, or under a new name."""
    last, usual = series.last, series.expected_amount
    start = last.day + timedelta(days=series.rhythm.days // 3)
    others = {entry for each in book.series if each.entries[0].day < last.day for entry in each.entries}
    return any(
        2 * entry.size >= usual
        if entry.about.payee == last.about.payee
        else 10 * abs(entry.size - usual) <= usual
        for entry in book.entries
        if entry.day > start and entry.flow is Flow.RECEIVED and entry not in others
    )


def _renewals(book: Book) -> Iterator[Oddity]:
    for series in book.recurring_charges:
        last, due = series.last, series.next_day
        if series.rhythm.months >= 6 and book.today <= due <= book.today + AHEAD:
            remark = f"Paid {series.rhythm.name}; the last was {_sum(last)} on {day_text(last.day)}."
            yield Oddity("renewal", last, f"{last.about.name}: likely to renew", remark, last.size, due)


def _is_recent(entry: Entry, book: Book) -> bool:
    return (book.today - entry.day).days <= RECENT


def _sum(entry: Entry) -> str:
    return money_text(entry.amount, entry.currency)
