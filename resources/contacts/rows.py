"""One person as an export wrote them down, and how that becomes a card."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import NamedTuple

from rules.contacts.book import Card, address_in
from rules.plain_text import one_line
from rules.records.settings import DateOrder

_SEVERAL = re.compile(r":::|[;,\s]")
_ISO_DAY = re.compile(r"(\d{4}|-)-?(\d\d)-?(\d\d)(?:[T ].*)?|(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_LOCAL_DAY = re.compile(r"(\d\d?)([-/.])(\d\d?)[-/.](\d{4})(?: .*)?")
_NO_DAY = re.compile(r"[0\s./-]*")  # Outlook writes 0/0/00
_NO_YEAR = ("-", "0000", "1604")  # the last is Apple's
_LEAP_YEAR = 2000


class Row(NamedTuple):
    name: str
    addresses: Sequence[str]  # each may be a list itself
    birthday: str
    anniversary: str = ""


@dataclass
class Cards:
    cards: list[Card] = field(default_factory=list)
    empty: int = 0  # people with neither an address nor a birthday
    left_out: list[str] = field(default_factory=list)  # a sentence for each value that could not be used


def as_cards(rows: Sequence[Row], date_order: DateOrder | None) -> Cards:
    """The file's own dates say more about their order than `date_order` does."""
    order = _order_shown(day.strip() for row in rows for day in (row.birthday, row.anniversary)) or date_order
    found = Cards()
    for row in rows:
        name = one_line(row.name, 120)
        who = name or "A contact with no name"
        addresses: list[str] = []
        for text in filter(str.strip, row.addresses):
            read = list(_addresses(text))
            addresses += read
            if not read:
                found.left_out.append(f'{who}: "{one_line(text, 60)}" is not a mail address.')
        days: dict[str, str | None] = {}
        for occasion, text in (("birthday", row.birthday), ("anniversary", row.anniversary)):
            try:
                days[occasion] = _yearly_day(text.strip(), order)
            except ValueError as error:
                found.left_out.append(f'{who}: the {occasion} "{one_line(text, 40)}" {error}.')
        if addresses or (name and any(days.values())):
            found.cards.append(Card(name=name, addresses=tuple(dict.fromkeys(addresses)), **days))
        else:
            found.empty += 1
    return found


def _addresses(text: str) -> Iterator[str]:
    return filter(None, map(address_in, _SEVERAL.split(text[:5000])))


def _order_shown(days: Iterable[str]) -> DateOrder | None:
    local = list(filter(None, map(_LOCAL_DAY.fullmatch, days)))
    day_first = any(int(day[1]) > 12 for day in local)
    if day_first != any(int(day[3]) > 12 for day in local):
        return "dmy" if day_first else "mdy"
    return "dmy" if local and all(day[2] == "." for day in local) else None


def _worded(text: str) -> str:
    """As a spreadsheet may have rewritten it."""
    words = " ".join(re.split(r"[\s,.-]+", text))
    for form in ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"):
        with suppress(ValueError):
            return datetime.strptime(words, form).replace(tzinfo=UTC).date().isoformat()
    raise ValueError("is not a date such as 1984-03-09")


def _yearly_day(text: str, order: DateOrder | None) -> str | None:
    if _NO_DAY.fullmatch(text):
        return None
    if iso := _ISO_DAY.fullmatch(text):
        year, month, day = filter(None, iso.groups())
    elif local := _LOCAL_DAY.fullmatch(text):
        first, _, second, year = local.groups()
        if order is None and int(first) != int(second) and max(int(first), int(second)) <= 12:
            raise ValueError("has two readings. Import the file again with --date-order dmy or mdy")
        day, month = (first, second) if order == "dmy" or int(first) > 12 else (second, first)
    else:
        return _worded(text)
    try:
        real = date(_LEAP_YEAR if year in _NO_YEAR else int(year), int(month), int(day))
    except ValueError:
        raise ValueError("is not a real day") from None
    return f"--{real:%m-%d}" if year in _NO_YEAR else real.isoformat()
