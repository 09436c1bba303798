"""Works out the day, or the two days, that a phrase can mean."""

from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from rules.dates.arithmetic import holiday, in_week_of, month_end, nth_weekday, on_or_after, shifted
from rules.dates.grammar import Phrase

_WEEK = timedelta(7)
# How far back a date without a year may lie, by the tense of its sentence.
_DAYS_BACK = {-1: 300, 0: 120, 1: 90}
_HALF_A_YEAR = 183
# A weekday that is wrong by one fits the year before or after, so it may not move a date that far.
_WEEKDAY_REACH = 335
_THURSDAY, _FRIDAY = 4, 5


class Reading(NamedTuple):
    days: tuple[date, ...]  # none when there is no such day, two when people differ
    relative: bool = False
    assumption: str = ""  # a sentence, in which {} stands for the phrase
    by_order: bool = False  # the two days are the day/month and the month/day reading


def read(phrase: Phrase, today: date, previous: date | None) -> Reading:
    """`previous` is a date shortly before the phrase, from which "the next day" counts."""
    counted = "unit" in phrase.names or "onward" in phrase.numbers
    try:
        reading = _beside(phrase, _base(phrase, today))
        return _offset(phrase, reading, today, previous) if counted else reading
    except (ValueError, OverflowError):
        return Reading(())


def _base(phrase: Phrase, today: date) -> Reading:
    fields = phrase.numbers
    if "first" in fields:
        return _digits(phrase, today)
    if "holiday" in phrase.names:
        return Reading(_in_year(phrase, today, lambda year: holiday(phrase.names["holiday"], year)))
    if "month" in fields:
        return Reading(_in_year(phrase, today, lambda year: _in_month(fields, year, fields["month"])))
    if "which_month" in fields:
        month = shifted(today, fields["which_month"], "month")
        return Reading((_in_month(fields, month.year, month.month),), True)
    if "day" in fields:
        return _day_alone(phrase, today)
    if "week_number" in fields:
        week = partial(date.fromisocalendar, week=fields["week_number"], day=fields["weekday"])
        return Reading(_in_year(phrase, today, week))
    if "which_week" in fields:
        day = in_week_of(today + _WEEK * fields["which_week"], fields.get("weekday", _FRIDAY))
        if "weekday" in fields:
            return Reading((day,), True)
        return Reading(
            (day if fields["which_week"] else max(day, today),), True, 'Read "{}" as the working week\'s end.'
        )
    if "which_year" in fields:
        return Reading((date(today.year + fields["which_year"], 12, 31),), True)
    if "weekday" in fields:
        return Reading(_weekday(phrase, today), True)
    return Reading((today + timedelta(fields.get("near_day", 0)),), True)


def _beside(phrase: Phrase, base: Reading) -> Reading:
    """A day named by another, as in "the Monday after Easter" or "la veille du 14 juillet"."""
    fields = phrase.numbers
    if "weekday_beside" in fields:
        step = timedelta(1) if fields["direction"] > 0 else -_WEEK
        days = tuple(on_or_after(day + step, fields["weekday_beside"]) for day in base.days)
        return base._replace(days=days)
    if "days_on" in fields:
        return base._replace(days=tuple(day + timedelta(fields["days_on"]) for day in base.days))
    return base


def _offset(phrase: Phrase, base: Reading, today: date, previous: date | None) -> Reading:
    fields, unit = phrase.numbers, phrase.names.get("unit", "day")
    count = fields.get("count", 1) * fields.get("direction", 1)
    if "onward" in fields:
        day = shifted(previous or today, count * fields["onward"], unit)
        start = "the date before it" if previous else "the day it was sent"
        return Reading((day,), True, f'Counted "{{}}" from {start}.')
    if "in_that_week" in fields:
        return Reading((in_week_of(shifted(today, count, unit), fields["in_that_week"]),), True)
    assumption = base.assumption
    if "this_message" in fields:
        assumption = 'Counted "{}" from the day it was sent.'
    elif unit == "business_day":
        assumption = 'Counted "{}" as Monday to Friday, without public holidays.'
    days = tuple(shifted(day, count, unit) for day in base.days)
    if "second_unit" in phrase.names:  # "two weeks and three days"
        more = fields["second_count"] * fields.get("direction", 1)
        days = tuple(shifted(day, more, phrase.names["second_unit"]) for day in days)
    return base._replace(days=days, assumption=assumption)


def _digits(phrase: Phrase, today: date) -> Reading:
    first, second = phrase.numbers["first"], phrase.numbers["second"]
    # Both readings stay near, whatever the tense, as the reader is reminded by the earlier.
    back = _HALF_A_YEAR if max(first, second) <= 12 and first != second else None
    days = _in_year(phrase, today, lambda year: date(year, second, first), back)
    if first != second:
        days += _in_year(phrase, today, lambda year: date(year, first, second), back)
    return Reading(days, by_order=len(days) == 2)


def _in_month(fields: dict[str, int], year: int, month: int) -> date:
    if "nth_week_day" in fields:  # a week belongs to the month that holds its Thursday
        return in_week_of(nth_weekday(year, month, _THURSDAY, fields["nth"]), fields["nth_week_day"])
    if "nth" in fields:
        return nth_weekday(year, month, fields["nth_weekday"], fields["nth"])
    return date(year, month, fields["day"]) if "day" in fields else month_end(year, month)


def _existing(day_in: Callable[[int], date], numbers: Iterable[int]) -> list[date]:
    days = []
    for number in numbers:
        try:
            days.append(day_in(number))
        except ValueError:
            continue
    return days


def _in_year(
    phrase: Phrase, today: date, day_in: Callable[[int], date], back: int | None = None
) -> tuple[date, ...]:
    fields = phrase.numbers
    if "year" in fields:
        return tuple(_existing(day_in, [_full_year(fields["year"], today)]))
    if "which_year" in fields:
        return tuple(_existing(day_in, [today.year + fields["which_year"]]))
    days = _existing(day_in, range(today.year - 1, today.year + 2))
    if "weekday" in fields:
        for day in days:
            if day.isoweekday() == fields["weekday"] and abs((day - today).days) <= _WEEKDAY_REACH:
                return (day,)
    back = {"next": -1, "last": 366}.get(phrase.names.get("which", ""), back or _DAYS_BACK[phrase.tense])
    return tuple([day for day in days if (today - day).days <= back][:1] or days[-1:])


def _full_year(year: int, today: date) -> int:
    """Two digits mean at most twenty years ahead, which is longer than any passport runs."""
    latest = today.year + 20
    return year if year >= 100 else latest - (latest - year) % 100


def _day_alone(phrase: Phrase, today: date) -> Reading:
    fields = phrase.numbers
    days = _existing(lambda months: shifted(today, months, "month").replace(day=fields["day"]), range(-2, 4))
    if fitting := [day for day in days if day.isoweekday() == fields.get("weekday")]:
        return Reading((min(fitting, key=lambda day: abs(day - today)),), True)
    if phrase.tense < 0 or phrase.names.get("which") == "last":
        return Reading(
            tuple(day for day in days if day <= today)[-1:], True, 'Read "{}" as the last such day.'
        )
    return Reading(tuple(day for day in days if day >= today)[:1], True, 'Read "{}" as the next such day.')


def _weekday(phrase: Phrase, today: date) -> tuple[date, ...]:
    weekday, which = phrase.numbers["weekday"], phrase.names.get("which")
    coming = on_or_after(today + timedelta(1), weekday)
    past = on_or_after(today - _WEEK, weekday)
    this_week = in_week_of(today, weekday)
    if "count" in phrase.numbers and "unit" not in phrase.names:  # "two Sundays from now"
        return (coming + _WEEK * (phrase.numbers["count"] - 1),)
    match which:
        case "next":  # the first to come, or next week's
            return (
                (coming, coming + _WEEK) if coming == this_week or (coming - today).days == 1 else (coming,)
            )
        case "last":
            return (past, past - _WEEK) if past == this_week else (past,)
        case "coming" | "past":
            return (coming if which == "coming" else past,)
        case "this" if this_week < today and phrase.tense >= 0:
            return (coming,) if (coming - today).days <= 3 or phrase.tense else (this_week, coming)
        case "this":
            return (this_week,)
    if phrase.tense < 0:
        return (past,)
    return (today, coming) if this_week == today else (coming,)
