"""Spreadsheets into rows: Excel and OpenDocument, and the HTML and XML that banks pass off as Excel."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING

from resources.statements.refusal import refusal
from resources.statements.rows import Row, row_of
from rules.plain_text import megabytes

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

MOST_UNPACKED = 100_000_000
_MOST_CELLS = 20_000_000
_WIDEST = 500
_SAVE_AS_CSV = "Open it in a spreadsheet program and save it as CSV."
_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})""")


def workbook_sheets(data: bytes) -> list[list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    if data.startswith(b"PK"):
        _check_archive(data)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        grids = [book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in shown]
    except PasswordError:
        raise refusal("The workbook has a password", _SAVE_AS_CSV) from None
    except CalamineError:
        raise refusal("The file is damaged, has a password, or is no workbook", _SAVE_AS_CSV) from None
    return [[row_of(line, map(_text, cells)) for line, cells in enumerate(grid, 1)] for grid in grids]


def html_rows(text: str) -> list[Row]:
    from selectolax.lexbor import LexborHTMLParser

    # A row that holds a table is only layout.
    rows = (row for row in LexborHTMLParser(text).css("tr") if not row.css_first("table"))
    return [row_of(line, _html_cells(row)) for line, row in enumerate(rows, 1)]


def xml_sheets(text: str) -> list[list[Row]]:
    """Excel 2003's XML."""
    from resources.statements.markup import xml_root

    sheets: list[list[Row]] = []
    for sheet in xml_root(text).iter("Worksheet"):
        sheets.append([])
        for line, row in enumerate(sheet.iter("Row"), 1):
            cells: list[str] = []
            for cell in row.findall("Cell"):
                cells += [""] * (_span(cell.get("Index")) - 1 - len(cells))
                value = "".join(part for data in cell.findall("Data") for part in data.itertext())
                numeric = cell.find("Data[@Type='Number']") is not None and re.fullmatch(r"-?\d+\.\d+", value)
                cells += [_text(float(value)) if numeric else value, *[""] * _span(cell.get("MergeAcross"))]
            sheets[-1].append(row_of(line, cells))
    return sheets


def _check_archive(data: bytes) -> None:
    """A small workbook can unpack to gigabytes, or ask for a grid of billions of cells."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                raise refusal("The file is an archive", "Unpack it, and use the files inside.")
            if sum(each.file_size for each in archive.infolist()) > MOST_UNPACKED:
                raise refusal(f"The workbook unpacks to over {megabytes(MOST_UNPACKED)}", _SAVE_AS_CSV)
            sheets = [archive.read(name) for name in archive.namelist() if "worksheets/" in name]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
        raise refusal("The workbook is damaged or cut short") from None
    for places in filter(None, map(_CELL.findall, sheets)):
        width = max(26 ** (len(letters) - 1) * (letters[0] - ord("A") + 2) for letters, _ in places)
        if width * max(int(row) for _, row in places) > _MOST_CELLS:
            raise refusal(
                f"A sheet spans over {_MOST_CELLS:,} cells", "Delete the stray cells far out in it."
            )


def _text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()[:10]
    if isinstance(value, float):
        # Fifteen digits are all that a spreadsheet keeps; the rest is binary noise.
        text = format(Decimal(f"{round(value, 8):.15g}"), "f")
        return text + "0" * bool(re.search(r"\.\d{3}$", text))  # or 1.234 might be read as thousands
    return str(value)


def _html_cells(row: "LexborNode") -> Iterator[str]:
    for cell in row.css("td, th"):
        for gap in cell.css("br"):
            gap.replace_with(" ")
        yield cell.text()
        yield from [""] * (_span(cell.attributes.get("colspan")) - 1)


def _span(text: str | None) -> int:
    return min(int(text[:9]), _WIDEST) if text and text.isdecimal() else 0
