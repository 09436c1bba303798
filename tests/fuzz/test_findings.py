"""What the fuzzer found. A finding of slowness is kept at a size that took minutes, and is not timed."""

import json
import tarfile
from datetime import UTC, date

import pytest

from resources.calendars.calendar_file import calendar_of
from resources.imap import syntax
from resources.mail.html_text import html_text
from rules.calendar.occurrences import occurrences
from rules.errors import InputError
from rules.personal_model.pages import edits
from tests.fuzz.run import seeds_of
from tests.fuzz.targets import TARGETS, workbook

_EXCEL, _OPEN_DOCUMENT = seeds_of("workbook")


@pytest.mark.parametrize("name", TARGETS)
def test_every_seed_is_sound_so_the_fuzzer_starts_past_the_first_check(name):
    for seed in seeds_of(name):
        assert TARGETS[name](seed) is None


def test_a_paragraph_of_very_many_lines_in_a_page_of_the_model_is_one_note():
    (note,) = edits(["and\n" * 50_000])
    assert note.text.startswith("and and")


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        (_EXCEL.replace(b">1.5<", b">2000000000<"), "damaged"),
        (_EXCEL.replace(b">1.5<", b">-%s<" % (b"9" * 400)), "damaged"),
        (_OPEN_DOCUMENT.replace(b'text:c="2"', b'text:c="2000000000"'), "unpacks to over"),
        (_OPEN_DOCUMENT.replace(b'rows-repeated="2"', b'rows-repeated="2000000000"'), "spans over"),
    ],
    ids=[
        "a length of time beyond any calendar",
        "one that makes the reader panic",
        "two billion spaces",
        "two billion rows",
    ],
)
def test_a_workbook_with_an_absurd_number_is_refused(sheet, words):
    with pytest.raises(InputError, match=words):
        workbook(sheet)


def test_the_empty_million_rows_that_end_a_real_sheet_are_no_reason_to_refuse_it():
    cells = b'<table:table-cell table:number-columns-repeated="1024"/>'
    rows = b'<table:table-row table:number-rows-repeated="1048570">%s</table:table-row>' % cells
    assert workbook(_OPEN_DOCUMENT.replace(b"</table:table>", rows + b"</table:table>")) is None


def test_a_frame_with_a_very_long_address_is_read():
    frame = {"at": "2026-07-28T19:00:00Z", "app": "Firefox", "url": "a" * 200_000}
    assert TARGETS["frames"](json.dumps(frame).encode()) is None


def test_preformatted_text_inside_thousands_of_its_like_keeps_its_lines():
    assert html_text("<pre>" * 2900 + "<b>a\nb</b>" * 10_000).count("a\nb") == 10_000


def test_a_response_of_sections_that_never_close_is_read():
    assert len(syntax.parse([b"BODY[1 " * 200_000])) == 200_000


def test_a_series_moved_by_a_thousand_years_is_left_out_with_the_reason():
    series = "BEGIN:VEVENT\nUID:a\nDTSTART:20260706T090000Z\nRRULE:FREQ=DAILY\nEND:VEVENT\n"
    moved = (
        "BEGIN:VEVENT\nUID:a\nRECURRENCE-ID;RANGE=THISANDFUTURE:10130401T080000Z\nDTSTART:20260804T080000Z\n"
    )
    calendar = calendar_of(f"BEGIN:VCALENDAR\n{series}{moved}END:VEVENT\nEND:VCALENDAR\n".encode(), UTC)
    found, (fault,) = occurrences(calendar.events, date(2026, 6, 1), date(2026, 11, 1), UTC)
    assert not found and "moved by over ten years" in str(fault)


def test_a_backup_whose_header_holds_an_absurd_number_is_refused():
    extended, record = tarfile.TarInfo("a"), b"%s path=a\n" % (b"9" * 30)
    extended.type, extended.size = tarfile.XHDTYPE, len(record)
    with pytest.raises(InputError, match="damaged"):
        TARGETS["tar"](extended.tobuf() + record.ljust(2048, b"\0"))
