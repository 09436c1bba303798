"""ISO 20022 statements, reports and notifications (CAMT.053, 052 and 054), of any version."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from xml.etree.ElementTree import Element

from resources.statements.balances import Totals
from resources.statements.days import real_day
from resources.statements.descriptions import joined
from resources.statements.figures import exact
from resources.statements.markup import xml_root
from resources.statements.refusal import refusal
from rules.finance.statement import Balance, Statement, Transaction

_SIGNS = {"CRDT": 1, "DBIT": -1}


def read_camt(text: str) -> Statement:
    transactions: list[Transaction] = []
    closing, remarks = [], list[str]()
    totals = Totals(remarks)
    reports = [each for each in xml_root(text).iter() if each.tag in ("Stmt", "Rpt", "Ntfctn")]
    if not reports:
        raise refusal("The XML holds no statement")
    for report in reports:
        account = _text(report, "Acct/Id/IBAN", "Acct/Id/Othr/Id", "Acct/Id/PrtryAcct/Id", "Acct/Id/BBAN")
        entries = [
            _transaction(entry, report, account, len(transactions) + number, remarks)
            for number, entry in enumerate(report.findall("Ntry"), 1)
        ]
        transactions += entries
        totals.note_a_repeat(entries)
        first, last = _balance(report, account, "OPBD", "PRCD"), _balance(report, account, "CLBD")
        booked = (each.amount for each in entries if not each.pending)
        totals.check(first.amount if first else None, booked, last.amount if last else None)
        closing += [last] if last else []
    return Statement(
        format="camt",
        transactions=tuple(transactions),
        closing=tuple(closing),
        balances_agree=totals.agree,
        remarks=tuple(dict.fromkeys(remarks)),
    )


def _transaction(
    entry: Element, report: Element, account: str, number: int, remarks: list[str]
) -> Transaction:
    """A batch stays one transaction, as it was booked. A reversal's indicator is already its own."""
    amount = _amount(entry)
    pending = _text(entry, "Sts/Cd", "Sts/Prtry", "Sts").upper() in ("PDNG", "PENDING", "INFO", "FUTR")
    written = _text(entry, "BookgDt/*", "BookgDt", "ValDt/*", "ValDt", ".//RltdDts/AccptncDtTm")
    if not written:
        written = _text(report, "FrToDt/ToDtTm", "CreDtTm")
        remarks += ["An entry with no date was given the statement's."] * (not pending)
    day = _day(written)
    if amount is None or day is None:
        raise refusal(f"Entry {number} has no {'amount with a direction' if day else 'real date'}")
    if amount > 0 and _text(entry, "Amt").startswith("-"):
        remarks.append("An entry is marked as a credit and has a minus sign. It was read as money in.")
    reference = _text(entry, "AcctSvcrRef")
    return Transaction(
        date=day,
        amount=amount,
        description=joined(_told(entry, "Cdtr" if amount < 0 else "Dbtr")),
        currency=_currency(entry) or _text(report, "Acct/Ccy") or None,
        account=account,
        bank_id="" if reference in ("NONREF", "NOTPROVIDED") else reference,
        pending=pending,
    )


def _told(entry: Element, party: str) -> Iterator[str]:
    for details in entry.iter("TxDtls"):
        yield _text(details, f"RltdPties/{party}/Nm", f"RltdPties/{party}/Pty/Nm")
        for path in ("RmtInf/Ustrd", "RmtInf/Strd/CdtrRefInf/Ref", "RmtInf/Strd/AddtlRmtInf", "AddtlTxInf"):
            yield from (each.text or "" for each in details.findall(path))
    yield _text(entry, "AddtlNtryInf")


def _balance(report: Element, account: str, *codes: str) -> Balance | None:
    for each in report.findall("Bal"):
        amount, day = _amount(each), _day(_text(each, "Dt/*"))
        if _text(each, "Tp/CdOrPrtry/Cd", "Tp/Cd") in codes and amount is not None and day:
            return Balance(account=account, date=day, amount=amount, currency=_currency(each))
    return None


def _amount(holder: Element) -> Decimal | None:
    written, sign = (
        re.sub(r",(?=\d\d?$)", ".", _text(holder, "Amt")),
        _SIGNS.get(_text(holder, "CdtDbtInd").upper()),
    )
    if sign is None or not re.fullmatch(r"[-+]?(?:[0-9]{1,18}(?:\.[0-9]{0,8})?|\.[0-9]{1,8})", written):
        return None
    return exact(abs(Decimal(written)) * sign)


def _currency(holder: Element) -> str | None:
    return next((each.get("Ccy") for each in holder.findall("Amt")), None)


def _day(text: str) -> date | None:
    found = re.match(r"(\d{4})-?(\d\d)-?(\d\d)", text)
    return real_day(*found.groups()) if found else None


def _text(element: Element, *paths: str) -> str:
    return next(filter(None, (element.findtext(path, "").strip() for path in paths)), "")
