"""Five-field cron and intervals. A ValueError says what is wrong, in words for the operator."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple


class _Field(NamedTuple):
    name: str
    low: int
    high: int
    words: str = ""


_FIELDS = (
    _Field("minute", 0, 59),
    _Field("hour", 0, 23),
    _Field("day of the month", 1, 31),
    _Field("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    _Field("weekday", 0, 7, "sun mon tue wed thu fri sat"),
)
_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
_PART = re.compile(r"(?:\*|(\w{1,3})(?:-(\w{1,3}))?)(?:/(\d{1,3}))?", re.ASCII)
_LEAP_YEAR = date(2028, 1, 1)
_LONGEST_GAP = 366 * 40  # days; 29 February falls on a given weekday no more seldom
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_SPAN = re.compile(
    r"(\d{1,7}) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?) ?"
)


@dataclass(frozen=True)
class Cron:
    minutes: tuple[int, ...]
    hours: tuple[int, ...]
    days: tuple[int, ...]
    months: tuple[int, ...]
    weekdays: tuple[int, ...]  # Sunday is 0
    either_day: bool  # as in crontab, a day of the month and a weekday are alternatives

    @classmethod
    def parse(cls, text: str) -> "Cron":
        fields = _NICKNAMES.get(text.strip().lower(), text.lower()).split()
        if len(fields) != len(_FIELDS):
            raise ValueError('cron has five fields (minute hour day month weekday), as in "30 7 * * mon-fri"')
        minutes, hours, days, months, weekdays = map(_values, fields, _FIELDS)
        weekdays = tuple(sorted({day % 7 for day in weekdays}))
        cron = cls(minutes, hours, days, months, weekdays, "*" not in (fields[2][0], fields[4][0]))
        if next(cron._days(_LEAP_YEAR, 1), None) is None:
            raise ValueError("no month that it names has that day, so it would never run")
        return cron

    def last(self, at: datetime, zone: tzinfo) -> datetime:
        """The newest slot up to and including `at`."""
        days = self._days(at.astimezone(zone).date(), -1)
        return next(slot for day in days for slot in reversed(self._slots(day, zone)) if slot <= at)

    def next(self, at: datetime, zone: tzinfo) -> datetime:
        days = self._days(at.astimezone(zone).date() - timedelta(days=1), 1)
        return next(slot for day in days for slot in self._slots(day, zone) if slot > at)

    def _days(self, start: date, step: int) -> Iterator[date]:
        for day in (start + timedelta(days=step * n) for n in range(_LONGEST_GAP)):
            matches = (day.day in self.days, day.isoweekday() % 7 in self.weekdays)
            if day.month in self.months and (any(matches) if self.either_day else all(matches)):
                yield day

    def _slots(self, day: date, zone: tzinfo) -> list[datetime]:
        """A skipped time comes late. A repeated one counts once, unless the task runs in every hour."""
        folds = (0, 1) if len(self.hours) == 24 else (0,)
        times = (time(h, m, fold=fold) for h in self.hours for m in self.minutes for fold in folds)
        return sorted({datetime.combine(day, each, zone).astimezone(UTC) for each in times})


def _values(text: str, field: _Field) -> tuple[int, ...]:
    values: set[int] = set()
    for part in text.split(","):
        if not (found := _PART.fullmatch(part)) or int(found[3] or 1) == 0:
            raise ValueError(f"its {field.name} must be *, a number, a list, a range or a step such as */5")
        first = _value(found[1], field) if found[1] else field.low
        last = _value(found[2], field) if found[2] else first if found[1] and not found[3] else field.high
        if field.name == "weekday" and last == 0 < first:
            last = 7
        if last < first:
            raise ValueError(f"the range of its {field.name} runs backwards")
        values.update(range(first, last + 1, int(found[3] or 1)))
    return tuple(sorted(values))


def _value(text: str, field: _Field) -> int:
    if text in (words := field.words.split()):
        return field.low + words.index(text)
    if not (text.isdigit() and field.low <= int(text) <= field.high):
        raise ValueError(f"its {field.name} must be from {field.low} to {field.high}")
    return int(text)


def interval(text: str) -> timedelta:
    """Such as "15m", "1h30m" or "2 days"."""
    typed = " ".join(text.lower().split())
    if not typed or _SPAN.sub("", typed):
        raise ValueError("an interval is a whole number and a unit, such as 15m, 6h, 1d or 2w")
    seconds = sum(int(count) * _UNITS[unit[0]] for count, unit in _SPAN.findall(typed))
    if not 60 <= seconds <= 366 * _UNITS["d"]:
        raise ValueError("an interval must be from one minute to 366 days")
    return timedelta(seconds=seconds)
