"""SWIFT MT940 and MT942, with or without the envelope. Only what all dialects share is required."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from resources.statements.balances import Totals
from resources.statements.days import real_day
from resources.statements.descriptions import joined
from resources.statements.figures import exact
from resources.statements.refusal import MEND_LINE, refusal
from rules.finance.statement import Balance, Statement, Transaction

_TAG = re.compile(r"\s*(?:\{.*\{4:)?:(13D?|2[0158][A-Z]?|34F?|6[0-5][A-Z]?|86[A-Z]?|90[CD]|NS):(.*)", re.I)
_REST_OF_TIME = re.compile(r":[0-5]\d:[0-5]\d(?![\w/-])")
_END = re.compile(r"-(?:\}.*|XXX)?\s*|\{1:.*")
_GROUPED = r"[0-9]{1,3}(?:(?:[.' ][0-9]{3}){1,5},|(?:[,' ][0-9]{3}){1,5}\.)[0-9]{0,4}"
_AMOUNT = rf"({_GROUPED}|[0-9]{{1,18}}(?:[,.][0-9]{{0,4}})?)(?![0-9,.]|\n[0-9]*,[0-9]*[NFS])"
_LINE = re.compile(
    r"(?:20(?=\d{6}[A-Z]))?"  # the century, which a few banks add
    rf"(\d{{6}})(\d{{4}}|\d{{6}})?\s*([RE]?[CD])(?:[A-Z]|[A-Z]{{3}})? *{_AMOUNT}(.*)",
    re.I | re.S,
)
_BALANCE = re.compile(rf"([CD]) ?(\d{{6}}) ?([A-Z]{{3}})? ?{_AMOUNT}", re.I)
_MONEY_OUT = ("D", "ED", "RC")  # the last is a credit reversed
_SLASH_CODES = re.compile(
    r"/(TRTP|IBAN|BIC|NAME|REMI|EREF|MARF|CSID|BENM|ORDP|ISDT|ADDR|CNTP|PURP|RTRN|PREF|ULT[CDB]|ID|SVCL)(?=/)"
)


@dataclass
class _Field:
    line: int
    tag: str
    lines: list[str]


@dataclass
class _Page:
    account: str = ""
    currency: str | None = None
    opening: Balance | None = None
    closing: Balance | None = None
    entries: list[tuple[_Field, list[str]]] = field(default_factory=list)  # each with its narrative
    counted: list[int] = field(default_factory=list)  # the debits and the credits, by an MT942's own count


def read_mt940(text: str) -> Statement:
    transactions: list[Transaction] = []
    closing, remarks = [], list[str]()
    totals = Totals(remarks)
    for page in _pages(text):
        entries = [_transaction(entry, told, page) for entry, told in page.entries]
        transactions += entries
        totals.note_a_repeat(entries)
        if page.closing:
            closing.append(page.closing)
            opening = page.opening.amount if page.opening else None
            totals.check(opening, (each.amount for each in entries), page.closing.amount)
        elif len(page.counted) == 2 and sum(page.counted) != len(entries):
            remarks.append(
                "A report counts more or fewer transactions than it holds, so some may be missing."
            )
        elif page.opening:
            remarks.append("A statement has no closing balance, so the file may be cut short.")
    if not transactions and not closing:
        raise refusal("The MT940 file holds neither a transaction nor a closing balance")
    return Statement(
        format="mt940",
        transactions=tuple(transactions),
        closing=tuple(closing),
        balances_agree=totals.agree,
        remarks=tuple(dict.fromkeys(remarks)),
    )


def _fields(text: str) -> list[_Field]:
    fields = [_Field(0, "", [])]
    if not re.search(r"\S\n", text):  # every line was padded
        text = "\n".join(line.rstrip() for line in text.split("\n"))
    # Older German software ends its lines with "@@".
    for number, line in enumerate(re.split("\n|@@", re.sub("[\x01\x03]", "", text)), 1):
        found = _TAG.match(line)
        # A narrative may be cut in the middle of a time of day, as in "12" and ":20:33".
        cut = (
            fields[-1].tag == "86"
            and re.search(r"\b\d\d$", fields[-1].lines[-1])
            and _REST_OF_TIME.match(line)
        )
        if found and not cut:
            fields.append(_Field(number, found[1].upper(), [found[2]]))
        elif re.search(r":61:\d{6,12}R?[CD]", line):
            raise refusal(f"The transaction on line {number} doesn't start its line", MEND_LINE)
        elif _END.fullmatch(line):
            fields.append(_Field(number, "", []))
        elif line.strip():
            fields[-1].lines.append(line)
    return fields


def _pages(text: str) -> Iterator[_Page]:
    page = _Page()
    for each in _fields(text):
        kind, value = each.tag[:2], "".join(each.lines[:1]).strip()
        if (kind in ("20", "25", "60") and (page.entries or page.closing)) or (kind == "61" and page.closing):
            yield page
            page = _Page(page.account, page.currency)
        if kind == "25":
            page.account, page.currency = value, None
        elif kind == "34":
            page.currency = value[:3]
        elif kind == "60":
            page.opening = _balance(value, page)
        elif kind == "62":
            page.closing = _balance(value, page)
        elif kind == "61":
            page.entries.append((each, []))
        elif kind == "90":
            page.counted += map(int, re.findall(r"^\d{1,5}", value))
        elif kind in ("86", "NS") and page.entries and not (page.closing or page.counted):
            page.entries[-1][1].extend(each.lines)
    yield page


def _balance(text: str, page: _Page) -> Balance | None:
    found = _BALANCE.match(text)
    if not found:
        return None
    page.currency = found[3] or page.currency
    day, amount = _day(found[2]), _amount(found[4], found[1])
    return Balance(account=page.account, date=day, amount=amount, currency=page.currency) if day else None


def _transaction(entry: _Field, told: list[str], page: _Page) -> Transaction:
    found = _LINE.match("\n".join(entry.lines).strip())
    valued = _day(found[1]) if found else None
    if not found or not valued:
        raise refusal(f"The transaction on line {entry.line} has no real date or amount", MEND_LINE)
    references, _, more = found[5].partition("\n")
    return Transaction(
        date=_booked(valued, (found[2] or "")[-4:]),
        amount=_amount(found[4], found[3]),
        description=_narrative(told) or joined([more or references[4:].replace("NONREF", "").strip("/")]),
        currency=page.currency,
        account=page.account,
    )


def _amount(digits: str, mark: str) -> Decimal:
    """The last mark is the one for decimals."""
    plain = re.sub(r"[.,' ](?=.*[.,])", "", digits).replace(",", ".")
    return exact(Decimal(plain) * (-1 if mark.upper() in _MONEY_OUT else 1))


def _day(digits: str) -> date | None:
    """Banks that count every month as 30 days value interest on 30 February."""
    year, month, day = digits[:2], digits[2:4], digits[4:]
    tried = (day, "29", "28") if month == "02" and day in ("29", "30") else (day,)
    return next(filter(None, (real_day(year, month, each) for each in tried)), None)


def _booked(valued: date, digits: str) -> date:
    """The day of booking has no year, and may lie across New Year from the value date."""
    years = (str(valued.year + step) for step in (0, -1, 1) if digits)
    days = filter(None, (real_day(year, digits[:2], digits[2:]) for year in years))
    return min(days, key=lambda day: abs(day - valued), default=valued)


def _narrative(lines: list[str]) -> str:
    """The other party, then the purpose, where the bank marks them."""
    whole = "".join(lines)
    if marked := re.match(r"\s*\d{0,4}([?~<^>])\d\d", whole):
        parts = re.findall(rf"[{marked[1]}](\d\d)([^{marked[1]}]*)".replace("[^]", r"\^"), whole)
        name = "".join(text for code, text in parts if code in ("32", "33"))
        purpose = "".join(text for code, text in parts if code[0] in "26")
        kind = "".join(text for code, text in parts if code == "00")
        return joined([name, re.sub(r"[A-Z]{4}\+", " ", purpose.rpartition("SVWZ+")[2]) or kind])
    _, *pieces = _SLASH_CODES.split(whole)
    coded = {code: text.strip("/") for code, text in zip(pieces[::2], pieces[1::2], strict=True)}
    name = coded.get("NAME") or "".join(coded.get("CNTP", "").split("/")[2:3])
    if name or coded.get("REMI"):
        return joined([name, re.sub(r"^(?:USTD|STRD/CUR)/+", "", coded.get("REMI", ""))])
    # A line of the full 65 characters was cut wherever it ran out.
    return joined(["".join(line if len(line) == 65 else f"{line} " for line in lines)])
