"""Rows that a separator without quotes has pushed out of their columns."""

import re
from collections import Counter

from resources.statements.columns import Layout
from resources.statements.days import readings
from resources.statements.figures import figure, is_blank
from resources.statements.refusal import refusal
from resources.statements.rows import Row, Section, looks_booked

_QUOTE_IT = "Put quotes around the cell that holds a separator, or export the file again."


def straightened(section: Section) -> Section:
    """Text that was split is joined again. An amount that was split is refused."""
    booked = [row for row in section.rows if looks_booked(row.cells)]
    if not booked:
        return section
    widths = Counter(len(row.cells) for row in booked)
    width = len(section.heading.cells) if section.heading else min(widths, key=lambda w: (-widths[w], w))
    if max(widths) <= width:
        return section
    regular = [row for row in booked if len(row.cells) <= width]
    layout = Layout(Section(section.heading, regular or booked))
    mended = {
        row.line: _mended(row, width, layout, bool(regular)) for row in booked if len(row.cells) > width
    }
    return Section(section.heading, [mended.get(row.line, row) for row in section.rows], section.above)


def _mended(row: Row, width: int, layout: Layout, unusual: bool) -> Row:
    for column in layout.of_kind("amount", "debit", "credit", "figure"):
        whole, rest = row.at(column.at), row.at(column.at + 1)
        decimals = layout.heading.cells or any(each.point for each in column.figures)
        if decimals and re.fullmatch(r"\D{0,3}[1-9]?[\d.]*\d", whole) and _continues(whole, rest):
            raise refusal(f"A separator seems to split the amount on line {row.line}", _QUOTE_IT)
    extra = len(row.cells) - width
    if not unusual or _fits(row, layout):
        return row
    for column in layout.of_kind("text"):
        end = column.at + extra + 1
        cells = (*row.cells[: column.at], ", ".join(row.cells[column.at : end]), *row.cells[end:])
        if column in layout.descriptions and _fits(Row(row.line, cells), layout):
            return Row(row.line, cells)
    raise refusal(f"Line {row.line} has more cells than there are columns", _QUOTE_IT)


def _continues(whole: str, rest: str) -> bool:
    if re.search(r"\.\d\d?$", whole) or not re.search("[1-9]", whole + rest):
        return False
    return bool(re.fullmatch(r"\d{1,2}" if "." in whole else r"\d{1,2}|\d{3}(?:\.\d+)?", rest))


def _fits(row: Row, layout: Layout) -> bool:
    money = (row.at(each.at) for each in layout.of_kind("amount", "debit", "credit", "balance", "figure"))
    days = (row.at(each.at) for each in layout.dates)
    return all(is_blank(cell) or figure(cell) for cell in money) and all(
        not cell or readings(cell, headed=True) for cell in days
    )
