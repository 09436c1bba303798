"""Finding the zone that a name means: IANA's, Windows', or the label in one of Outlook's menus."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from resources.calendars.values import offset_of

_FIXED = re.compile(r"\(?(?:UTC|GMT)?\s*([+-]\d\d?(?::?\d\d)?)\)?", re.I)
_LABEL = re.compile(r"\(?(?:UTC|GMT)\s*([+-]\d\d?[:.]?\d\d)?\s*\)?\s*(.+)", re.I)
# Whoever writes EST means New York's clocks, in summer too. CST and IST each name several places.
_OTHER_NAMES = {
    "America/New_York": "est, edt, et",
    "America/Chicago": "cdt, ct",
    "America/Denver": "mdt, mt",
    "America/Los_Angeles": "pst, pdt, pt",
    "America/Anchorage": "alaska",
    "America/Phoenix": "arizona",
    "America/Sao_Paulo": "brasilia",
    "Europe/London": "bst, british summer time, edinburgh",
    "Europe/Berlin": "cest, mez, mesz, central european time, mitteleuropäische zeit, w. europe, bern",
    "Asia/Tokyo": "jst, japan standard time",
    "Asia/Shanghai": "beijing",
    "Asia/Kolkata": "new delhi, mumbai, chennai",
    "Asia/Dubai": "abu dhabi",
    "Australia/Sydney": "aest, aedt",
    "Pacific/Auckland": "nzst, nzdt, wellington",
    "UTC": "z, coordinated universal time",
}


def zone_named(name: str) -> tzinfo | None:
    if fixed := _FIXED.fullmatch(name):
        return _fixed(fixed[1])
    # Thunderbird and Evolution put a path of their own before the name.
    steps = name.split("/")[-3:]
    for ending in ("/".join(steps[start:]) for start in range(len(steps))):
        if key := _known(ending):
            return ZoneInfo(key)
    label = _LABEL.fullmatch(name)
    for place in re.split(r"[,/;]|\s-\s|:\s", label[2] if label else name):
        key = _known(place) or _cities().get(_plain(place))
        if key and (not (label and label[1]) or _keeps(ZoneInfo(key), _fixed(label[1]))):
            return ZoneInfo(key)
    return None


def offset_in(name: str) -> tzinfo | None:
    """The offset that a label such as "(UTC+03:00) Somewhere" begins with. It says nothing of summer time."""
    label = _LABEL.fullmatch(name)
    return _fixed(label[1]) if label and label[1] else None


def _fixed(offset: str) -> tzinfo | None:
    try:
        return timezone(offset_of(re.sub(r"^([+-])(\d\d\d)$", r"\g<1>0\2", offset).replace(".", ":")))
    except ValueError:
        return None


def _keeps(zone: tzinfo, stated: tzinfo | None) -> bool:
    """Within an hour, as old labels outlive changes of law."""
    sample, hour = datetime(2020, 1, 15, tzinfo=zone), timedelta(hours=1)
    return stated is not None and abs(sample - sample.replace(tzinfo=stated)) <= hour


def _known(name: str) -> str | None:
    plain = _plain(name)
    if plain in _regions():
        return _regions()[plain]
    # "Eastern Time (US & Canada)", "Eastern Daylight Time" and "Eastern Standard Time 1" are one zone.
    stem = re.sub(r"(?: (?:standard|daylight|summer))?(?: time)?(?: us canada| canada)?(?: \d)?$", "", plain)
    return _windows().get(plain) or _windows().get(f"{stem} standard time") or _regions().get(stem)


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[+-]\d+|[^\W_]+", name.casefold())).replace("us and canada", "us canada")


@cache
def _regions() -> dict[str, str]:
    others = {_plain(name): key for key, names in _OTHER_NAMES.items() for name in names.split(",")}
    return {_plain(key): key for key in available_timezones() - {"localtime"}} | others


@cache
def _cities() -> dict[str, str]:
    return {_plain(key.rpartition("/")[2]): key for key in sorted(_regions().values())}


@cache
def _windows() -> dict[str, str]:
    from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

    return {_plain(name): key for name, key in WINDOWS_TO_OLSON.items()}
