"""A table's rows, and how they fall into sections under their headings."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from resources.statements.days import readings
from resources.statements.figures import figure
from resources.statements.words import has, is_one_of

MOST_ROWS = 50_000
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\ufeff]")
_AS_TEXT = re.compile(r"""^="(.*)"$|^'(.*)'$|^'(?=[-+\d])(.*)""", re.S)  # ways to keep Excel's hands off


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass
class Section:
    heading: Row | None
    rows: list[Row] = field(default_factory=list)
    above: list[Row] = field(default_factory=list)  # the preamble


def row_of(line: int, cells: Iterable[str]) -> Row:
    """Tidy cells, without the empty ones at the end."""
    tidy = [
        _AS_TEXT.sub(r"\1\2\3", _INVISIBLE.sub("", cell).strip()).strip() if cell else "" for cell in cells
    ]
    while tidy and not tidy[-1]:
        tidy.pop()
    return Row(line, tuple(tidy))


def looks_booked(cells: Sequence[str]) -> bool:
    """Whether there is a date, and apart from it a figure."""
    dated = next((at for at, cell in enumerate(cells) if readings(cell)), None)
    return dated is not None and any(figure(cell) for at, cell in enumerate(cells) if at != dated)


def is_heading(cells: Sequence[str]) -> bool:
    if any(figure(cell) or readings(cell) for cell in cells):
        return False
    dates = {cell for cell in cells if len(cell) < 60 and has(cell, "date")}
    return bool(dates) and any(
        len(cell) < 60 and cell not in dates and has(cell, "amount", "debit", "credit") for cell in cells
    )


def sections(rows: Sequence[Row]) -> list[Section]:
    found = [Section(None)]
    for row in (row for row in rows if row.cells):
        if is_heading(row.cells):
            # The rows since the last transaction introduce this heading.
            earlier = found[-1].rows
            kept = next((at for at in range(len(earlier), 0, -1) if looks_booked(earlier[at - 1].cells)), 0)
            found.append(Section(row, above=earlier[kept if found[-1].heading else 0 :]))
        else:
            found[-1].rows.append(row)
    return [_with_second_line(each) for each in found[1:]] or [_under_unknown_heading(found[0].rows)]


def _with_second_line(section: Section) -> Section:
    """A heading such as "Amount" may span "Debit" and "Credit" in the row below."""
    if not section.heading or not section.rows:
        return section
    top, below = section.heading, section.rows[0]
    if (
        re.search(r"\d", "".join(below.cells))
        or sum(is_one_of(c, "debit", "credit") for c in below.cells) < 2
    ):
        return section
    width = max(len(top.cells), len(below.cells))
    heading = Row(top.line, tuple(below.at(at) or top.at(at) for at in range(width)))
    return Section(heading, section.rows[1:], section.above)


def _under_unknown_heading(rows: list[Row]) -> Section:
    """A heading in words that we don't know is still the wide row of words above the first transaction."""
    booked = [row for row in rows[:200] if looks_booked(row.cells)]
    if not booked:
        return Section(None, rows)
    narrowest = sorted(sum(map(bool, row.cells)) for row in booked)[len(booked) // 2]
    for at, (row, below) in enumerate(pairwise(rows[:60])):
        wordy = not any(figure(cell) or readings(cell) for cell in row.cells)
        if wordy and sum(map(bool, row.cells)) >= narrowest and looks_booked(below.cells):
            return Section(row, rows[at + 1 :], rows[:at])
    return Section(None, rows)
