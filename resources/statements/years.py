"""Dates written without their year, in a table whose preamble gives the period."""

import re
from datetime import date, timedelta

from resources.statements.days import readings
from resources.statements.rows import Row, Section
from resources.statements.words import has

_FULL_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?\.?[ -]\w+\.?[ -]\d{4}|[^\W\d]+ \d\d?,? \d{4}"
)
_DAY_AND_MONTH = re.compile(r"\d\d?[-/.]\d\d?\.?|\d\d?\.?[ /-]?[^\W\d]{3,9}\.?|[^\W\d]{3,9}\.? \d\d?")
_AFTER = timedelta(days=7)  # a line may be booked a little after the statement's last day


def with_years(section: Section, remarks: list[str]) -> Section:
    """Each date falls in the year that ends on the last day named above the table."""
    if not section.heading:
        return section
    columns = {at for at, heading in enumerate(section.heading.cells) if has(heading, "date")}
    if any(readings(row.at(at), headed=True) for row in section.rows[:50] for at in columns):
        return section
    named = _FULL_DATE.findall(" ; ".join(cell for row in section.above for cell in row.cells))
    if not (last := max((day for text in named for day in readings(text).values()), default=None)):
        return section
    rows = [
        Row(
            row.line,
            tuple(_dated(cell, last) if at in columns else cell for at, cell in enumerate(row.cells)),
        )
        for row in section.rows
    ]
    remarks += ["The dates have no year, so it was taken from above the table."] * (rows != section.rows)
    return Section(section.heading, rows, section.above)


def _dated(cell: str, last: date) -> str:
    """Unchanged if the year hangs on the order of day and month, and so refused."""
    if not _DAY_AND_MONTH.fullmatch(cell):
        return cell
    mark = next((each for each in "-/." if each in cell), " ")
    this_year, year_before = (f"{cell.rstrip('.')}{mark}{last.year - back}" for back in (0, 1))
    past = [day <= last + _AFTER for day in readings(this_year).values()]
    if any(past) and not any(last - day < timedelta(days=62) for day in readings(year_before).values()):
        return this_year
    return cell if any(past) else year_before
