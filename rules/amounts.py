"""Finds sums of money, in any common number format, with their currency."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple


class FoundAmount(NamedTuple):
    text: str  # as written, with its sign and currency
    start: int
    end: int
    value: Decimal  # negative for a credit
    currency: str | None  # an ISO 4217 code, or None when the sign is shared and nothing settles it


# Codes that are also everyday words in capitals (ALL, TOP, CUP, PEN, GEL) are left out.
_CODE_LIST = """
    AED ARS AUD BDT BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES KRW
    IQD KWD BHD OMR JOD TND LKR MAD MXN MYR NGN NOK NZD PHP PKR PLN QAR RON RSD RUB SAR SEK SGD THB TRY TWD
    UAH USD UYU VND XAF XOF ZAR
    BWP CRC DOP ETB FJD GHS GTQ HNL JMD MUR MWK NPR PAB PGK PYG TZS UGX ZMW
"""
_CODES = frozenset(_CODE_LIST.split())
# The marks that stand before each one's three decimals.
_THREE_DECIMALS = {"KWD": ".", "BHD": ".", "OMR": ".", "JOD": ".", "TND": ".,"}
_DOLLAR_BY_COUNTRY = {
    "au": "AUD", "nz": "NZD", "ca": "CAD", "us": "USD", "gov": "USD", "mil": "USD", "sg": "SGD", "hk": "HKD",
    "tw": "TWD", "mx": "MXN", "ar": "ARS", "cl": "CLP", "uy": "UYU",
}  # fmt: skip
# Signs that may stand on either side. None marks one that several currencies share.
_SIGNS: dict[str, str | None] = {
    "$": None, "€": "EUR", "£": "GBP", "¥": None, "￥": None, "₹": "INR", "₩": "KRW", "₪": "ILS", "₺": "TRY",
    "₽": "RUB", "₴": "UAH", "₦": "NGN", "₱": "PHP", "₫": "VND", "฿": "THB", "円": "JPY", "元": "CNY",
    "A$": "AUD", "AU$": "AUD", "$A": "AUD", "$AU": "AUD", "NZ$": "NZD", "$NZ": "NZD", "C$": "CAD",
    "CAN$": "CAD", "CDN$": "CAD", "$CA": "CAD", "$ CA": "CAD", "US$": "USD", "U$S": "USD", "$US": "USD",
    "$ US": "USD", "S$": "SGD", "SG$": "SGD", "HK$": "HKD", "NT$": "TWD", "MX$": "MXN", "Mex$": "MXN",
    "R$": "BRL", "JP¥": "JPY", "CN¥": "CNY", "RMB": "CNY", "kr": None, "kr.": None, "Kr": None, "Kr.": None,
    "zł": "PLN", "Kč": "CZK", "Fr.": "CHF", "SFr.": "CHF", "Euro": "EUR", "EURO": "EUR",
    **{code: code for code in _CODES},
    **{code.lower(): code for code in ("EUR", "USD", "GBP", "CHF", "AUD", "NZD")},
    "Eur": "EUR", "CA$": "CAD", "J$": "JMD", "TT$": "TTD", "RD$": "DOP", "EC$": "XCD", "N$": "NAD",
    "FJ$": "FJD", "BZ$": "BZD", "Bds$": "BBD", "COL$": "COP", "AR$": "ARS", "CL$": "CLP", "$U": "UYU",
    "GH₵": "GHS", "₡": "CRC", "₲": "PYG", "FCFA": None, "F CFA": None, "Ft": "HUF", "Dhs": None,
    "DH": "MAD", "KD": "KWD", "BD": "BHD", "JD": "JOD", "DT": "TND", "DA": "DZD", "TL": "TRY", "lei": "RON",
    "৳": "BDT", "Ar": "MGA", "FC": None, "CFA": None,
}  # fmt: skip
_BEFORE = {
    **_SIGNS,
    "R": "ZAR",
    "RM": "MYR",
    "Rp": "IDR",
    "Q": "GTQ",
    "Bs.": "BOB",
    "Gs.": "PYG",
    "KSh": "KES",
    "Ksh": "KES",
    **dict.fromkeys(("Ksh.", "Kshs", "Kshs.", "KSh.", "KShs", "KShs."), "KES"),
    "Sh": None,
    "Shs": None,
    "RO": "OMR",
    "QR": "QAR",
    "SR": "SAR",
    "Rs": "INR",
    "Rs.": "INR",
    "S/": "PEN",
    "B/.": "PAB",
    "B/": "PAB",
    "K": None,  # kwacha, kina or kyat
    "ZK": "ZMW",
    "MK": "MWK",
    "P": None,  # pula or peso
    "N": None,  # naira
    "L": None,  # lempira or leu
    "L.": None,
    "Tk": "BDT",
    "TSh": "TZS",
    "USh": "UGX",
    "Nu.": "BTN",
    "S/.": "PEN",
}
_LETTERS = ("B/", "K", "L", "L.", "MK", "N", "P", "ZK")  # these need cents after the number
_WORDS: dict[str, str | None] = {
    **dict.fromkeys(("euro", "euros"), "EUR"),
    **dict.fromkeys(("dollar", "dollars", "dólar", "dólares", "dolares", "bucks", "pesos"), None),
    **dict.fromkeys(("pounds", "pounds sterling", "quid", "livres sterling", "libras esterlinas"), "GBP"),
    **dict.fromkeys(("us dollars", "u.s. dollars", "us-dollar", "dollars américains"), "USD"),
    **dict.fromkeys(("franken", "swiss francs", "francs suisses"), "CHF"),
    **dict.fromkeys(("francs", "francs cfa", "francos", "kronor", "kroner", "kronen"), None),
    **dict.fromkeys(("canadian dollars", "dollars canadiens"), "CAD"),
    "australian dollars": "AUD", "new zealand dollars": "NZD", "pesos mexicanos": "MXN", "rupees": "INR",
    **dict.fromkeys(("m.n.", "m.n", "m. n.", "moneda nacional", "pesos m.n."), "MXN"),
    "soles": "PEN", "dirhams": None, "naira": "NGN", "ringgit": "MYR", "baht": "THB", "shillings": None,
    "kwacha": None, "balboas": "PAB", "quetzales": "GTQ", "colones": None, "lempiras": "HNL", "cedis": "GHS",
    "jordanian dinars": "JOD", "kuwaiti dinars": "KWD", "bahraini dinars": "BHD",
    "rand": "ZAR", "yen": "JPY", "yuan": "CNY", "reais": "BRL",
}  # fmt: skip
_DOLLAR_NAMES = frozenset({"$", "dollar", "dollars", "dólar", "dólares", "dolares", "bucks", "pesos"})
_SCALES = {
    "k": 3, "m": 6, "million": 6, "millions": 6, "millionen": 6, "millones": 6, "mio": 6, "mio.": 6,
    "lakh": 5, "lakhs": 5, "crore": 7, "crores": 7,
    "bn": 9, "billion": 9, "mrd.": 9, "milliarden": 9, "milliards": 9,
}  # fmt: skip


def _any_of(names: Iterator[str]) -> str:
    return "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True))


_SPACE = "[ \u00a0\u2007\u2009\u202f]"
_NUMBER = re.compile(
    rf"""(?: (?P<whole>[1-9]\d{{0,2}} (?P<group>[,.'’]|{_SPACE}) \d{{3}} (?:(?P=group)\d{{3}}){{0,4}}
                     | [1-9]\d?(?:,\d\d){{1,5}},\d{{3}}
                     | \d{{1,15}} )
             (?: [.,](?P<fraction>\d{{1,4}}) | [.,]-{{1,2}} | [.,][–—] | /[-=] )? )
        (?! \d | [.,:]\d | {_SPACE}?% )""",
    re.VERBOSE | re.ASCII,
)
_DIGIT_RUN = re.compile(r"[0-9]+(?:[.,:'’][0-9]+)*")
# Matched against the reversed text, so that it too is tried at one place only.
_LEAD = re.compile(
    rf"(?P<inner>[-−])?(?P<gap>(?:{_SPACE}|\t){{0,3}})(?P<name>{_any_of(name[::-1] for name in _BEFORE)})"
    rf"(?:(?<=\$){_SPACE}?(?P<code>[A-Z]{{3}}))?(?:(?<=[€£])|(?!\w))(?P<outer>[-−](?![\w-]))?"
)
_TRAIL = re.compile(
    rf"(?:{_SPACE}?(?P<scale>(?i:{_any_of(iter(_SCALES))}))(?![\w'’-]|\.\ ?N\b)(?: de| d['’])?)?"
    rf"(?:(?:(?:{_SPACE}|\t){{0,2}})(?P<name>(?i:{_any_of(iter(_WORDS))})|{_any_of(iter(_SIGNS))})(?![^\W\d])"
    rf"(?:(?<=\$){_SPACE}(?P<code>[A-Z]{{3}})\b)?(?:(?<=\d€)(?P<cents>\d\d)(?![.,]?\d))?)?"
    rf"(?P<credit>{_SPACE}?(?:CR|Cr)\b)?"
)
_PRICE_AHEAD = re.compile(rf"{_SPACE}?\d")
_AFTER_LABEL = re.compile(
    r"[\s:=|*.]{0,40}(?:(?:is|of|beträgt|von|de|es de|est de)\s{1,3})?(?P<minus>-)?(?=[0-9])"
)
_NOT_MONEY = re.compile(rf"[\w/]|-\w|{_SPACE}(?:[ap]m\b|Uhr\b|h\b)")
_ZEROED = bytes.maketrans(b"123456789", b"0" * 9)


def find_amounts(text: str, *, dollar: str | None = None) -> list[FoundAmount]:
    """Every number with a currency beside it, in text order. `dollar` is what a bare $ stands for."""
    found: list[FoundAmount] = []
    # One byte for each character keeps the offsets, and bytes.find is far quicker than a pattern's scan.
    digits = text.encode("latin-1", "replace").translate(_ZEROED)
    taken = 0
    at = digits.find(b"0")
    while at >= 0:
        number = _NUMBER.match(text, at)
        if number and (amount := _with_currency(text, number, taken, dollar)):
            found.append(amount)
            at = taken = amount.end
        else:
            run = _DIGIT_RUN.match(text, at)
            at = run.end() if run else at + 1
        at = digits.find(b"0", at)
    return found


def amount_after_label(text: str, label_end: int) -> FoundAmount | None:
    """The number without a currency that follows a label such as "Amount due", if it is written like money.

    It needs two decimals, since "Amount due 31 July" and "Total: 3 items" are not sums.
    """
    gap = _AFTER_LABEL.match(text, label_end)
    number = _NUMBER.match(text, gap.end()) if gap else None
    if not gap or not number or len(number["fraction"] or "") != 2 or _NOT_MONEY.match(text, number.end()):
        return None
    start, end, value = number.start(), number.end(), _value(number, None)
    if gap["minus"]:
        start, value = start - 1, -value
    elif text.startswith(" CR", end):
        end, value = end + 3, -value
    return FoundAmount(text[start:end], start, end, value, None)


def bare_amount(text: str, start: int) -> FoundAmount | None:
    """The number at a place, read as a sum with no currency."""
    number = _NUMBER.match(text, start)
    if not number or _NOT_MONEY.match(text, number.end()):
        return None
    return FoundAmount(number[0], start, number.end(), _value(number, None), None)


def dollar_currency(text: str, sender_domain: str) -> str | None:
    """What a bare $ means: the one dollar or peso that the text names, else the sender's country's."""
    named = {_SIGNS[mark] for mark in _dollar_marks(text)} if "$" in text else set()
    if named:
        return named.pop() if len(named) == 1 else None
    return _DOLLAR_BY_COUNTRY.get(sender_domain.lower().rstrip(".").rpartition(".")[2])


_DOLLARS = {*_DOLLAR_BY_COUNTRY.values(), "COP"}
_DOLLAR_MARKS = [sign for sign, meant in _SIGNS.items() if meant in _DOLLARS and not sign.islower()]
_NOT_IN_MARKS = bytes(byte for byte in range(256) if not (chr(byte).isupper() or chr(byte) == "$"))
_MARK_CAPITALS = [(mark, mark.encode().translate(None, _NOT_IN_MARKS)) for mark in _DOLLAR_MARKS]
_AS_A_WORD = "{0}(?<![A-Za-z]{0})(?![A-Za-z])"  # found faster than with the look back first


def _dollar_marks(text: str) -> Iterator[str]:
    # The capitals alone are few, so most marks are ruled out without a search of the text.
    capitals = text.encode("latin-1", "ignore").translate(None, _NOT_IN_MARKS)
    for mark, its_capitals in _MARK_CAPITALS:
        if its_capitals in capitals and re.search(_AS_A_WORD.format(re.escape(mark)), text):
            yield mark


class _Side(NamedTuple):
    """What stands on one side of a number."""

    edge: int  # where the amount's text begins or ends
    name: str = ""  # the currency, as written
    currency: str | None = None
    negative: bool = False


def _with_currency(text: str, number: re.Match[str], taken: int, dollar: str | None) -> FoundAmount | None:
    """`taken` is where the previous amount ended."""
    before = _before(text, number, taken)
    trail = _TRAIL.match(text, number.end())
    assert trail  # every part of it is optional
    after = _after(text, trail, has_lead=bool(before.name))
    if not (before.name or after.name) and number[0].endswith("/="):  # shillings, as East Africa writes them
        return FoundAmount(number[0], number.start(), number.end(), _value(number, None), None)
    if not before.name and (not after.name or text[before.edge - 1 : before.edge].isalpha()):
        return None
    if not after.name and text[after.edge : after.edge + 1].isalpha():
        return None
    currency = before.currency or after.currency
    value = _value(number, currency)
    if trail["scale"]:
        value = Decimal(f"{value.scaleb(_SCALES[trail['scale'].lower()]):f}")
    if trail["cents"]:
        value += Decimal(trail["cents"]).scaleb(-2)
    if currency is None and (before.name or after.name).lower() in _DOLLAR_NAMES:
        currency = dollar
    if before.negative or after.negative:
        value = -value
    return FoundAmount(text[before.edge : after.edge], before.edge, after.edge, value, currency)


def _before(text: str, number: re.Match[str], taken: int) -> _Side:
    start = number.start()
    lead = _LEAD.match(text[max(taken, start - 14) : start][::-1])
    if not lead or _is_label(lead, number):
        minus = text[start - 1 : start] in ("-", "−") and text[start - 2 : start - 1] in " \t\n(:\u00a0"
        return _Side(start - minus, negative=minus)
    name, code = lead["name"][::-1], (lead["code"] or "")[::-1]
    is_range = bool(lead["outer"]) and 0 < taken == start - lead.end()  # "$15-$30"
    if is_range or (code and code not in _CODES):
        return _Side(start - lead.end("name"), name, _BEFORE[name], bool(lead["inner"]))
    return _Side(
        start - lead.end(), name, _BEFORE[name] or code or None, bool(lead["inner"] or lead["outer"])
    )


def _after(text: str, trail: re.Match[str], *, has_lead: bool) -> _Side:
    name, code = trail["name"], trail["code"]
    if not name:
        return _Side(trail.end(), negative=bool(trail["credit"]))
    if _belongs_to_next(text, trail, has_lead):
        return _Side(trail.start())
    currency = _SIGNS.get(name) or _WORDS.get(name.lower())
    if code and code not in _CODES:
        return _Side(trail.end("name"), name, currency)
    return _Side(trail.end(), name, currency or code, bool(trail["credit"]))


def _is_label(lead: re.Match[str], number: re.Match[str]) -> bool:
    """Whether letters that can name a currency more likely mark a reference, room, weekday or version."""
    name = lead["name"][::-1]
    if lead["inner"] and name.isalpha() and not lead["gap"]:
        return True
    plain = number[0].isdigit() or len(number["fraction"] or "00") != 2
    return plain and name in ("Q", "R", "RM", "Fr.", "PHP", "TRY", "Euro", "EURO", "S/", *_LETTERS)


def _belongs_to_next(text: str, trail: re.Match[str], has_lead: bool) -> bool:
    """In "2 $15.00" the sign is the next number's."""
    if trail["cents"]:
        return False
    rest = text[trail.end("name") : trail.end("name") + 2]
    if rest[:1].isdigit():
        return True
    return (
        bool(_PRICE_AHEAD.match(rest))
        and not has_lead
        and trail.string[trail.pos - 3 : trail.pos - 2] not in ",."
    )


def _value(number: re.Match[str], currency: str | None) -> Decimal:
    mark = _THREE_DECIMALS.get(currency or "", "")
    if number["group"] and number["group"] in mark and not number["fraction"] and len(number["whole"]) < 8:
        return Decimal(number["whole"].replace(",", "."))
    whole = "".join(filter(str.isdigit, number["whole"]))
    return Decimal(f"{whole}.{number['fraction']}" if number["fraction"] else whole)
