"""When a memo was recorded, which is the day that its "tomorrow" counts from."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, tzinfo

from rules.dates import DateReader
from rules.records.settings import Settings

# As in 2026-07-29, 20260729_073000, "2026-07-29 at 7.30.00 pm", and a recorder's 260729_0730.
_STAMP = re.compile(
    r"(?<!\d)(?:(?P<year>20\d\d)|(?P<short>[2-4]\d)(?=\d{4}_\d{4}))(?P<gap>[-_. ]?)(?P<month>[01]\d)(?P=gap)"
    r"(?P<day>[0-3]\d)"
    r"(?:(?:[T_ -]| at |_at_)?(?P<hour>[0-2]\d|\d(?=[.:]))[-_.:h]?(?P<minute>[0-5]\d)(?:[-_.:m]?[0-5]\d"
    r"(?:\.?\d{3,6})?)?"
    r"(?P<utc>Z)?(?:\s?(?P<half>[AaPp])[Mm])?)?(?!\d)"
)


def recorded(
    stem: str, stated: datetime | None, saved: datetime, now: datetime, settings: Settings, reader: DateReader
) -> tuple[datetime, str]:
    """With what said so. `stated` is the audio's metadata. A named day that is yet to come is a subject."""
    zone = settings.zone
    others = [
        (each.astimezone(zone), by) for each, by in ((stated, "its metadata"), (saved, "its file")) if each
    ]
    today = now.astimezone(zone).date()
    named = [each for each in _named(stem, zone, today, settings, reader) if each.date() <= today]
    if named:
        same_day = (
            each for each, _ in others if each.date() == named[0].date() and named[0].time() == time()
        )
        moment, by = next(same_day, named[0]), "its name"
    else:
        moment, by = others[0]
    return min(moment, now).astimezone(zone).replace(
        microsecond=0
    ), by if moment <= now or named else "the run"


def _named(
    stem: str, zone: tzinfo, today: date, settings: Settings, reader: DateReader
) -> Iterator[datetime]:
    for found in _STAMP.finditer(stem):
        hour = int(found["hour"] or 0)
        hour = hour % 12 + 12 * (found["half"] in "Pp") if found["half"] else hour
        day = (int(found["year"] or f"20{found['short']}"), int(found["month"]), int(found["day"]))
        with suppress(ValueError):
            yield datetime(
                *day, hour, int(found["minute"] or 0), tzinfo=UTC if found["utc"] else zone
            ).astimezone(zone)
    for each in reader.find(stem.replace("_", " "), today=today, order=settings.date_order, language="en"):
        if each.date and re.search(r"20\d\d", each.text):
            yield datetime.combine(each.date, time(), zone)
