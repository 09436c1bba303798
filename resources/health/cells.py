"""The days and numbers of a table of measurements. A whole column settles how each of its cells is read."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from resources.language_packs import date_reader
from rules.errors import InputError
from rules.plain_text import one_line
from rules.records.settings import DateOrder

_YEAR_FIRST = re.compile(r"((?:19|20)\d\d)(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))(?![\d])")
_YEAR_LAST = re.compile(r"(?:[^\W\d]+\.?,? )?(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?!\d)")
_WORDED = re.compile(r"(?=.*[^\W\d]{3}).*?(?:\d{4}|\d-[^\W\d]+-\d\d\b|^\d\d? [^\W\d]+ \d\d(?![\d:]))")
_SERIAL = re.compile(r"([345]\d{4})(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_QUANTITY = re.compile(
    r"([-+−]?(?:\d[\d.,'’ ]*|[.,]\d+)(?<=\d)(?:[eE][-+]?\d\d?)?) ?((?:[^\W\d]|[%°/])\D{0,11})?"
)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")
_LARGEST = 10**9


class Cell(NamedTuple):
    line: int
    text: str

    def fault(self, why: str) -> InputError:
        return InputError(f'"{one_line(self.text, 30)}" in line {self.line} {why}')


def is_a_day(text: str) -> bool:
    """By its shape alone."""
    return bool(_YEAR_FIRST.match(text) or _YEAR_LAST.match(text) or _SERIAL.fullmatch(text) or _worded(text))


def days_in(cells: Sequence[Cell], order: DateOrder | None) -> list[date]:
    """The day as it is written, whatever time and zone follow it."""
    local = list(filter(None, (_YEAR_LAST.match(each.text) for each in cells)))
    if any(int(each[1]) > 12 for each in local) or all(each[2] == "." for each in local):
        order = "dmy"
    elif any(int(each[3]) > 12 for each in local):
        order = "mdy"
    return [_day(each, order) for each in cells]


def _day(cell: Cell, order: DateOrder | None) -> date:
    if iso := _YEAR_FIRST.match(cell.text):
        year, month, day = map(int, filter(None, iso.groups()))
    elif local := _YEAR_LAST.match(cell.text):
        day, month, year = int(local[1]), int(local[3]), int(local[4])
        if order is None and day != month:
            raise cell.fault(
                "has two readings. Give --date-order dmy or mdy, or run: cos config set date_order dmy"
            )
        day, month = (month, day) if order == "mdy" else (day, month)
        year += 2000 * (year < 100)
    elif serial := _SERIAL.fullmatch(cell.text):
        return _SPREADSHEET_EPOCH + timedelta(days=int(serial[1]))
    elif worded := _worded(cell.text):
        return worded
    else:
        raise cell.fault("is not a date. Write it as 2026-07-31")
    try:
        return date(year, month, day)
    except ValueError:
        raise cell.fault("is not a day of the calendar. Correct it") from None


def _worded(text: str) -> date | None:
    """Only with a year, since a table is read long after it was written."""
    dated = _WORDED.match(text[:60])
    return _read_words(dated[0]) if dated else None


@lru_cache(maxsize=1024)
def _read_words(text: str) -> date | None:
    spelt = re.sub(r"(?<=[^\W\d])[- ](\d\d)$", r" 20\1", text).replace("-", " ")
    found = date_reader().find(spelt, today=date(2000, 1, 1), order=None, language=None)
    return next((each.date for each in found if each.date and str(each.date.year) in each.text), None)


def quantity(text: str) -> tuple[str, str] | None:
    """The number as it is written, and any unit after it."""
    match = _QUANTITY.fullmatch(text)
    return (re.sub(r"['’ ]", "", match[1]).replace("−", "-"), (match[2] or "").strip()) if match else None


def decimal_mark(numbers: Iterable[str]) -> str | None:
    """The one that these numbers show. 1,234 shows none."""
    marks = {
        max(",.", key=each.rfind)
        for each in numbers
        if {",", "."} & set(each) and not _GROUPED.fullmatch(each)
    }
    return marks.pop() if len(marks) == 1 else None


def number_in(cell: Cell, mark: str | None, *, is_count: bool) -> Decimal:
    """`cell` holds the number alone. `mark` is the decimal mark, if the file shows it."""
    text = cell.text
    if grouped := _GROUPED.fullmatch(text):
        if not (is_count or grouped[2] or mark):
            raise cell.fault(
                "may be a decimal or thousands. Write it with fewer decimals, or with no separator"
            )
        is_thousands = is_count or grouped[2] or grouped[1] != mark
        text = text.replace(grouped[1], "" if is_thousands else ".")
    else:
        own = max(",.", key=text.rfind)
        text = text.replace("," if own == "." else ".", "").replace(own, ".")
    try:
        if abs(value := Decimal(text)) < _LARGEST:
            return value
    except ArithmeticError:
        pass
    raise cell.fault("is not a measurement. Correct it")
