"""Spreadsheets into rows: Excel and OpenDocument, and the HTML and XML that banks pass off as Excel."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING

from resources.statements.refusal import refusal
from resources.statements.rows import MOST_ROWS, Row, row_of
from rules.plain_text import megabytes

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

    from selectolax.lexbor import LexborNode

MOST_UNPACKED = 100_000_000
_MOST_CELLS = 20_000_000
_WIDEST = 500
_SAVE_AS_CSV = "Open it in a spreadsheet program and save it as CSV."
_NOT_OF_A_TABLE = re.compile(r"</?(?!(?:table|tr|td|th|br|style|script)\b)[a-z][^<>]*+>", re.I)
_CONTENT = "content.xml"
_OPEN_DOCUMENT_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?![\w-])([^<]*+)")
_REPEATED = re.compile(rb"""-repeated\s*=\s*["']\+?0*(\d{1,12})""")
_SPACES = re.compile(rb"""text:c\s*=\s*["']\+?0*(\d{1,12})""")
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
    except BaseException as error:
        # A length of time beyond any calendar overflows, or makes the reader panic, which is no Exception.
        if not (isinstance(error, CalamineError | OverflowError) or type(error).__name__ == "PanicException"):
            raise
        raise refusal("The file is damaged, has a password, or is no workbook", _SAVE_AS_CSV) from None
    return [_rows(map(_text, cells) for cells in grid) for grid in grids]


def html_rows(text: str) -> list[Row]:
    from selectolax.lexbor import LexborHTMLParser

    from resources.mail.html_text import is_too_deep

    # Old exports leave a <font> open in every cell.
    if is_too_deep(text) and is_too_deep(text := _NOT_OF_A_TABLE.sub("", text)):
        raise refusal("Its tables are nested too deeply", _SAVE_AS_CSV)
    # A row that holds a table is only layout.
    rows = (row for row in LexborHTMLParser(text).css("tr") if not row.css_first("table"))
    return _rows(_placed(_html_cells(row)) for row in rows)


def xml_sheets(text: str) -> list[list[Row]]:
    """Excel 2003's XML."""
    from resources.statements.markup import xml_root

    sheets = xml_root(text).iter("Worksheet")
    return [_rows(_placed(_xml_cells(row)) for row in sheet.iter("Row")) for sheet in sheets]


def _check_archive(data: bytes) -> None:
    """A small workbook can unpack to gigabytes, or ask for a grid of billions of cells."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                raise refusal("The file is an archive", "Unpack it, and use the files inside.")
            _check_unpacked(sum(each.file_size for each in archive.infolist()))
            sheets = [archive.read(name) for name in archive.namelist() if "worksheets/" in name]
            content = archive.read(_CONTENT) if _CONTENT in archive.namelist() else b""
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
        raise refusal("The workbook is damaged or cut short") from None
    _check_unpacked(sum(map(int, _SPACES.findall(content))))
    cells = _open_document_cells(content)
    for places in filter(None, map(_CELL.findall, sheets)):
        width = max(26 ** (len(letters) - 1) * (letters[0] - ord("A") + 2) for letters, _ in places)
        cells = max(cells, width * max(int(row) for _, row in places))
    if cells > _MOST_CELLS:
        raise refusal(f"A sheet spans over {_MOST_CELLS:,} cells", "Delete the stray cells far out in it.")


def _check_unpacked(size: int) -> None:
    if size > MOST_UNPACKED:
        raise refusal(f"The workbook unpacks to over {megabytes(MOST_UNPACKED)}", _SAVE_AS_CSV)


def _open_document_cells(content: bytes) -> int:
    """In the largest sheet, up to its last value. One tag may stand for a million rows."""
    most = rows = columns = width = 0
    for tag in _OPEN_DOCUMENT_TAG.finditer(content):
        times = int(found[1]) if (found := _REPEATED.search(tag[2])) else 1
        if tag[1] == b"table":
            rows = width = 0
        elif tag[1] == b"table-row":
            rows, columns = rows + times, 0
        else:
            columns += times
            if b"value" in tag[2]:
                width = max(width, columns)
                most = max(most, rows * width)
    return most


def _text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()[:10]
    if isinstance(value, float):
        # Fifteen digits are all that a spreadsheet keeps; the rest is binary noise.
        text = format(Decimal(f"{round(value, 8):.15g}"), "f")
        return text + "0" * bool(re.search(r"\.\d{3}$", text))  # or 1.234 might be read as thousands
    return str(value)


def _rows(grid: Iterable[Iterable[str]]) -> list[Row]:
    """Only one more than a statement may have, which is enough to refuse it."""
    rows = (row_of(line, cells) for line, cells in enumerate(grid, 1))
    return list(islice((row for row in rows if row.cells), MOST_ROWS + 1))


def _placed(cells: Iterable[tuple[int, str]]) -> list[str]:
    """From columns and their texts. A span of a few bytes must not cost hundreds of empty cells."""
    placed: list[str] = []
    for column, text in cells:
        if text.strip():
            placed += [*[""] * (min(column, _WIDEST) - len(placed)), text]
    return placed


def _xml_cells(row: "Element") -> Iterator[tuple[int, str]]:
    column = 0
    for cell in row.findall("Cell"):
        column = max(column, _span(cell.get("Index")) - 1)
        value = "".join(part for data in cell.findall("Data") for part in data.itertext())
        numeric = cell.find("Data[@Type='Number']") is not None and re.fullmatch(r"-?\d+\.\d+", value)
        yield column, _text(float(value)) if numeric else value
        column += 1 + _span(cell.get("MergeAcross"))


def _html_cells(row: "LexborNode") -> Iterator[tuple[int, str]]:
    column = 0
    for cell in row.css("td, th"):
        for gap in cell.css("br"):
            gap.replace_with(" ")
        yield column, cell.text()
        column += max(_span(cell.attributes.get("colspan")), 1)


def _span(text: str | None) -> int:
    return min(int(text[:9]), _WIDEST) if text and text.isdecimal() else 0
