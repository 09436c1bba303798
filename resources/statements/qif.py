"""Quicken's interchange format. A split is one transaction, and lists of categories are skipped."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from resources.statements.cards import IN_DOUBT, TURNED, Clues, as_told
from resources.statements.days import readings, settle_days
from resources.statements.descriptions import joined
from resources.statements.figures import decimal_mark, figure, value_of
from resources.statements.refusal import MEND_LINE, refusal
from resources.statements.words import is_label
from rules.finance.statement import Statement, Transaction
from rules.plain_text import counted
from rules.records.settings import DateOrder

_LISTS = ("cat", "class", "memorized", "prices", "security", "tag", "budget", "invitem", "template", "payee")


@dataclass
class _Entry:
    line: int
    section: str
    values: dict[str, str] = field(default_factory=dict)
    account: str = ""


def read_qif(text: str, order: DateOrder | None, purchases_positive: bool | None = None) -> Statement:
    entries, remarks = [], list[str]()
    account, trades = "", 0
    for entry in _entries(text):
        # Some programs go from the account straight to its transactions.
        if entry.section == "account" and not figure(entry.values.get("T", "")):
            account = entry.values.get("N", "")
        elif entry.section in ("invst", "port"):
            trades += 1
        elif entry.section not in _LISTS and _moves_money(entry):
            entry.account = account
            entries.append(entry)
    if trades:
        remarks.append(f"Left out: {counted(trades, 'investment trade')}.")
    if not entries and (trades or "^" in text):
        raise refusal(
            "The QIF file holds no transaction of a bank or card account", "Export such an account."
        )
    days = settle_days([(each.line, each.values.get("D", "")) for each in entries], (), order, remarks)
    figures = [figure(each.values.get("T") or each.values.get("U", "")) for each in entries]
    mark, transactions = decimal_mark(figures), []
    for entry, day, found in zip(entries, days, figures, strict=True):
        if not found:
            raise refusal(f"The transaction on line {entry.line} has no amount that can be read", MEND_LINE)
        told = joined(entry.values.get(code, "") for code in "PM") or joined([entry.values.get("L", "")])
        amount = value_of(found, mark, entry.line)
        transactions.append(
            Transaction(
                date=day, amount=amount, description=told, currency=found.currency, account=entry.account
            )
        )
    accounts: dict[tuple[str, str], list[int]] = {}
    for at, entry in enumerate(entries):
        accounts.setdefault((entry.account, entry.section), []).append(at)
    for (_, section), own in accounts.items():
        amounts = _directed([transactions[at] for at in own], section, purchases_positive, remarks)
        for at, amount in zip(own, amounts, strict=True):
            transactions[at] = transactions[at].model_copy(update={"amount": amount})
    return Statement(format="qif", transactions=tuple(transactions), remarks=tuple(dict.fromkeys(remarks)))


def _moves_money(entry: _Entry) -> bool:
    """Not a balance, nor the text that some programs put before the first record or after the last."""
    priced = any(re.search(r"\d", entry.values.get(code, "")) for code in "DTU$")
    return priced and not is_label(entry.values.get("P", ""), "opening", "closing")


def _directed(
    read: list[Transaction], section: str, purchases_positive: bool | None, remarks: list[str]
) -> list[Decimal]:
    """The format has purchases negative, but some issuers of cards write them as on their statements."""
    amounts, told = [each.amount for each in read], [each.description for each in read]
    if purchases_positive is not None:
        return as_told(amounts, remarks) if purchases_positive else amounts
    of_a_card = section == "ccard"
    clues = Clues(amounts, told, told, above="card" * of_a_card)
    if of_a_card and clues.is_card():
        remarks.append(TURNED)
        return [0 - amount for amount in amounts]
    remarks += [IN_DOUBT] * (clues.in_doubt() if of_a_card else clues.is_card())
    return amounts


def _entries(text: str) -> Iterator[_Entry]:
    section, entry = "bank", None
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith(("^", "!")):
            yield from [entry] if entry else []
            entry = None
            if line.lower().startswith(("!type", "!account")):
                section = line[1:].rpartition(":")[2].strip().lower()
        elif line:
            entry = entry or _Entry(number, section)
            code = line[0].upper()
            # A memo may run on to a line that happens to start with one of these letters.
            second = code in entry.values and (
                readings(line[1:], headed=True) if code == "D" else figure(line[1:])
            )
            if code in "DT" and second and section not in _LISTS:
                raise refusal(f"Line {number} gives its transaction a second date or amount", MEND_LINE)
            entry.values.setdefault(code, line[1:].strip())
    yield from [entry] if entry else []
