"""What the finders of secrets share: spans, cheap searching, and the numbers that must be left alone."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import cache
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation

# Every list made by `stems`, so that one pass over a text serves them all.
_STEMS: list[bytes] = []
_LISTED: dict[tuple[str, ...], range] = {}  # where each list stands among them
_LOWER = bytes(range(256)).decode("latin-1").lower().encode("latin-1")


class Kind(Enum):
    LINK = "a link"
    CODE = "a one-time code"
    SECRET = "a password or key"
    ID = "an identity number"
    ACCOUNT = "a card or account number"
    BIRTH_DATE = "a birth date"


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind


class Text:
    """A text, and a lower-case copy in which every character has the same place."""

    def __init__(self, original: str) -> None:
        self.original = original
        self.lower = _lower(original)
        self.has_digits = any(map(original.__contains__, "0123456789"))
        self._known = len(_STEMS)
        one_byte_each = self.lower.encode("latin-1", "replace")
        self._found = _automaton(self._known).find_matches_as_indexes(one_byte_each, True)

    def before(self, position: int, reach: int = 48) -> str:
        return self.lower[max(position - reach, 0) : position]

    def places(self, stems: tuple[str, ...]) -> list[int]:
        """Where any stem starts. A pattern tried only there costs far less than one that scans."""
        own = _LISTED.get(stems)
        if own is None or own.stop > self._known:
            starts = (
                at.start() for stem in stems for at in re.finditer(f"(?={re.escape(stem)})", self.lower)
            )
            return sorted(set(starts))
        return sorted({start for stem, start, _ in self._found if stem in own}) if self._found else []

    def matches(self, stems: tuple[str, ...], pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Matches in the lower-case copy that start at a stem, and don't overlap."""
        end = 0
        for position in self.places(stems):
            if position >= end and (found := pattern.match(self.lower, position)):
                end = found.end()
                yield found


def _lower(text: str) -> str:
    try:  # `str.lower` is several times slower once a text has a single accent
        return text.lower() if text.isascii() else text.encode("latin-1").translate(_LOWER).decode("latin-1")
    except UnicodeError:
        return text.replace("İ", "I").lower().replace("’", "'")


def stems(listed: str) -> tuple[str, ...]:
    """For a module's constants: `places` finds these many times faster than stems that it has not met."""
    each = tuple(listed.split("|"))
    if b"?" not in listed.encode("latin-1", "replace"):  # which stands for every other character
        _LISTED[each] = range(len(_STEMS), len(_STEMS) + len(each))
        _STEMS.extend(stem.encode("latin-1") for stem in each)
    return each


@cache
def _automaton(count: int) -> BytesAhoCorasick:
    return BytesAhoCorasick(_STEMS[:count], implementation=Implementation.DFA)


NUMBER_WORD = r"(?:number|nummer|numéro|numero|número|num|núm|no|nr|n[°º]|n\.º|#)\.?"
IS = r"(?:is|was|ist|lautet|est|es)"
MONTH = (
    r"(?:jan|feb|fév|mar|mär|apr|avr|abr|ma[iy]|ju[nil]|aug|aoû|ago|sep|o[ck]t|nov|d[eéi][cz]|ene)"
    r"[a-zéû]{0,7}\.?"
)
_CURRENCY = r"(?:[$€£¥₹]|\b(?:aud|usd|eur|gbp|chf|cad|nzd|jpy|mxn|euros?|dollars?|pounds?|francs?)\b)"
_REFERENCE_BEFORE = re.compile(
    r"(?:\b(?:invoice|order|case|ref|reference|booking|ticket|claim|policy|customer|member|tracking|receipt"
    r"|application|transaction|contract|file|parcel|serial|imei|crn|trn|bsb|box|suite|error|référence|réf"
    r"|facture|commande|dossier|client|contrat|suivi|referencia|factura|pedido|expediente|cliente|contrato"
    r"|reserva|seguimiento|(?:rechnung|bestell|auftrag|kunden|vertrag|vorgang|buchung|sendung|referenz)\w{0,9}"
    r"|aktenzeichen|kassenzeichen|verwendungszweck)"
    rf"[.-]?(?:\s?(?:{NUMBER_WORD}|id|code))?(?:\s{IS})?[\s:#]{{0,4}})\Z"
)
_PHONE_BEFORE = re.compile(
    r"(?:\+|\b(?:call|call us|phone|ring|dial|text|tel|fax|mobile|telefon|hotline|téléphone|tél|appelez"
    r"|teléfono|llame|llama)\.?(?:\s(?:on|at|unter|le|au|al))?[\s:]{1,3})\Z"
)
_MONEY_BEFORE = re.compile(rf"{_CURRENCY}\s?\Z")
_MONEY_AFTER = re.compile(rf"[.,][0-9]{{2}}(?![0-9])|\s?{_CURRENCY}(?!\s?[0-9])|\s?%")
_DATE = re.compile(
    r"(?:[0-9]{4}([./-])[01]?[0-9]\1[0-3]?[0-9]|[0-3]?[0-9]([./-])[0-3]?[0-9]\2(?:19|20)?[0-9]{2}"
    rf"|[0-3]?[0-9]-?{MONTH}-?[0-9]{{2,4}}|(?:19|20)[0-9]{{2}}[/-](?:19|20)[0-9]{{2}})(?![0-9]|[./-][0-9])"
)


def is_reference(text: Text, start: int) -> bool:
    """Whether the words before a number call it an invoice, an order, a case or a phone number."""
    before = text.before(start)
    return bool(_REFERENCE_BEFORE.search(before) or _PHONE_BEFORE.search(before))


def is_date_or_amount(text: Text, start: int, end: int) -> bool:
    return bool(
        _DATE.match(text.lower, start)
        or _MONEY_AFTER.match(text.lower, end)
        or _MONEY_BEFORE.search(text.before(start, 10))
    )
