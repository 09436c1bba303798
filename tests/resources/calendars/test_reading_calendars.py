import io
import json
import tomllib
import zipfile
from contextlib import suppress
from datetime import UTC, date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resources.calendars.calendar_file import MOST_BYTES, calendar_of
from rules.calendar.event import absolute
from rules.calendar.occurrences import occurrences
from rules.errors import InputError
from tests.support.calendars import calendar, event, read
from tests.support.shared_data import shared_data

AWKWARD = tomllib.loads(Path(__file__).with_name("awkward_calendars.toml").read_text(encoding="utf-8"))
YEAR = date(2026, 1, 1), date(2026, 12, 31)
DENTIST = event("Dentist", "20260730T0900")


def awkward(name):
    text = AWKWARD["cases"][name]["text"].format(**AWKWARD["zones"])
    return calendar(text.replace("[", "BEGIN:VEVENT|").replace("]", "|END:VEVENT").replace("|", "\r\n"))


@pytest.mark.parametrize("name", AWKWARD["cases"])
def test_an_awkward_calendar_gives_its_starts(name):
    contents = calendar_of(awkward(name), UTC)
    found, refused = occurrences(contents.events, *YEAR, UTC)
    starts = [absolute(each.start).isoformat()[5:16] for each in found if not each.event.is_task]
    assert (starts, contents.faults, refused) == (AWKWARD["cases"][name]["starts"].split(), [], [])


def test_every_public_sample_gives_its_expected_starts(installation):
    folder = shared_data("calendars")
    for case in map(json.loads, (folder / "expected.jsonl").read_text().splitlines()):
        done = read(installation, (folder / case["file"]).read_bytes(), case["from"], case["to"])
        assert (done.exit_code, done.starts) == (0, case["starts"]), case["file"]


def test_both_ends_are_included_and_so_is_what_is_under_way(installation):
    days = [event(day, day) for day in ("20260630", "20260701", "20260731", "20260801")]
    done = read(
        installation, calendar(*days, event("Trip", "20260620", "DTEND:20260702")), "2026-07-01", "2026-07-31"
    )
    assert done.starts == ["2026-06-20", "2026-07-01", "2026-07-31"]


def test_a_floating_time_is_the_operators_and_says_so(installation):
    data = calendar("BEGIN:VEVENT\nDTSTART:20260730T090000\nEND:VEVENT")
    done = read(installation, data)
    assert done.starts == ["2026-07-29T23:00:00Z"] and "Australia/Sydney" in done.stderr
    assert read(installation, data, *YEAR, "--timezone", "Europe/Paris").starts == ["2026-07-30T07:00:00Z"]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("RRULE:FREQ=SECONDLY", "over 100 times a day"),
        (
            "RRULE:FREQ=HOURLY;COUNT=999999999;BYMINUTE=" + ",".join(map(str, range(60))),
            "over 100 times a day",
        ),
        ("RRULE:FREQ=MINUTELY;INTERVAL=15", "more often than every hour"),
        ("RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "matches no day"),
        ("RRULE:FREQ=SECONDLY;BYSETPOS=2", "matches no day"),
        ("RRULE:FREQ=HOURLY;INTERVAL=2;BYHOUR=10", "matches no day"),
        ("RRULE:FREQ=DAILY;INTERVAL=0", "out of range"),
        ("RRULE:RSCALE=HEBREW;FREQ=YEARLY", "lunar"),
        ("RRULE:FREQ=DAILY;UNTIL=soon", "no real day"),
        ("EXDATE:20260231", "EXDATE is not a real date"),
        ("DTSTART:20260101", "more than one DTSTART"),
    ],
)
def test_a_broken_event_is_named_and_costs_no_other(installation, line, why):
    done = read(installation, calendar(event("Broken", "20260701T0900", line), DENTIST))
    assert (done.exit_code, done.starts) == (1, ["2026-07-29T23:00:00Z"])
    assert "line 3" in done.found["problems"][0] and why in done.stderr


def test_an_unknown_zone_is_never_guessed_in_silence(installation):
    done = read(installation, calendar(DENTIST.replace("Australia/Sydney", "Middle Earth")))
    assert done.exit_code == 1 and len(done.starts) == 1 and "unknown time zone" in done.stderr
    assert (
        read(
            installation, calendar(DENTIST.replace("Australia/Sydney", "?")), "2027-01-01", "2027-02-01"
        ).exit_code
        == 0
    )


def test_a_file_that_ends_within_an_event_keeps_the_earlier_ones(installation):
    done = read(installation, calendar(DENTIST, event("Cut", "20260801T0900"))[:-32])
    assert (done.exit_code, len(done.starts)) == (1, 1) and "cut short" in done.stderr


@pytest.mark.parametrize(
    "data", [b"", b"<html>Sign in</html>", b"PK\x03\x04", calendar(event("x", "20260230"))]
)
def test_what_holds_no_readable_event_is_refused(installation, data):
    done = read(installation, data)
    assert (done.exit_code, done.stdout) == (2, "") and "read.ics" in done.stderr


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(InputError, match="larger than 50 MB"):
        calendar_of(bytes(MOST_BYTES + 1), UTC)


def test_a_title_survives_every_way_of_saving_it():
    data = calendar(event(r"Café\, früh", "20260730"))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("Takeout/sam.ics", data)
    text = data.decode()
    saved = [text.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")]
    saved += [data.replace(b"\xc3", b"\xc3\r\n "), data.replace(b"\r\n", b"\r"), packed.getvalue()]
    assert {calendar_of(each, UTC).events[0].title for each in saved} == {"Café, früh"}


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(list(AWKWARD["cases"])),
    st.integers(0, 900),
    st.integers(0, 8),
    st.text("019:;=,TZ-\n", max_size=5),
)
def test_damage_anywhere_is_a_fault_and_never_a_crash(name, place, length, noise):
    data = awkward(name)
    place %= len(data)
    with suppress(InputError):
        contents = calendar_of(data[:place] + noise.encode() + data[place + length :], UTC)
        found, _ = occurrences(contents.events, *YEAR, UTC)
        assert all(each.days(UTC)[0] <= YEAR[1] for each in found)


@pytest.mark.parametrize("padding", [b" ", b" \t"])
def test_space_at_the_end_of_every_line_stays_out_of_folded_values(padding):
    folded = event(
        "Piano \r\n lesson", "20260706T1900", "RRULE:FREQ=DAILY;COUNT=3", "EXDATE:20260707T\r\n 090000Z"
    )
    contents = calendar_of(calendar(folded).replace(b"\r\n", padding + b"\r\n"), UTC)
    found, _ = occurrences(contents.events, *YEAR, UTC)
    assert ([each.start.day for each in found], contents.faults) == ([6, 8], [])
    assert contents.events == calendar_of(calendar(folded), UTC).events
