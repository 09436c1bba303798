"""Rows as aligned text that is harmless on a terminal."""

import json
import unicodedata
from collections.abc import Iterable, Sequence

from rules.plain_text import one_line

_WIDEST = 100


def text_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    heading, *body = ([_cell(value) for value in row] for row in (columns, *rows))
    widths = [max(map(_width, column)) for column in zip(heading, *body, strict=True)]
    return "\n".join(
        "  ".join(
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in (heading, ["-" * width for width in widths], *body)
    )


def _cell(value: object) -> str:
    if value is None:
        return ""
    return one_line(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), _WIDEST)


def _width(text: str) -> int:
    spacing = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)
