"""Calendar arithmetic. Weekdays count from Monday as 1. A day that does not exist raises ValueError."""

from calendar import monthrange
from datetime import date, timedelta

from rules.months import in_month

_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS_IN = {"month": 1, "year": 12}


def shifted(day: date, count: int, unit: str) -> date:
    if unit in _DAYS_IN:
        return day + timedelta(count * _DAYS_IN[unit])
    if unit in _MONTHS_IN:
        return in_month(day, count * _MONTHS_IN[unit], day.day)
    if unit == "hour":
        # The hour of sending is unknown, so a part of a day is dropped: a deadline is never read late.
        return day + timedelta(int(count / 24))
    return _after_business_days(day, count)


def _after_business_days(day: date, count: int) -> date:
    step = timedelta(1 if count > 0 else -1)
    weeks, left = divmod(abs(count) - 1, 5)
    day += step * 7 * weeks
    for _ in range(left + 1):
        day += step
        while day.isoweekday() > 5:
            day += step
    return day


def in_week_of(day: date, weekday: int) -> date:
    return day + timedelta(weekday - day.isoweekday())


def on_or_after(day: date, weekday: int) -> date:
    return day + timedelta((weekday - day.isoweekday()) % 7)


def month_end(year: int, month: int) -> date:
    return date(year, month, monthrange(year, month)[1])


def nth_weekday(year: int, month: int, weekday: int, nth: int) -> date:
    """The last one when `nth` is -1."""
    if nth < 0:
        return on_or_after(month_end(year, month) - timedelta(6), weekday)
    return date(year, month, on_or_after(date(year, month, 1), weekday).day + 7 * (nth - 1))


def holiday(rule: str, year: int) -> date:
    """A rule is "12-25", "easter+1", "11-4-4" (month, nth, weekday) or "11-16-on-3" (on or after)."""
    if rule.startswith("easter"):
        return _easter(year) + timedelta(int(rule.removeprefix("easter") or 0))
    earliest, _, weekday = rule.partition("-on-")
    if weekday:
        return on_or_after(holiday(earliest, year), int(weekday))
    rule, _, days_later = rule.partition("+")
    month, *rest = (int(part.replace("last", "-1")) for part in rule.split("-"))
    day = date(year, month, rest[0]) if len(rest) == 1 else nth_weekday(year, month, rest[1], rest[0])
    return day + timedelta(int(days_later or 0))


def _easter(year: int) -> date:
    """The Sunday after the Gregorian calendar's paschal full moon."""
    century, cycle = year // 100, year % 19
    moon = (19 * cycle + 15 + century - century // 4 - (8 * century + 13) // 25) % 30
    moon -= (moon + cycle // 11) // 29
    return on_or_after(date(year, 3, 22) + timedelta(moon), 7)
