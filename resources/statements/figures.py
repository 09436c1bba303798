"""Amounts as banks write them. What "1.234" means is settled by the figures around it."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from resources.statements.refusal import refusal
from resources.statements.words import has

_WHOLE_UNITS = "JPY KRW CLP ISK HUF IDR VND COP PYG XAF XOF UGX"
_THREE_DECIMALS = "KWD BHD OMR JOD TND LYD IQD"
_OTHERS = """
    AED AMD ARS AUD AZN BAM BDT BGN BOB BRL BWP BYN CAD CHF CNY CRC CZK DEM DKK DOP DZD EGP ETB EUR FJD
    GBP GEL GHS GTQ HKD HRK ILS INR JMD KES KZT LKR MAD MDL MKD MUR MXN MYR NAD NGN NOK NPR NZD PEN PHP
    PKR PLN QAR RON RSD RUB SAR SEK SGD THB TRY TTD TWD TZS UAH USD UYU UZS ZAR ZMW
"""
_CODES = frozenset(f"{_WHOLE_UNITS} {_THREE_DECIMALS} {_OTHERS}".split())
# None marks a sign that several currencies share.
_SIGNS = {
    "€": "EUR", "EURO": "EUR", "EUROS": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "원": "KRW", "₪": "ILS",
    "₺": "TRY", "TL": "TRY", "₽": "RUB", "РУБ": "RUB", "RUR": "RUB", "₴": "UAH", "ГРН": "UAH", "₦": "NGN",
    "₱": "PHP", "₫": "VND", "Đ": "VND", "฿": "THB", "円": "JPY", "元": "CNY", "RMB": "CNY", "R$": "BRL",
    "US$": "USD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "C$": "CAD", "CA$": "CAD", "S$": "SGD",
    "NT$": "TWD", "MX$": "MXN", "ZŁ": "PLN", "KČ": "CZK", "FT": "HUF", "LEI": "RON", "ЛВ": "BGN", "RM": "MYR",
    "RP": "IDR", "FR": "CHF", "SFR": "CHF", "S/": "PEN", "KSH": "KES", "HK$": "HKD",
    "$": None, "¥": None, "\\": None, "KR": None, "RS": None, "R": None, "\ufffd": None,
}  # fmt: skip
_DIRECTIONS = {"CR": 1, "C": 1, "H": 1, "K": 1, "BIJ": 1, "CREDIT": 1} | dict.fromkeys(
    ("DR", "DB", "D", "S", "AF", "OD", "DEBIT"), -1
)
_TIDY = str.maketrans(dict.fromkeys("−–—‐‑▲△", "-") | dict.fromkeys("’`‘", "'") | {"٫": ".", "٬": ","})
_SHAPE = re.compile(r"(\D*?)((?:[0-9][0-9.,' ]*|(?<![^\W\d])[.,])?[0-9]+(?:[.,](?![.,]))?)(\D*)")
_GROUPED = re.compile(r"[0-9]*|[1-9][0-9]{0,2}(?:(?:[.,' ][0-9]{2})*|(?:[.,' ][0-9]{3})*)[.,' ][0-9]{3}")
_WORDY = re.compile(r"[A-Za-z]{7}|[A-Za-z]{4} [A-Za-z]{4}")  # spares most descriptions the work below
_PLAIN = re.compile(r"(-?)([0-9]{1,12}([.,])[0-9]{2})")  # and this spares most amounts
_PADDING = re.compile(r"^0+(?=[0-9])")
_MOST_DIGITS = 22  # sums stay exact within Decimal's 28
_BINARY_NOISE = Decimal("1e-15")  # of a sum that a program held as a float, as in 8.199999999999999
_CENT = Decimal("0.01")


class Figure(NamedTuple):
    digits: str  # with their marks
    point: str | None  # the decimal mark that the digits prove; "" if they have no mark, None if in doubt
    sign: int  # 0 if none is written
    worded: bool  # the sign is written as CR, DR or the like
    unit: str

    @property
    def currency(self) -> str | None:
        return currency_named(self.unit)


def currency_named(text: str) -> str | None:
    name = unicodedata.normalize("NFKC", text).strip().removesuffix(".").upper()
    return name if name in _CODES else _SIGNS.get(name)


def currency_in(text: str) -> str | None:
    """The one currency that a heading such as "Amount (EUR)" names."""
    names = re.findall(r"\b[A-Z]{3}\b|(?<=\()[^()]+(?=\))|[€£円]|\b(?:[Ee]uros?|EUROS?|Kč)\b", text)
    found = set(filter(None, map(currency_named, names)))
    return found.pop() if len(found) == 1 else None


def is_blank(text: str) -> bool:
    return not text.translate(_TIDY).strip("-. $€£") or text.upper() in ("N/A", "NA", "NULL", "NONE", "NAN")


@lru_cache(maxsize=200_000)
def figure(text: str) -> Figure | None:
    if plain := _PLAIN.fullmatch(text):
        return Figure(plain[2], plain[3], -len(plain[1]), False, "")
    if len(text) > 50 or _WORDY.search(text):
        return None
    tidy = re.sub(r"(?<=\d)[.,]--?$", "", unicodedata.normalize("NFKC", text).translate(_TIDY).strip())
    if re.fullmatch(r"-?[0-9][.,][0-9]+[eE][-+]?0?[0-9]|-?[0-9][eE][-+]0?[0-9]", tidy):
        tidy = format(Decimal(tidy.replace(",", ".")), ".14f")
    if not (shape := _SHAPE.fullmatch(tidy)):
        return None
    before, digits, after = shape.groups()
    around = f"{before} {after}".upper()
    minus = around.count("-") + ("(" in before and ")" in after)
    words = re.sub(r"[-+().*']", " ", around).split()
    directions = [_DIRECTIONS[word] for word in words if word in _DIRECTIONS]
    units = [word for word in words if word not in _DIRECTIONS]
    if (
        around.count("-") > 1
        or len(directions) > 1
        or any(u not in _CODES and u not in _SIGNS for u in units)
    ):
        return None
    point = _point(digits)
    if point is not None and _plain(digits, point) is None:
        return None
    sign = -1 if minus else directions[0] if directions else int("+" in around)
    return Figure(digits, point, sign, bool(directions), max(units, key=len, default=""))


def decimal_mark(
    figures: Iterable[Figure | None], currency: str | None = None, headings: str = ""
) -> str | None:
    """The mark that these figures prove, or else the one that they suggest. None leaves it in doubt."""
    known = [each for each in figures if each]
    if proved := {each.point for each in known if each.point}:
        return proved.pop() if len(proved) == 1 else None
    doubtful = {"." if "." in each.digits else "," for each in known if each.point is None}
    if len(doubtful) != 1:
        return None
    mark = doubtful.pop()
    currency = currency or next((each.currency for each in known if each.currency), None)
    if currency and currency in _THREE_DECIMALS:
        return mark
    # Beside "500", or in a currency that has no thousandths, "1,200" is twelve hundred.
    whole = any(each.unit or (each.point == "" and each.digits.strip("0")) for each in known)
    whole = whole or has(headings, "thousands_dot" if mark == "." else "thousands_comma")
    return _other(mark) if whole or (currency and currency in _WHOLE_UNITS) else None


def value_of(found: Figure, mark: str | None, line: int) -> Decimal:
    if _PLAIN.fullmatch(found.digits):
        return Decimal(found.digits.replace(",", ".")) * (found.sign or 1) + 0
    point = mark if found.point is None else found.point
    if point is None or (plain := _plain(found.digits, point)) is None:
        raise refusal(
            f"The amount on line {line} has three digits after its mark, and the file doesn't show whether "
            "that mark is for decimals or for thousands",
            "Export a longer period, or write that amount with two decimals.",
        )
    return exact(Decimal(plain) * (found.sign or 1))


def exact(amount: Decimal) -> Decimal:
    """The same number with two decimals, or more where it needs them, and never minus zero."""
    cents = amount.quantize(_CENT)
    return (cents if abs(cents - amount) <= abs(cents) * _BINARY_NOISE else amount.normalize()) + 0


def _point(digits: str) -> str | None:
    marks = re.findall(r"[.,]", digits)
    if not marks:
        return ""
    last: str = marks[-1]
    if marks.count(last) > 1:
        return _other(last)
    return None if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", digits) else last


def _other(mark: str) -> str:
    return "," if mark == "." else "."


def _plain(digits: str, point: str) -> str | None:
    whole, _, fraction = digits.partition(point) if point else (digits, "", "")
    whole = _PADDING.sub("", whole)
    if not _GROUPED.fullmatch(whole) or not re.fullmatch("[0-9]*", fraction):
        return None
    plain = f"{re.sub('[^0-9]', '', whole) or 0}.{fraction}"
    return plain if len(plain.rstrip("0")) <= _MOST_DIGITS else None
