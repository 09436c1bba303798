"""The times that a recurrence rule gives, by the clock on the wall.

dateutil can't be stopped between two matches, so a rule that has none would keep it busy until the year 9999.
It is asked only for the days of one year at a time, and the intervals and times of day are counted here.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import MAXYEAR, date, datetime, time, timedelta
from functools import cache
from itertools import groupby, product
from typing import Any, Self, TypeVar

from dateutil import rrule

MOST_A_DAY = 100
_MOST_COUNTED = 100_000
_CYCLE = 40  # years, within which every date falls on every weekday
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_SECONDS = {"SECONDLY": 1, "MINUTELY": 60, "HOURLY": 3600}
_FREQUENCIES = (*_SECONDS, "DAILY", "WEEKLY", "MONTHLY", "YEARLY")
_OF_DAYS = {"BYMONTH": (1, 12), "BYMONTHDAY": (-31, 31), "BYYEARDAY": (-366, 366), "BYWEEKNO": (-53, 53)}
_OF_TIMES = {"BYHOUR": (0, 23), "BYMINUTE": (0, 59), "BYSECOND": (0, 59)}
_RANGES = _OF_DAYS | _OF_TIMES | {"BYSETPOS": (-366, 366)}
_PARTS = {*_RANGES, "FREQ", "INTERVAL", "COUNT", "UNTIL", "BYDAY", "WKST"}
_DEFAULTS = {("RSCALE", "GREGORIAN"), ("SKIP", "OMIT")}
_T = TypeVar("_T")


class BadRule(ValueError):
    """Its text completes "its recurrence rule …"."""


@dataclass(frozen=True)
class Rule:
    frequency: str
    interval: int = 1
    count: int | None = None
    until: date | None = None  # a day or an instant; the caller applies it, as only it knows the zone
    week_start: int = 0
    weekdays: tuple[tuple[int, int], ...] = ()  # each with its place in the month or year, or 0 for all
    by: Mapping[str, tuple[int, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, parts: Mapping[str, str], until: date | None = None) -> Self:
        if any(name not in _PARTS and (name, value) not in _DEFAULTS for name, value in parts.items()):
            raise BadRule("has a part that cos doesn't know, such as a lunar calendar")
        if parts.get("FREQ") not in _FREQUENCIES:
            raise BadRule("has no valid FREQ")
        try:
            count = int(parts.get("COUNT", 0))
            return cls(
                parts["FREQ"],
                _numbers(parts.get("INTERVAL", "1"), 1, 1_000_000)[0],
                count if count > 0 else None,  # some programs write 0 or -1 for no limit
                until,
                _WEEKDAYS.index(parts.get("WKST", "MO")[:2]),
                tuple(_weekday(each) for each in parts.get("BYDAY", "").split(",") if each),
                {name: _numbers(parts[name], *_RANGES[name]) for name in _RANGES if name in parts},
            )
        except (ValueError, IndexError):
            raise BadRule("has a value that is out of range") from None

    def times(self, start: datetime, first: date, last: date) -> Iterator[datetime]:
        """Those from day `first` to day `last`. A COUNT includes `start`, even if the rule doesn't."""
        if next(self._matches(start, start.year, start.year + _CYCLE), None) is None:
            raise BadRule("matches no day")
        counted, on_day, day = 1, 0, None
        since = start.year if self.count else max(start.year, first.year - 1)
        for moment in self._matches(start, since, last.year + 1):
            counted += moment > start
            if moment.date() > last or (self.count and counted > self.count):
                return
            on_day, day = on_day + 1 if moment.date() == day else 1, moment.date()
            if on_day > MOST_A_DAY or (self.count and counted > _MOST_COUNTED):
                raise BadRule(f"gives over {MOST_A_DAY} times a day, or {_MOST_COUNTED:,} in all")
            if day >= first:
                yield moment

    def _matches(self, start: datetime, first_year: int, last_year: int) -> Iterator[datetime]:
        # A week that begins in December has its place in BYSETPOS counted from there.
        first_year -= self.frequency == "WEEKLY" and "BYSETPOS" in self.by
        years = range(first_year, min(last_year, MAXYEAR - 1) + 1)
        days = (day for year in years for day in self._days(start, year))
        found = self._within_days(start, days) if self.frequency in _SECONDS else self._on_days(start, days)
        return (moment for moment in found if moment >= start)

    def _on_days(self, start: datetime, days: Iterable[date]) -> Iterator[datetime]:
        own = (start.hour, start.minute, start.second)
        choices = [self.by.get(name, (value,)) for name, value in zip(_OF_TIMES, own, strict=True)]
        clock = [time(hour, minute, second) for hour, minute, second in product(*choices)]
        if len(clock) > MOST_A_DAY:
            raise BadRule(f"gives over {MOST_A_DAY} times a day")
        origin = self._period(start.date())
        for period, its_days in groupby(days, self._period):
            if (period - origin) % self.interval == 0:
                yield from self._chosen([datetime.combine(day, at) for day in its_days for at in clock])

    def _within_days(self, start: datetime, days: Iterable[date]) -> Iterator[datetime]:
        unit = _SECONDS[self.frequency]
        step, (hours, minutes, seconds) = unit * self.interval, map(self.by.get, _OF_TIMES)
        origin = (start.hour * 3600 + start.minute * 60 + start.second) // unit * unit
        inner_minutes = (minutes or (start.minute,)) if unit > 60 else (0,)
        inner_seconds = (seconds or (start.second,)) if unit > 1 else (0,)
        inner = self._chosen([minute * 60 + second for minute in inner_minutes for second in inner_seconds])

        @cache
        def offsets(phase: int) -> list[int]:
            return [
                at
                for tick in range(phase, 86400, step)
                for at in (tick + each for each in inner)
                if (not hours or at // 3600 in hours)
                and (not minutes or at // 60 % 60 in minutes)
                and (not seconds or at % 60 in seconds)
            ]

        for day in (day for day in days if day >= start.date()):
            for offset in offsets((origin - (day - start.date()).days * 86400) % step):
                yield datetime.combine(day, time()) + timedelta(seconds=offset)

    def _days(self, start: datetime, year: int) -> list[date]:
        """The days of one year that the rule allows, whatever its interval."""
        asked: dict[str, Any] = {name.lower(): self.by[name] for name in _OF_DAYS if name in self.by}
        weekdays, long_period = self.weekdays, self.frequency in ("MONTHLY", "YEARLY")
        if not (weekdays or asked.keys() & {"bymonthday", "byyearday"}):
            if self.frequency == "WEEKLY" or "byweekno" in asked:
                weekdays = ((start.weekday(), 0),)
            elif long_period:
                asked["bymonthday"] = (start.day,)
        # Google and Windows write a birthday with its day and no month, which dateutil takes for every month.
        if self.frequency == "YEARLY" and not weekdays and asked == {"bymonthday": (start.day,)}:
            asked["bymonth"] = start.month
        if self.frequency == "MONTHLY":
            asked.setdefault("bymonth", range(1, 13))  # so that "2TU" is counted within each month
        plain = [day for day, place in weekdays if not (place and long_period)] if weekdays else range(7)
        placed = [
            rrule.weekday(day, place)
            for day, place in weekdays
            if place and long_period and abs(place) <= (5 if "bymonth" in asked else 53)
        ]
        asked |= {"dtstart": date(year, 1, 1), "interval": MAXYEAR, "wkst": self.week_start}
        # Given both sorts at once, dateutil would want a day to be of both.
        found = (rrule.rrule(rrule.YEARLY, byweekday=sort, **asked) for sort in (plain, placed) if sort)
        return sorted({moment.date() for moments in found for moment in moments})

    def _period(self, day: date) -> int:
        if self.frequency == "WEEKLY":
            return (day.toordinal() - 1 - self.week_start) // 7
        return {"YEARLY": day.year, "MONTHLY": day.year * 12 + day.month}.get(self.frequency, day.toordinal())

    def _chosen(self, members: list[_T]) -> list[_T]:
        if not (places := self.by.get("BYSETPOS")):
            return members
        indexes = {place - 1 if place > 0 else len(members) + place for place in places}
        return [members[index] for index in sorted(indexes) if 0 <= index < len(members)]


def _numbers(text: str, least: int, most: int) -> tuple[int, ...]:
    numbers = sorted({int(each) for each in text.split(",") if each})
    if numbers[0] < least or numbers[-1] > most or (least < 0 and 0 in numbers):
        raise ValueError
    return tuple(numbers)


def _weekday(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"([+-]?\d{1,2})?([A-Z]{2})[A-Z]*", text)):
        raise ValueError
    return _WEEKDAYS.index(found[2]), int(found[1] or 0)
