"""Text with separators, into rows."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from resources.statements.rows import MOST_ROWS, Row, is_heading, looks_booked, row_of

_SEPARATORS = "\t;,|~^:"
_MOST_LABELS = 20
_SAMPLE = 60_000  # characters that the separator is chosen on


def delimited_rows(text: str) -> list[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text) + 1))
    if declared := re.match(r'\s*"?sep=(.)"?[,;\t]*(?=\n)', text, re.I):
        text = "\n" * declared[0].count("\n") + text[declared.end() :]
    if labelled := _labelled_rows(text):
        return labelled
    # A spreadsheet that opened the file with the wrong separator saves each line as one quoted cell.
    unwrapped = re.sub(r'(?m)^"((?:[^"\n]|"")*)"[;,]*$', lambda line: line[1].replace('""', '"'), text)
    spaced = re.sub(r"(?m)^(\d\d[-/.]\d\d[-/.]\d{2,4}|\d{4}-\d\d-\d\d) (?![ \d])| {2,}", "\\1\t", text)
    ways = [(text, mark) for mark in _SEPARATORS] + [(spaced, "\t")]
    ways += [(unwrapped, mark) for mark in _SEPARATORS[:3] if unwrapped != text]
    rows = _rows(*max(ways, key=lambda way: _fitness(way[0][:_SAMPLE], way[1])))
    return list(islice((row for row in rows if row.cells), MOST_ROWS + 1))


def _labelled_rows(text: str) -> list[Row]:
    """Transactions written as paragraphs of "Date: …" and "Amount: …", under a heading of their labels."""
    records: list[tuple[int, dict[str, str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        label, colon, value = line.partition(":")
        if colon and label == "Date":
            if len(records) > MOST_ROWS:
                break
            records.append((number, {}))
        if colon and records:
            records[-1][1][label] = value
    labels = list(dict.fromkeys(label for _, record in records for label in record))
    if not records or "Amount" not in records[0][1] or len(labels) > _MOST_LABELS:
        return []
    rows = [row_of(number, (record.get(label, "") for label in labels)) for number, record in records]
    return [row_of(0, labels), *rows]


def _fitness(text: str, mark: str) -> tuple[bool, int]:
    rows = list(islice((row for row in _rows(text, mark) if row.cells), 150)) if mark in text else []
    return any(is_heading(row.cells) for row in rows), sum(looks_booked(row.cells) for row in rows)


def _rows(text: str, mark: str) -> Iterator[Row]:
    lines = text.split("\n")
    reader = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)
    start = 0
    for cells in reader:
        spanned = lines[start : reader.line_num]
        if len(spanned) > 1 and _swallowed(cells, mark):
            # A stray quote has run on over other transactions, so each of these lines stands alone.
            yield from (row_of(start + at, _alone(line, mark)) for at, line in enumerate(spanned, 1))
        elif cells:
            yield row_of(start + 1, cells)
        start = reader.line_num


def _swallowed(cells: list[str], mark: str) -> bool:
    parts = (line.split(mark) for cell in cells if "\n" in cell for line in cell.split("\n")[1:])
    inner = (row_of(0, part).cells for part in parts)
    stray = cells[-1].endswith("\n") and mark in cells[-1]
    return stray or any(each and (looks_booked(each) or (len(each) > 1 and _dated(each))) for each in inner)


def _dated(cells: tuple[str, ...]) -> bool:
    return looks_booked((cells[0], "0")) and not cells[1]


def _alone(line: str, mark: str) -> list[str]:
    if line.count('"') % 2:
        return [cell.strip('"') for cell in line.split(mark)]
    return next(csv.reader([line], delimiter=mark, skipinitialspace=True), [])
