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
    first = section.rows[0]
    if not section.heading and not section.above and len(first.cells) > width and _is_title(first, layout):
        return straightened(Section(None, section.rows[1:], [first]))
    mended = {
        row.line: _mended(row, width, layout, bool(regular)) for row in booked if len(row.cells) > width
    }
    return Section(section.heading, [mended.get(row.line, row) for row in section.rows], section.above)


def _mended(row: Row, width: int, layout: Layout, unusual: bool) -> Row:
    for column in layout.of_kind("amount", "debit", "credit", "figure"):
        whole, rest = row.at(column.at), row.at(column.at + 1)
        decimals = layout.heading.cells or any(each.point for each in column.figures)
        if decimals and re.fullmatch(r"\D{0,3}[\d.]*\d", whole) and _continues(whole, rest):
            raise refusal(f"A separator seems to split the amount on line {row.line}", _QUOTE_IT)
    if mended := _in_columns(row, width, layout) if unusual else row:
        return mended
    raise refusal(f"Line {row.line} has more cells than there are columns", _QUOTE_IT)


def _in_columns(row: Row, width: int, layout: Layout) -> Row | None:
    # If the row fits as it is, only a last column of text can have run over.
    fits = _fits(row, layout)
    for column in (each for each in reversed(layout.descriptions) if not fits or each.at == width - 1):
        end = column.at + len(row.cells) - width + 1
        parts = row.cells[column.at : end]
        mended = Row(row.line, (*row.cells[: column.at], ", ".join(parts), *row.cells[end:]))
        # Money that would vanish into the text was never part of it.
        priced = any(not part or ((found := figure(part)) and found.point) for part in parts[1:])
        if not priced and _fits(mended, layout):
            return mended
    return row if fits else None


def _is_title(row: Row, layout: Layout) -> bool:
    """Such as the account and its balance, with a date where no transaction has one."""
    return not any(readings(row.at(each.at)) for each in layout.dates) and not _in_columns(
        row, len(row.cells) - 1, layout
    )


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
