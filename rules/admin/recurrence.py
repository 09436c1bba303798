"""The days on which a typed obligation comes round: "rent is due on the 1st of every month"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count

from rules.memory.fact import Fact, Role
from rules.months import in_month

_COUNTS = {"other": 2, "second": 2, "two": 2, "three": 3, "four": 4, "six": 6, "twelve": 12}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# Each unit as months and days.
_UNITS = {"week": (0, 7), "fortnight": (0, 14), "month": (1, 0), "quarter": (3, 0), "year": (12, 0)}
_ADVERBS = {
    "week": r"weekly|wöchentlich|jede woche|chaque semaine|cada semana",
    "fortnight": r"fortnightly",
    "month": r"monthly|of the month|monatlich|jeden monats?|chaque mois|tous les mois|cada mes|mensualmente",
    "quarter": r"quarterly|vierteljährlich|chaque trimestre|cada trimestre",
    "year": r"yearly|annually|jährlich|jedes jahr|chaque année|tous les ans|cada año|anualmente",
}
_EVERY = re.compile(
    rf"\b(?:every|each) (?:(?P<count>[1-9]\d?|{'|'.join(_COUNTS)}) )?"
    rf"(?P<unit>{'|'.join([*_UNITS, *_WEEKDAYS])})s?\b",
    re.IGNORECASE,
)
_ADVERB = re.compile("|".join(rf"\b(?P<{unit}>{words})\b" for unit, words in _ADVERBS.items()), re.IGNORECASE)
_DAY_OF_MONTH = re.compile(
    r"\b(?:(?P<day>[1-9]|[12]\d|3[01])(?:st|nd|rd|th|er)\b"
    r"|(?:am|zum|le|el(?: día)?) (?P<bare>[1-9]|[12]\d|3[01])\b"
    r"|(?P<first>first) (?:day )?of|(?P<last>last day|end) of)",
    re.IGNORECASE,
)
_OBLIGES = re.compile(
    r"\b(?:due|pay|renew\w*|submit|lodge|file|must|need to|have to|remind me|remember to|expires|deadline"
    r"|fällig|zahlen|payer|échéance|pagar|vence)\b",
    re.IGNORECASE,
)
_PAID_BY_ITSELF = re.compile(r"\b(?:automatic\w*|auto-?pay\w*|direct debit|standing order)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Recurrence:
    first: date
    months: int = 0
    days: int = 0
    day_of_month: int = 0  # kept apart, so that the 31st comes back after February

    def occurrences(self) -> Iterator[date]:
        for turn in count():
            if self.days:
                yield self.first + timedelta(days=turn * self.days)
            else:
                yield in_month(self.first, turn * self.months, self.day_of_month or self.first.day)


def recurs(fact: Fact) -> bool:
    """Whether it is an obligation that repeats. A birthday repeats too, and is no obligation."""
    text = fact.statement
    repeats = _EVERY.search(text) or _ADVERB.search(text)
    return bool(repeats and _OBLIGES.search(text) and not _PAID_BY_ITSELF.search(text))


def recurrence(fact: Fact, noted: date) -> Recurrence | None:
    """None if it gives no day to count from, or one that has two readings."""
    months, days, weekday = _step(fact.statement)
    stated = [each for each in fact.dates if each.role is not Role.PAST] or list(fact.dates)
    day = _day_of_month(fact.statement) if months else 0
    if stated and not (months == 1 and day and stated[0].days[0].day != day):
        return None if len(stated[0].days) > 1 else Recurrence(stated[0].days[0], months, days, day)
    if weekday is not None:
        return Recurrence(noted + timedelta(days=(weekday - noted.weekday()) % 7), days=days)
    if months == 1 and day:
        return Recurrence(in_month(noted, 0, day), months, day_of_month=day)
    return None


def _step(text: str) -> tuple[int, int, int | None]:
    if every := _EVERY.search(text):
        unit, written = every["unit"].lower(), (every["count"] or "1").lower()
        times = _COUNTS.get(written) or int(written)
        months, days = _UNITS.get(unit, (0, 7))
        return months * times, days * times, _WEEKDAYS.index(unit) if unit in _WEEKDAYS else None
    adverb = _ADVERB.search(text)
    assert adverb and adverb.lastgroup
    return *_UNITS[adverb.lastgroup], None


def _day_of_month(text: str) -> int:
    if not (found := _DAY_OF_MONTH.search(text)):
        return 0
    return 1 if found["first"] else 31 if found["last"] else int(found["day"] or found["bare"])
