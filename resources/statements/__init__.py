"""Reading one file that a bank exported. The format is told by content, never by name."""

import re
from pathlib import Path

from resources.statements.refusal import refusal
from rules.finance.statement import Statement
from rules.plain_text import megabytes
from rules.records.settings import DateOrder

# The files worth opening in a folder of statements.
SUFFIXES = frozenset({
    ".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xls", ".ods", ".ofx", ".qfx", ".qbo", ".qif",
    ".xml", ".camt", ".053", ".sta", ".mt940", ".940", ".swi",
})  # fmt: skip
MOST_BYTES = 20_000_000

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FORMATS = "Export the transactions as CSV, Excel, OFX, QIF, CAMT or MT940."


def read_statement(
    path: Path, date_order: DateOrder | None = None, purchases_positive: bool | None = None
) -> Statement:
    """Raises InputError.

    `date_order` is used only where the file cannot settle its own, and `purchases_positive` only for a
    table or a QIF file whose amounts are not marked as debits and credits, or a card in OFX whose
    signs are in doubt.
    """
    from resources.statements import sheets
    from resources.statements.decoding import decoded
    from resources.statements.doubts import of_currencies
    from resources.statements.table import read_tables

    data = _content(path)
    if data.startswith(_WORKBOOKS):
        read = read_tables("xlsx", sheets.workbook_sheets(data), date_order, purchases_positive)
    else:
        read = _from_text(decoded(data), date_order, purchases_positive)
    return read.model_copy(update={"remarks": (*read.remarks, *of_currencies(read.transactions))})


def _content(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise refusal(f"{path} is not a file", "Name one exported file.")
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise refusal(
            f"{path} can't be opened ({error.strerror})", "Check its name and permissions."
        ) from None
    if len(data) > MOST_BYTES:
        raise refusal(f"The file is over {megabytes(MOST_BYTES)}", "Export shorter periods.")
    if data.startswith(b"%PDF"):
        raise refusal("The file is a PDF", _FORMATS)
    return data


def _from_text(text: str, order: DateOrder | None, purchases_positive: bool | None) -> Statement:
    from resources.statements import camt, delimited, mt940, ofx, qif, sheets
    from resources.statements.table import read_tables

    start = text.lstrip()[:20_000]
    if not start:
        raise refusal("The file is empty", _FORMATS)
    if re.search(r"^OFXHEADER|(?:^|>)[ \t]*<(?:\w+:)?OF[XC][ >]", start, re.I | re.M):
        return ofx.read_ofx(text, order, purchases_positive)
    if start.startswith("<") and re.search(r"<(?:\w+:)?BkToCstmr", start):
        return camt.read_camt(text)
    if start.startswith("<") and re.search(r"<(?:\w+:)?Workbook\b", start):
        return read_tables("xlsx", sheets.xml_sheets(text), order, purchases_positive)
    if start.startswith("<") and re.search(r"<table\b", text, re.I):
        return read_tables("html", [sheets.html_rows(text)], order, purchases_positive)
    if re.search(r"(?:^|@@)[ \t]*:(?:6[02][FM]?:[CD]|61:\d)", start, re.M):
        return mt940.read_mt940(text)
    if re.search(r"^[ \t]*(?:!(?:type|account|option)\b|\^[ \t]*$)", start, re.I | re.M):
        return qif.read_qif(text, order, purchases_positive)
    return read_tables("csv", [delimited.delimited_rows(text)], order, purchases_positive)
