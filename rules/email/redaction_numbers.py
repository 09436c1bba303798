"""Finds card, account and identity numbers: by their label, or by their own check digits."""

import re
from collections.abc import Iterator
from datetime import date

from rules.email.redaction_spans import (
    IS,
    MONTH,
    NUMBER_WORD,
    Kind,
    Span,
    Text,
    is_date_or_amount,
    is_reference,
    stems,
)

# Groups of digits go on until one starts a date, a time or an amount.
_MORE = rf"[ ./-][0-9]{{1,10}}+(?![,:][0-9]|\.[0-9]{{2}}(?![0-9]|\.[0-9])| {MONTH}(?![a-z]))"
_NOT_A_DATE = r"(?! [0-9]{1,4}[./-][0-9]{1,2}[./-][0-9]{2,4}(?![0-9])| [0-9]{1,2}/)"
_VALUE = (
    rf"(?P<value>(?:[a-z]{{1,4}}-?)?[0-9][0-9a-z]{{0,33}}+(?:{_NOT_A_DATE}{_MORE}){{0,7}}+(?:-[a-z](?!\w))?)"
)
_GAP = rf"(?:[ -]?{NUMBER_WORD})?(?: ?\([^()\n]{{1,20}}\))?(?: {IS})?[\s:#=*_(-]{{0,6}}"

_ACCOUNT_STEMS = stems("acc|a/c|kont|kto|compte|cuenta|card|kart|carte|tarjeta|iban|rib|clabe")
_ACCOUNT = re.compile(
    r"(?:(?<![a-z])(?:account|acct?\.?|a/c|kto\.?|compte(?: bancaire)?|cuenta(?: bancaria| corriente)?"
    rf"|carte(?: bancaire)?|tarjeta(?: de crédito)?|iban|rib|clabe)|konto|karten?|card){_GAP}{_VALUE}"
)
_DIGIT_RUN = re.compile(r"[0-9](?:[ -]?[0-9]){7,}+")
_CARD = re.compile(
    r"(?<![^\W_])(?<![+•])(?<![0-9][.,/-])(?:[2-6][0-9]{12,18}|[2-6][0-9]{3}([ -])"
    r"(?:[0-9]{4}\1[0-9]{4}\1[0-9]{4}|[0-9]{6}\1[0-9]{4,5}))(?![^\W_]|-[0-9]|[.,][0-9])"
)
_IBAN_START = re.compile(r"[0-9](?<=[a-z]{2}[0-9])(?<![a-z0-9]{3}[0-9])[0-9](?=[ -]?[a-z0-9]{4})")
_IBAN = re.compile(r"[a-z]{2}[0-9]{2}(?:[ \n-]?[a-z0-9]){11,30}")

_ID_STEMS = stems(
    "pass|pasaporte|ssn|social|tax|tfn|tin|sin|steuer|id|national|nino|ni |licen|ausweis|führerschein|"
    "fiscal|dni|nie|nif|nir|curp|medicare|nhs|document|dokument|permi|séjour|grant|visa|versicherungs"
)
_ID = re.compile(
    r"(?:(?<![a-z])(?:passport|passeport|pasaporte|ssn|social security|sociale?(?<=sécurité sociale)"
    r"|social(?<=seguridad social)|tax(?:payer)? (?:file|id|identification)|tfn|nino|dni|nie|nif|nir|curp"
    r"|national (?:insurance|id)|identity(?: card| document)?|id card|identité|identidad|fiscal(?:e)?"
    r"|(?:(?<=driver's )|(?<=driver )|(?<=drivers )|(?<=driving ))licen[cs]e|séjour(?<=de séjour)"
    r"|permis de conduire|permiso de conducir|idnr\.?|medicare(?: card)?"
    rf"|(?:tax|tin|sin|id|ni|nhs|documento?|licen[cs]e|permit|grant|visa|pass)(?=[ -]?{NUMBER_WORD}))"
    r"|(?<=reise)pass(?:es)?|ausweis(?:es)?|führerschein|dokumenten(?=nummer)|steuer(?:-?id|(?=-?n))"
    r"|identifikations(?=n)|(?:(?<=sozial)|(?<=renten))versicherungs)"
    rf"(?:,? (?:with|mit der|con)(?= n))?{_GAP}"
    rf"(?:(?P<spaced>[a-z]{{2}} ?[0-9]{{2}} ?[0-9]{{2}} ?[0-9]{{2}} ?[a-d](?!\w)"
    rf"|[a-z] [0-9]{{7,8}})|{_VALUE})"
)
_LONG_RUN = re.compile(r"[0-9][0-9-]{6,}+")
_SELF_EVIDENT_ID = re.compile(
    r"(?<![\w-])(?:[0-9]{3}-[0-9]{2}-[0-9]{4}|(?P<spanish>[0-9XYZ]-?[0-9]{7}-?[A-Z]))(?![\w-])"
)
_READABLE_ZONE = re.compile(r"(?<![A-Z0-9<])(?=[A-Z0-9<]{28})<*+[A-Z0-9]++<[A-Z0-9<]*+")
_PASSPORT_ZONE = re.compile(r"[A-Z0-9]{9}[0-9][A-Z]{3}[0-9]{7}[MFX][0-9]{7}[A-Z0-9<]*+")

_LOOSE_NUMBER = re.compile(r"(?<![^\W_])[a-z]{0,3}[0-9][a-z0-9]*+(?:[ -][0-9]{3,}+)*+")
_WRITTEN_DATE = re.compile(
    rf"(?<![0-9])(?:(?:[0-9]{{1,2}}(?:st|nd|rd|th|er|\.)?[ _-]?(?:de |of )?{MONTH}"
    rf"|{MONTH} [0-9]{{1,2}}\w{{0,2}})"
    r",?[ _-]?(?:de )?([0-9]{4})|[0-9]{1,2}[./_-][0-9]{1,2}[./_-]([0-9]{4}|[0-9]{2})"
    r"|([0-9]{4})[./_-][0-9]{1,2}[./_-][0-9]{1,2})(?![0-9])"
)
_BORN = re.compile(r"(?:born|birth|d\.?o\.?b|geb|née?\b|naissance|nacid|nacimiento)[^0-9]{0,16}\Z")


def accounts_in(text: Text) -> Iterator[Span]:
    checked = list(_checked_accounts(text))
    yield from checked
    # Check digits know where a number ends. A label doesn't.
    starts = {span.start for span in checked}
    for found in text.matches(_ACCOUNT_STEMS, _ACCOUNT):
        start, end = found.span("value")
        if start not in starts and _is_number(text, start, end, digits=6):
            yield Span(start, end, Kind.ACCOUNT)


def _checked_accounts(text: Text) -> Iterator[Span]:
    for run in _DIGIT_RUN.finditer(text.lower):
        for found in _CARD.finditer(text.lower, run.start(), run.end() + 2):
            if _is_card(found[0]) and not is_reference(text, found.start()):
                yield Span(*found.span(), Kind.ACCOUNT)
    for check_digits in _IBAN_START.finditer(text.lower):
        start = check_digits.start() - 2
        if (candidate := _IBAN.match(text.lower, start)) and (length := _iban_length(candidate[0])):
            yield Span(start, start + length, Kind.ACCOUNT)


def ids_in(text: Text) -> Iterator[Span]:
    if "<" in text.original:
        for zone in _READABLE_ZONE.finditer(text.original):
            yield Span(*zone.span(), Kind.ID)
    if not text.has_digits:
        return
    for found in text.matches(_ID_STEMS, _ID):
        start, end = found.span("spaced" if found["spaced"] else "value")
        if _is_number(text, start, end, digits=3):
            yield Span(start, end, Kind.ID)
    for run in _LONG_RUN.finditer(text.original):
        start = max(run.start() - 2, 0)
        for found in _SELF_EVIDENT_ID.finditer(text.original, start, run.end() + 3):
            if (not found["spanish"] or _is_spanish_id(found[0])) and not is_reference(text, found.start()):
                yield Span(*found.span(), Kind.ID)
        if zone_line := _PASSPORT_ZONE.search(text.original, max(start - 12, 0), run.end() + 30):
            yield Span(*zone_line.span(), Kind.ID)


def identity_details_in(text: Text, sent_on: date) -> Iterator[Span]:
    """Document numbers and birth dates in a line of identity mail, where they often have no label."""
    dates = list(_WRITTEN_DATE.finditer(text.lower))
    for found in dates:
        year = int(found[1] or found[2] or found[3])
        if year < 100:
            year += 2000 if 2000 + year <= sent_on.year + 15 else 1900
        if year < sent_on.year - 1 or _BORN.search(text.before(found.start())):
            yield Span(*found.span(), Kind.BIRTH_DATE)
    for found in _LOOSE_NUMBER.finditer(text.lower):
        start, end = found.span()
        in_date = any(other.start() < end and start < other.end() for other in dates)
        if not in_date and _is_number(text, start, end, digits=5) and not is_reference(text, start):
            yield Span(start, end, Kind.ID)


def _is_number(text: Text, start: int, end: int, digits: int) -> bool:
    value = text.lower[start:end]
    return (
        sum(map(str.isalnum, value)) >= 6
        and sum(map(str.isdigit, value)) >= digits
        and not re.fullmatch(r"x+[0-9 -]{1,6}|[0-9]{1,3}(?:[ .][0-9]{3})*\.[0-9]{2}|[0-9]+\.[0-9]{2}", value)
        and not is_date_or_amount(text, start, end)
    )


# stdnum is slow to import, and most mail never needs it.


def _is_card(number: str) -> bool:
    from stdnum import luhn

    return bool(luhn.is_valid(re.sub("[ -]", "", number)))


def _is_spanish_id(number: str) -> bool:
    from stdnum.es import dni, nie

    return bool(dni.is_valid(number) or nie.is_valid(number))


def _iban_length(candidate: str) -> int:
    """An IBAN's last group can't be told from the next word, except by the check digits."""
    from stdnum import iban

    if sum(map(str.isdigit, candidate[:17])) < 8:
        return 0
    ends = [word.end() for word in re.finditer(r"\w+", candidate) if word.end() >= 15]
    valid = (end for end in ends if iban.is_valid(candidate[:end].replace("\n", ""), check_country=False))
    return next(valid, 0)
