"""Dates that are spread over three columns, for the day, the month and the year."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from resources.statements.days import real_day
from resources.statements.rows import Row, is_heading
from resources.statements.words import has, is_one_of, month_of

_PARTS = ("day_part", "month_part", "year_part")
_DEEPEST = 60  # rows that may stand above the first headings


def with_whole_dates(rows: Sequence[Row]) -> Iterator[Row]:
    """The day's column is given the whole date, and the other two are emptied."""
    places: tuple[int, ...] = ()
    for number, row in enumerate(rows):
        wordy = (number < _DEEPEST or places) and not re.search(r"\d", "".join(row.cells))
        if wordy and (found := _places(row)):
            places = found
            yield _with(row, places, "Date")
            continue
        if wordy and is_heading(row.cells):
            places = ()
        whole = _whole(*map(row.at, places)) if places else ""
        yield _with(row, places, whole) if whole else row


def _places(heading: Row) -> tuple[int, ...]:
    """Of three neighbours that name the parts. Beside a whole date they only repeat it."""
    if any(is_one_of(cell, "plain_date") for cell in heading.cells):
        return ()
    orders = (each for at in range(len(heading.cells) - 2) for each in permutations(range(at, at + 3)))
    return next((each for each in orders if all(map(has, map(heading.at, each), _PARTS))), ())


def _whole(day: str, month: str, year: str) -> str:
    """A day that doesn't exist is written too, so that its line is refused."""
    day, month, year = (re.sub(r"\.0?$|[日月年일월년]$", "", each) for each in (day, month, year))
    if not (day.isdecimal() and year.isdecimal()):
        return ""
    return str(real_day(year, month_of(month) or month, day) or f"{year}-{month}-{day}?")


def _with(row: Row, places: tuple[int, ...], whole: str) -> Row:
    changed = dict(zip(places, (whole, "", ""), strict=True))
    return Row(row.line, tuple(changed.get(at, cell) for at, cell in enumerate(row.cells)))
