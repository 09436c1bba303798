"""OFX, QFX and QBO. One scanner serves SGML and XML, since banks keep to neither."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from itertools import groupby

from resources.statements.cards import IN_DOUBT, TURNED, Clues
from resources.statements.days import real_day, settle_days
from resources.statements.descriptions import joined
from resources.statements.figures import decimal_mark, figure, value_of
from resources.statements.refusal import MEND_LINE, on_lines, refusal
from resources.statements.words import is_label
from rules.finance.statement import Balance, Statement, Transaction
from rules.plain_text import counted
from rules.records.settings import DateOrder

_TAG = re.compile(r"<(/?)(?:\w+:)?([A-Za-z][\w.]*)(?:\s+[\w:]+=[^<>]*|\s*/?)>")
_STATEMENTS = ("STMTRS", "CCSTMTRS", "INVSTMTRS")
_ENTRIES = ("STMTTRN", "STMTTRNP")
_BLOCKS = (*_STATEMENTS, *_ENTRIES, "LEDGERBAL")
_OUT = ("DEBIT", "FEE", "SRVCHG", "CHECK", "POS", "ATM", "PAYMENT", "CASH", "DIRECTDEBIT", "REPEATPMT")
_PURCHASES = ("POS", "ATM", "DIRECTDEBIT")
_IN = frozenset({"CREDIT", "DEP", "DIRECTDEP"})


@dataclass
class _Block:
    tag: str
    line: int
    statement: dict[str, str]  # the values of the statement that holds it
    values: dict[str, str] = field(default_factory=dict)


def read_ofx(text: str, order: DateOrder | None, purchases_positive: bool | None = None) -> Statement:
    upper, remarks = text.upper(), list[str]()
    blocks = list(_blocks(text))
    if not blocks:
        raise refusal("The OFX file holds no statement, which is how a bank answers a failed download")
    if upper.rfind("</OF") < upper.rfind("<TRNAMT>") > upper.rfind("BANKTRANLIST>"):
        raise refusal("The OFX file is cut short")
    entries = _standing([each for each in blocks if each.tag in _ENTRIES and each.values], remarks)
    if trades := upper.count("<INVTRAN>"):
        if not entries:
            raise refusal("The OFX file holds only investment trades", "Export the cash account instead.")
        remarks.append(f"Left out: {counted(trades, 'investment trade')}.")
    days = settle_days([(each.line, _date_text(each)) for each in entries], (), order, remarks)
    mark = (
        decimal_mark(f for each in entries if (f := figure(each.values.get("TRNAMT", ""))) and f.point) or "."
    )
    amounts: list[Decimal] = []
    for _, each_account in groupby(entries, lambda each: id(each.statement)):
        amounts += _directed(list(each_account), mark, purchases_positive, remarks)
    transactions = tuple(map(_transaction, entries, days, amounts))
    closing = (_balance(each, mark) for each in blocks if each.tag == "LEDGERBAL")
    return Statement(
        format="ofx",
        transactions=transactions,
        closing=tuple(filter(None, closing)),
        remarks=tuple(dict.fromkeys(remarks)),
    )


def _tags(text: str) -> Iterator[tuple[int, bool, str, str]]:
    """The line, whether it is a closing tag, the name, and the text that follows."""
    text = re.sub(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", lambda found: html.escape(found[1]), text, flags=re.S)
    text = re.sub(r"<!--.*?(?:-->|\Z)", lambda found: "\n" * found[0].count("\n"), text, flags=re.S)
    before, *pieces = _TAG.split(text)
    line = 1 + before.count("\n")
    for slash, name, value in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        # Only whole references: "B&COPY SHOP" is a name.
        plain = re.sub(r"&#?\w{1,8};", lambda found: html.unescape(found[0]), value)
        yield line, bool(slash), name.upper(), plain.strip()
        line += value.count("\n")


def _blocks(text: str) -> Iterator[_Block]:
    statement: dict[str, str] = {}
    values = statement
    for line, closes, name, value in _tags(text):
        if name in _STATEMENTS and not closes:
            statement = values = {"": name}
            yield _Block(name, line, statement)
        elif name in _BLOCKS and not closes:
            values = {}
            yield _Block(name, line, statement, values)
        elif name in _BLOCKS or name == "BANKTRANLIST":
            values = statement
        elif name == "TRNAMT" and not closes and (values is statement or name in values):
            raise refusal(f"The amount on line {line} belongs to no transaction of its own", MEND_LINE)
        elif value and not closes:
            values.setdefault(name, value)
        elif name == "ORIGCURRENCY":
            values.pop("CURSYM", None)  # under that tag the amount is converted already


def _standing(entries: list[_Block], remarks: list[str]) -> list[_Block]:
    """Without the balances that some banks list as transactions, and the lines that a later one corrects."""
    corrected = {(id(each.statement), each.values.get("CORRECTFITID")) for each in entries}
    ids = {(id(each.statement), each.values.get("FITID")) for each in entries}
    kept, balances, withdrawn = [], [], []
    for entry in entries:
        own, corrects = ((id(entry.statement), entry.values.get(name)) for name in ("FITID", "CORRECTFITID"))
        deletes = (
            entry.values.get("CORRECTACTION", "").upper() == "DELETE" and corrects != own and corrects in ids
        )
        if is_label(_told(entry), "opening", "closing", "interim"):
            balances.append(entry.line)
        elif deletes or (own[1] and own in corrected and not corrects[1]):
            withdrawn.append(entry.line)
        else:
            kept.append(entry)
    for why, lines in (("a balance", balances), ("corrected by the bank", withdrawn)):
        remarks += [f"Left out as {why}: {on_lines(lines)}."] if lines else []
    return kept


def _told(entry: _Block) -> str:
    return joined(entry.values.get(name, "") for name in ("NAME", "EXTDNAME", "MEMO"))


def _date_text(entry: _Block) -> str:
    written = (entry.values.get(name, "") for name in ("DTPOSTED", "DTUSER", "DTTRAN", "DTAVAIL"))
    text = next((each for each in written if each.strip("0")), "")
    return text[:8] if text[:8].isdecimal() else text


def _amount(entry: _Block, mark: str) -> Decimal:
    if not (found := figure(entry.values.get("TRNAMT", ""))):
        raise refusal(f"The transaction on line {entry.line} has no amount that can be read", MEND_LINE)
    return value_of(found, mark, entry.line)


def _directed(
    entries: list[_Block], mark: str, purchases_positive: bool | None, remarks: list[str]
) -> list[Decimal]:
    """One account's amounts. The sign rules, unless the bank plainly left it off its debits."""
    amounts = [_amount(each, mark) for each in entries]
    typed = [(each.values.get("TRNTYPE", "").upper(), a) for each, a in zip(entries, amounts, strict=True)]
    of_a_card = entries[0].statement.get("") == "CCSTMTRS"
    # On a card, a payment is money in.
    out = [kind for kind in _OUT if not (of_a_card and kind == "PAYMENT")]
    plus, minus = ({kind for kind, amount in typed if amount * sign > 0} for sign in (1, -1))
    plainly_out = "DEBIT" in plus or (not minus and sum(kind in _PURCHASES for kind, _ in typed) > 1)
    if plainly_out and minus and minus <= _IN | {"PAYMENT", "XFER"} - set(out) and not plus & _IN:
        remarks.append("The debits are positive and the credits negative, so the signs were turned round.")
        return [0 - amount for amount in amounts]
    if plainly_out and minus <= {"CREDIT"}:
        remarks.append("The debits have no minus sign, so each line's type gave its direction.")
        return [0 - amount if kind in out else abs(amount) for kind, amount in typed]
    if not of_a_card or purchases_positive is False:
        return amounts
    # Some issuers write purchases positive, and derive each type from its sign.
    told = [*map(_told, entries)]
    if not Clues(amounts, told, told).is_card():
        return amounts
    if not purchases_positive and not Clues(amounts, told, told, plus_written=True).is_card():
        remarks.append(IN_DOUBT)
        return amounts
    remarks += [TURNED] * (not purchases_positive)
    return [0 - amount for amount in amounts]


def _transaction(entry: _Block, day: date, amount: Decimal) -> Transaction:
    values = entry.values
    return Transaction(
        date=day,
        amount=amount,
        description=_told(entry) or joined(values.get(name, "") for name in ("TRNTYPE", "CHECKNUM")),
        currency=values.get("CURSYM") or entry.statement.get("CURDEF"),
        account=entry.statement.get("ACCTID", ""),
        bank_id=values.get("FITID", ""),
        pending=entry.tag == "STMTTRNP",
    )


def _balance(block: _Block, mark: str) -> Balance | None:
    found = figure(block.values.get("BALAMT", ""))
    stamp = re.match(r"(\d{4})(\d\d)(\d\d)", block.values.get("DTASOF", ""))
    if not found or not stamp or not (day := real_day(*stamp.groups())):
        return None
    return Balance(
        account=block.statement.get("ACCTID", ""),
        date=day,
        amount=value_of(found, mark, block.line),
        currency=block.statement.get("CURDEF"),
    )
