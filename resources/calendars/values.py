"""Dates, durations and recurrence rules, as calendar programs write them."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo

from rules.calendar.event import Moment
from rules.calendar.recurrence import BadRule, Rule

_MOMENT = re.compile(
    r"(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d)(?:\.\d+)?)?|T)?(Z*|[+-]\d\d:?\d\d)", re.I
)
_OFFSET = re.compile(r"([+-]?)(\d\d?):?(\d\d)?:?(\d\d)?")
_DURATION = re.compile(r"\+?P(?:(\d+)W)?(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?", re.I)
_FAR_YEAR = 9000


def moment_of(text: str, zone: tzinfo) -> Moment:
    """`zone` is for a time that names none. Raises ValueError."""
    if not (found := _MOMENT.fullmatch(text.strip())):
        raise ValueError
    # The last day of 9999 stands for "never", and would overflow in another zone.
    year, month, day = min(int(found[1]), _FAR_YEAR), int(found[2]), int(found[3])
    if not found[4]:
        return date(year, month, day)
    hour, minute, second = int(found[4]), int(found[5]), min(int(found[6] or 0), 59)
    if found[7]:
        zone = UTC if found[7][0] in "Zz" else timezone(offset_of(found[7]))
    if (hour, minute, second) == (24, 0, 0):
        return datetime(year, month, day, tzinfo=zone) + timedelta(days=1)
    return datetime(year, month, day, hour, minute, second, tzinfo=zone)


def offset_of(text: str) -> timedelta:
    """Raises ValueError, as for the +5328 that iCloud writes into Berlin's history."""
    if not (found := _OFFSET.fullmatch(text.strip())) or int(found[2]) > 15:
        raise ValueError
    offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0), seconds=int(found[4] or 0))
    return -offset if found[1] == "-" else offset


def duration_of(text: str) -> timedelta:
    if not (found := _DURATION.fullmatch(text.strip())):
        raise ValueError
    weeks, days, hours, minutes, seconds = (int(each or 0) for each in found.groups())
    return timedelta(weeks=weeks, days=days, hours=hours, minutes=minutes, seconds=seconds)


def rule_of(text: str, zone: tzinfo) -> Rule:
    pairs = (each.partition("=") for each in re.sub(r"[\s\\]", "", text.upper()).split(";") if each)
    parts = {name: value for name, mark, value in pairs if (value or not mark) and not name.startswith("X-")}
    try:
        until = moment_of(parts["UNTIL"], zone) if "UNTIL" in parts else None
    except ValueError:
        raise BadRule("ends on no real day") from None
    return Rule.of(parts, until)
