"""One calendar as it is saved or served: an iCalendar file, or the zip of them that Google exports."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from datetime import date, timedelta, tzinfo
from pathlib import Path

from resources.calendars.events import Contents, read_events
from rules.calendar.event import Fault
from rules.errors import InputError

MOST_BYTES = 50 * 1024 * 1024
SUFFIXES = (".ics", ".ical", ".icalendar", ".vcs")


def read_calendar(path: Path, zone: tzinfo) -> Contents:
    """An `InputError`'s text completes "it was not read: …"."""
    with path.open("rb") as file:
        return calendar_of(file.read(MOST_BYTES + 1), zone)


def calendar_of(data: bytes, zone: tzinfo) -> Contents:
    _check_size(len(data))
    contents = Contents()
    for each in _unzipped(data) if data.startswith(b"PK\x03\x04") else [data]:
        read_events(each, zone, contents)
    return contents


def bearing_on(faults: Iterable[Fault], first: date, last: date) -> list[Fault]:
    """A broken event of years ago is nothing to mend."""
    day = timedelta(days=1)
    kept = (fault for fault in faults if fault.day is None or first - day <= fault.day <= last + day)
    return sorted(kept, key=lambda fault: fault.line)


def _unzipped(data: bytes) -> Iterator[bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [
                each
                for each in archive.infolist()
                if each.filename.lower().endswith(SUFFIXES) and not Path(each.filename).name.startswith(".")
            ]
            if not members:
                raise InputError("it is a zip with no .ics file in it", "not_a_calendar")
            _check_size(sum(each.file_size for each in members))
            for each in members:
                with archive.open(each) as member:
                    yield member.read(each.file_size)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise InputError("it is a damaged or encrypted zip", "not_a_calendar") from None


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"it is larger than {MOST_BYTES >> 20} MB", "too_large")
