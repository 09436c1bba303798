"""The numbers of a table of measurements. A whole column settles how each of its cells is read."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from rules.errors import InputError

_QUANTITY = re.compile(
    r"([-+−]?(?:\d[\d.,'’ ]*|[.,]\d+)(?<=\d)(?:[eE][-+]?\d\d?)?) ?((?:[^\W\d]|[%°/])\D{0,11})?"
)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")
_STONES = re.compile(r"(\d\d?) ?st (\d\d?(?:\.\d+)?) ?(?:lbs?)?", re.IGNORECASE)
_HOURS = re.compile(r"(\d\d?) ?(?:h|hrs?|:) ?([0-5]?\d) ?(?:m|min)?", re.IGNORECASE)
_LENGTH_OF_TIME = re.compile(r"(?:(?:total|time) )?a?sleep(?: duration)?|duration", re.IGNORECASE)
_LARGEST = 10**9


class Cell(NamedTuple):
    line: int
    text: str

    def fault(self, why: str) -> InputError:
        """It quotes nothing, since it may stand in a brief."""
        return InputError(f"line {self.line} {why}")


def quantity(text: str) -> tuple[str, str] | None:
    """The number as it is written, and any unit after it."""
    match = _QUANTITY.fullmatch(text)
    return (re.sub(r"['’ ]", "", match[1]).replace("−", "-"), (match[2] or "").strip()) if match else None


def in_one_unit(text: str, measure: str) -> str:
    """Stones and pounds as pounds, and hours and minutes as hours. Elsewhere 7:30 is a time of day."""
    if stones := _STONES.fullmatch(text):
        return f"{int(stones[1]) * 14 + Decimal(stones[2]):.2f} lb"
    if _LENGTH_OF_TIME.fullmatch(measure) and (hours := _HOURS.fullmatch(text)):
        return f"{int(hours[1]) + Decimal(hours[2]) / 60:.2f} h"
    return text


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
            raise cell.fault("has a mark that may be decimal or thousands. Round it, or leave the mark out")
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
    raise cell.fault("has a number that is no measurement. Correct it")
