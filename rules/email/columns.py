"""Turns a small table of sums into labelled lines, where its cells are parted only by spaces."""

import re

_FEWEST_CELLS, _LONGEST_ROW = 3, 120
_SIGNS = "$£€"
_SUM = rf"-?[{_SIGNS}] ?-?\d[\d.,]*|-?\d[\d.,]* ?€"
_CELL = re.compile(rf"{_SUM}|\d\d? [^\W\d]{{3,9}} \d{{4}}|[^\W\d]{{3,9}} \d\d?, \d{{4}}|\S+")
# Each heading begins with a capital or a number, as in "Total Paid Balance due".
_NEXT_HEADING = re.compile(r" (?=[A-ZÀ-Ý\d])")
_HEADINGS = rf"[A-ZÀ-Ý][^\n{_SIGNS}.,:|]{{8,{_LONGEST_ROW}}}+"
_FIGURES = rf"(?=[^\n{_SIGNS}]*+[{_SIGNS}])[^\n:|]{{5,{_LONGEST_ROW}}}+"
_TWO_ROWS = re.compile(rf"\n({_HEADINGS})\n({_FIGURES})(?![^\n])")


def as_labelled_lines(text: str) -> str:
    return _TWO_ROWS.sub(_labelled, f"\n{text}")[1:] if any(map(text.__contains__, _SIGNS)) else text


def _labelled(rows: re.Match[str]) -> str:
    """Only as many cells as headings, most of them figures, show that two lines are a table."""
    headings, cells = _NEXT_HEADING.split(rows[1]), _CELL.findall(rows[2])
    figures = sum(any(map(str.isdigit, cell)) for cell in cells)
    if len(headings) != len(cells) or figures < _FEWEST_CELLS or figures < len(cells) - 1:
        return rows[0]
    return "".join(f"\n{heading}: {cell}" for heading, cell in zip(headings, cells, strict=True))
