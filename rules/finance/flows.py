"""What each line is: spending, income, money that came back, or money that only changed pockets."""

import re
from bisect import bisect_left, insort_left
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from operator import attrgetter

from rules.finance.accounts import may_be_one_currency
from rules.finance.entries import Account, Entry, Flow

_IN_TRANSIT = 4  # days
_RETURNED_WITHIN = 14
_REFUNDED_WITHIN = 60
_SIZE = attrgetter("size")
_LAST_FOUR = re.compile(r"(?:[•*.]{2}|x|ending(?: in)? )([0-9]{4})(?![0-9])", re.I)
_OF_A_CARD = frozenset({"card", "card_repayment", "repayment_received"})
_OF_A_TRANSFER = frozenset({"transfer", "own_transfer"})


def classify(entries: Sequence[Entry], accounts: Sequence[Account]) -> None:
    """Sets each entry's flow. `entries` are in order of their days."""
    own = {account.label[-4:] for account in accounts if account.label.startswith("••")}
    for entry in entries:
        entry.flow = _by_wording(entry, own)
    _pair_transfers(entries)
    _follow_habits(entries)
    _pair_undoings(entries)


def _by_wording(entry: Entry, own: set[str]) -> Flow:
    says, incoming = entry.about.says, entry.amount > 0
    if incoming and says & {"returned", "refund"}:
        return Flow.REFUND if "refund" in says else Flow.RETURNED
    if ("repayment_received" if incoming else "card_repayment") in says:
        return Flow.REPAYMENT
    if "own_transfer" in says and not _names_a_purchase(entry):
        return Flow.TRANSFER
    if "transfer" in says and own & (set(_LAST_FOUR.findall(entry.text)) - {entry.account.label[-4:]}):
        return Flow.TRANSFER
    return Flow.RECEIVED if incoming else Flow.SPENT


def _names_a_purchase(entry: Entry) -> bool:
    """In "Rent paid from checking" the account is where the money came from, and not where it went."""
    text = f" {entry.text.lower()} "
    return entry.amount < 0 and " from " in text and " to " not in text and "transfer" not in entry.about.says


def _pair_transfers(entries: Sequence[Entry]) -> None:
    """One sum that leaves one account and reaches another. Chance does that too, so the words must agree."""
    leaving: defaultdict[tuple[Decimal, int], list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.amount < 0:
            leaving[-entry.amount, entry.day.toordinal()].append(entry)
    shifts = sorted(range(-_IN_TRANSIT, _IN_TRANSIT + 1), key=abs)
    for arrival in entries:
        if (
            arrival.amount < 0
            or arrival.flow in (Flow.REFUND, Flow.RETURNED)
            or "wages" in arrival.about.says
        ):
            continue
        day = arrival.day.toordinal()
        near = (each for shift in shifts for each in leaving.get((arrival.amount, day + shift), ()))
        fitting = [each for each in near if _is_one_transfer(each, arrival)]
        if departure := min(fitting, key=lambda each: each.flow is Flow.SPENT, default=None):
            leaving[arrival.amount, departure.day.toordinal()].remove(departure)
            to_card = (departure.about.says | arrival.about.says) & _OF_A_CARD
            departure.flow = arrival.flow = Flow.REPAYMENT if to_card else Flow.TRANSFER


def _is_one_transfer(departure: Entry, arrival: Entry) -> bool:
    if departure.account is arrival.account or not may_be_one_currency(departure, arrival):
        return False
    if Flow.REPAYMENT in (departure.flow, arrival.flow):
        return True
    sides = departure, arrival
    worded = [bool(side.about.says & (_OF_A_TRANSFER | _OF_A_CARD)) or not side.about.payee for side in sides]
    shared = bool(departure.about.words & arrival.about.words)
    # A shop's price is often a friend's round sum as well, but seldom a large one.
    return all(worded) or (any(worded) and (shared or arrival.amount >= arrival.worth(200)))


def _follow_habits(entries: Sequence[Entry]) -> None:
    """Words that have mostly meant a transfer still do when the other account's statement is not in yet."""
    alike: defaultdict[tuple[Account, frozenset[str], frozenset[str], bool], list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.about.words:
            alike[entry.account, entry.about.words, entry.about.says, entry.amount > 0].append(entry)
    for lines in alike.values():
        moved = [entry.flow for entry in lines if entry.flow in (Flow.TRANSFER, Flow.REPAYMENT)]
        if len(moved) >= 2 and 3 * len(moved) >= 2 * len(lines):
            for entry in lines:
                entry.flow = moved[-1]


def _pair_undoings(entries: Sequence[Entry]) -> None:
    """Finds the charge behind each return and refund. A card's refunds often bear only the shop's name."""
    by_sum: defaultdict[tuple[Account, Decimal], list[Entry]] = defaultdict(list)
    by_payee: defaultdict[tuple[Account, str], list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda each: (each.day, each.amount > 0)):
        if entry.amount < 0:
            by_sum[entry.account, entry.size].append(entry)
            insort_left(by_payee[entry.account, entry.about.payee], entry, key=_SIZE)
        elif entry.flow is Flow.RETURNED:
            charges = _recent(by_sum[entry.account, entry.size], entry, _RETURNED_WITHIN)
            if charge := max(
                charges, key=lambda each: len(each.about.words & entry.about.words), default=None
            ):
                entry.undoes, charge.undone, charge.flow = charge, True, Flow.RETURNED
        elif entry.flow is Flow.REFUND or _may_be_a_refund(entry):
            charges = _least_covering(by_payee[entry.account, entry.about.payee], entry)
            if entry.flow is Flow.REFUND:
                of_its_sum = _recent(by_sum[entry.account, entry.size], entry, _REFUNDED_WITHIN)
                charges += [each for each in of_its_sum if each.about.words & entry.about.words]
            larger = (each for each in charges if each.size >= entry.size and each.flow is Flow.SPENT)
            if charge := min(larger, key=lambda each: each.size, default=None):
                entry.undoes, entry.flow, charge.undone = charge, Flow.REFUND, charge.size == entry.size


def _may_be_a_refund(entry: Entry) -> bool:
    about = entry.about
    return entry.flow is Flow.RECEIVED and bool(about.payee) and not about.says & {"transfer", "wages"}


def _least_covering(by_size: list[Entry], refund: Entry) -> list[Entry]:
    """The one charge, if any. Those that no later refund can undo are dropped, to be passed only once."""
    at = bisect_left(by_size, refund.size, key=_SIZE)
    while at < len(by_size):
        charge = by_size[at]
        if (
            charge.undone
            or charge.flow is not Flow.SPENT
            or (refund.day - charge.day).days > _REFUNDED_WITHIN
        ):
            del by_size[at]
        elif may_be_one_currency(charge, refund):
            return [charge]
        else:
            at += 1
    return []


def _recent(charges: list[Entry], undoing: Entry, days: int) -> list[Entry]:
    """Newest first."""
    recent = []
    for charge in reversed(charges):
        if (undoing.day - charge.day).days > days:
            break
        if not charge.undone and may_be_one_currency(charge, undoing):
            recent.append(charge)
    return recent
