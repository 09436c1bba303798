"""Reading an exported address book, whichever its format. The file's name plays no part."""

from pathlib import Path

from resources.config import typed_text
from resources.contacts.rows import Cards, as_cards
from resources.contacts.spreadsheet import csv_rows
from resources.contacts.vcard import is_vcard, vcard_rows
from rules.errors import InputError
from rules.plain_text import megabytes
from rules.records.settings import DateOrder

MOST_BYTES = 100_000_000  # vCards carry photos


def read_address_book(path: Path, date_order: DateOrder | None = None) -> Cards:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path} is over {megabytes(MOST_BYTES)}. Export it in parts, or as CSV.")
        with path.open("rb") as file:
            data = _without_marks(file.read(MOST_BYTES))
    except OSError as error:
        raise InputError(f"{path} can't be read ({error.strerror}). Nothing was imported.") from None
    rows = list(vcard_rows(data)) if is_vcard(data) else csv_rows(typed_text(data).replace("\0", ""))
    if rows is None:
        fault = "is neither a vCard file nor a CSV with a column of mail addresses"
        raise InputError(
            f"{path} {fault if data.strip() else 'is empty'}. Nothing was imported. "
            "Export your contacts as vCard, Google CSV or Outlook CSV."
        )
    return as_cards(rows, date_order)


def _without_marks(data: bytes) -> bytes:
    """UTF-16 becomes UTF-8. Files that were joined have a byte order mark at each seam."""
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        data = data.decode("utf-16", errors="replace").encode()
    elif b"\0" in data[:2]:
        data = data.decode("utf-16-le" if data[0] else "utf-16-be", errors="replace").encode()
    return data.replace(b"\xef\xbb\xbf", b"")
