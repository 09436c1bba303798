"""Measurements as CSV: a column for each measure, or a row for each with its name and unit."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from resources.health.cells import Cell, decimal_mark, in_one_unit, number_in, quantity
from resources.health.daily import Days, measure_named
from resources.statements.days import readings as as_days
from resources.statements.days import settle_days
from rules.errors import InputError
from rules.life.wording import words_of
from rules.records.settings import DateOrder

_DAY = re.compile(r"\b(?:date|day|datum|tag|fecha|dia|jour|when|datetime|timestamp|start ?date)\b")
_TIME = re.compile(r"\b(?:time|zeit|uhrzeit|heure|hora|start|recorded|measured)\b")
_NAME = re.compile(r"(?:(?:measurement|data) )?(?:type|name)|measure(?:ment)?|metric|typ|art|mesure|medida")
_VALUE = re.compile(r"value|reading|result|amount|quantity|qty|wert|valeur|valor")
_UNIT = re.compile(r"units?|einheit|unite|unidad")
_NO_MEASURE = re.compile(
    r"|no|nr|row|index|unnamed \d+|.*\b(?:ids?|notes?|comments?|remarks?|notiz|kommentar|serial|user|timezone"
    r"|zone|offset|version|year|month|week|latitude|longitude|phone|device|source|record type)\b.*"
)
_UNITS = r"kg|lbs?|mmhg|bpm|mg/dl|mmol/l|cm|km|kcal|%|°[cf]"
_HEADING_UNIT = re.compile(rf"(.+?)(?: ?[(\[](.{{1,12}})[)\]]|[ _,]+(?:in )?({_UNITS}))", re.IGNORECASE)
_PRESSURE = re.compile(r"(\d{2,3}) ?/ ?(\d{2,3})(?: ?mm ?hg)?", re.IGNORECASE)
_NOTHING = re.compile(r"[-–—?. ]*|#?n/?a|nan|null|none", re.IGNORECASE)
_SUMMING_UP = re.compile(
    r"(?:grand |sub)?total|sum|average|avg|mean|min|max|summe|durchschnitt|moyenne|media", re.I
)


class _Reading(NamedTuple):
    day: date
    cell: Cell
    unit: str


@dataclass
class _Table:
    headings: list[str]
    day_column: int
    rows: list[tuple[int, list[str]]] = field(default_factory=list)

    def column(self, name: re.Pattern[str]) -> int | None:
        return next((place for place, each in enumerate(self.headings) if name.fullmatch(_plain(each))), None)


def read_table(text: str, order: DateOrder | None) -> tuple[Days, list[str]]:
    """The values, and a sentence for each cell that was left out."""
    text = unicodedata.normalize("NFKC", text)
    separator, tables = max(
        ((mark, _tables(text, mark)) for mark in ",;\t|"),
        key=lambda each: max((len(table.headings) for table in each[1]), default=0),
    )
    measures: defaultdict[str, list[_Reading]] = defaultdict(list)
    left_out: list[str] = []
    for table in tables:
        for measure, reading in _readings(table, order, left_out):
            measures[measure].append(reading)
    if not measures and (not tables or any(each.rows for each in tables)):
        raise InputError('it has no measurements under headings such as "Date,Weight (kg)". Add such a line')
    shown = decimal_mark(each.cell.text for readings in measures.values() for each in readings)
    days = Days()
    for measure, readings in measures.items():
        mark = (
            decimal_mark(each.cell.text for each in readings) or shown or ("." if separator == "," else None)
        )
        units = {each.unit for each in readings} - {""}
        usual = units.pop() if len(units) == 1 else ""
        for day, cell, unit in readings:
            days.add(day, measure, unit or usual, number_in(cell, mark, is_count=measure == "steps"))
    return days, left_out


def _tables(text: str, separator: str) -> list[_Table]:
    """A file may hold several, one below the other, with titles between them."""
    tables: list[_Table] = []
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for raw in reader:
            cells = [" ".join(each.split()).lstrip("'\ufeff") for each in raw]
            column = _day_column(cells)
            if column is not None:
                tables.append(_Table(cells, column))
            elif tables and any(cells):
                tables[-1].rows.append((reader.line_num, cells))
    except csv.Error:
        return []
    return [each for each in tables if each.rows] or tables


def _day_column(cells: Sequence[str]) -> int | None:
    """Only a line of headings has one."""
    if any(quantity(each) or as_days(each) for each in cells) or sum(map(bool, cells)) < 2:
        return None
    plain = [_plain(each) for each in cells]
    named = (place for word in (_DAY, _TIME) for place, each in enumerate(plain) if word.search(each))
    return next(named, None)


def _readings(table: _Table, order: DateOrder | None, left_out: list[str]) -> Iterator[tuple[str, _Reading]]:
    rows = list(_dated_rows(table))
    days = settle_days([(line, cells[table.day_column]) for line, cells in rows], table.headings, order, [])
    name, value, unit = map(table.column, (_NAME, _VALUE, _UNIT))
    for column in [value] if value is not None else _measured_columns(table, rows):
        for day, (line, cells) in zip(days, rows, strict=True):
            heading = cells[name] if name is not None and value is not None else table.headings[column]
            measure, own_unit = _measure(heading)
            text = in_one_unit(cells[column], measure)
            if pressure := _PRESSURE.fullmatch(text):
                yield "systolic", _Reading(day, Cell(line, pressure[1]), "")
                yield "diastolic", _Reading(day, Cell(line, pressure[2]), "")
            elif measure and (read := quantity(text)):
                said = read[1] or own_unit or (cells[unit] if unit is not None else "")
                yield measure, _Reading(day, Cell(line, read[0]), said)
            elif not _NOTHING.fullmatch(text):
                left_out.append(f"line {line}, column {column + 1}")


def _dated_rows(table: _Table) -> Iterator[tuple[int, list[str]]]:
    """A reading with no day is refused, and a title, a note or a total is passed over."""
    width = len(table.headings)
    for line, cells in table.rows:
        filled = cells + [""] * (width - len(cells))
        day = Cell(line, filled[table.day_column])
        if as_days(day.text, headed=True):
            if any(filled[width:]):
                raise day.fault("has more cells than there are headings. Put a decimal comma in quotes")
            yield line, filled
        elif (
            sum(map(bool, cells)) > 1
            and any(map(_is_a_value, cells))
            and not any(map(_SUMMING_UP.match, cells))
        ):
            raise day.fault("has no real date with a year. Write it as 2026-07-31")


def _measured_columns(table: _Table, rows: Sequence[tuple[int, list[str]]]) -> Iterator[int]:
    """Those that hold mostly numbers. Of two with one name, neither could be told from the other."""
    seen: Counter[tuple[str, str]] = Counter()
    for column, heading in enumerate(table.headings):
        plain = _plain(heading)
        is_when = column == table.day_column or _DAY.fullmatch(plain) or _TIME.fullmatch(plain)
        texts = (in_one_unit(cells[column], plain) for _, cells in rows)
        filled = [each for each in texts if not _NOTHING.fullmatch(each)]
        if is_when or _NO_MEASURE.fullmatch(plain) or 2 * sum(map(_is_a_value, filled)) < max(len(filled), 1):
            continue
        seen[_measure(heading)] += 1
        if max(seen.values()) > 1:
            raise InputError(f"column {column + 1} has the heading of an earlier one. Rename it")
        yield column


def _is_a_value(text: str) -> bool:
    return bool(_PRESSURE.fullmatch(text) or quantity(text))


def _measure(heading: str) -> tuple[str, str]:
    match = _HEADING_UNIT.fullmatch(heading[:100])
    name, unit = (match[1], match[2] or match[3]) if match else (heading, "")
    return measure_named(name), unit.lower() if unit.lower() in (
        "kg",
        "lb",
        "lbs",
        "cm",
        "km",
        "kcal",
    ) else unit


def _plain(heading: str) -> str:
    return " ".join(words_of(heading[:100].replace("_", " ")))
