"""The CSV that Google Contacts and Outlook export, also after a spreadsheet has saved it again."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice

from resources.contacts.rows import Row
from rules.errors import InputError

_LINES_ABOVE_HEADER = 20
# Outlook translates its headings. These are matched in lower case, without accents, spaces or marks.
_ADDRESS = re.compile(
    r"(?:primary|secondary|home|other)?e?mail\d?(?:value|address|adresse)?\d?"
    r"|adresse(?:demessagerie|email)\d?|courriel\d?|(?:direcciondel?)?correoelectronico\d?"
)
_WHOLE_NAME = ("name", "fullname", "displayname")
_GIVEN = ("firstname", "givenname", "vorname", "prenom", "nombre")
_MIDDLE = ("middlename", "additionalname", "weiterevornamen", "deuxiemeprenom", "segundonombre")
_FAMILY = ("lastname", "familyname", "nachname", "nom", "apellidos")
_FIRM = ("organizationname", "organization1name", "company", "firma", "societe", "organizacion")
_BIRTHDAY = ("birthday", "geburtstag", "anniversaire", "datedenaissance", "cumpleanos")
_ANNIVERSARY = ("anniversary", "jahrestag", "anniversairedemariageoufete", "aniversario")
_EVENT_LABEL = re.compile(r"(event\d+)(?:label|type)")  # Google's, beside "Event 1 - Value"


def csv_rows(text: str) -> list[Row] | None:
    """None if no line near the top heads a column of mail addresses."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = io.StringIO(text)
    for above, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), start=1):
        splits = {
            mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True), []) for mark in ",;\t|"
        }
        mark = max(splits, key=lambda each: len(splits[each]))
        headings = list(map(_plain, splits[mark]))
        if any(map(_ADDRESS.fullmatch, headings)):
            records = _records(lines.read(), mark, above)
            return [
                _row(headings, cells) for cells in records if list(map(_plain, cells[:3])) != headings[:3]
            ]
    return None


def _records(text: str, mark: str, above: int) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text + "\n\0"), delimiter=mark, skipinitialspace=True)
    start = 1
    for cells in reader:
        if cells == ["\0"]:
            return
        if cells and cells[-1].endswith("\n\0"):  # the mark that we put after the last line
            raise InputError(
                f"A quotation mark in the row at line {above + start} is never closed, so the rows below it "
                "can't be told apart. Nothing was imported. Close it, or export the contacts again."
            )
        if any(map(str.strip, cells)):
            yield cells
        start = reader.line_num + 1


def _row(headings: Sequence[str], cells: Sequence[str]) -> Row:
    named = list(zip(headings, map(str.strip, cells), strict=False))

    def first(names: Sequence[str]) -> str:
        return next((cell for heading, cell in named if cell and heading in names), "")

    name = first(_WHOLE_NAME) or " ".join(map(first, (_GIVEN, _MIDDLE, _FAMILY))).strip() or first(_FIRM)
    addresses = [cell for heading, cell in named if cell and _ADDRESS.fullmatch(heading)]
    labels = (_EVENT_LABEL.fullmatch(heading) for heading, cell in named if cell.lower() in _ANNIVERSARY)
    events = [f"{label[1]}value" for label in labels if label]
    return Row(name, addresses, first(_BIRTHDAY), first([*_ANNIVERSARY, *events]))


def _plain(heading: str) -> str:
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", heading[:100].lower()))
