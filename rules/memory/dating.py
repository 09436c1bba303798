"""The dates in a typed fact, and what each one asks of the operator."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from rules.dates import DateReader, FoundDate
from rules.day_wording import spelt
from rules.decisions.wording import asks_for_review, is_reasoning
from rules.errors import InputError
from rules.memory.fact import FactDate, Role
from rules.memory.words import Words
from rules.records.settings import DateOrder

_HAS_YEAR = re.compile(r"\d{4}|\d+[./-]\w+[./-]\d+|'\d\d|\d\D+\d\d$")
_MONTH = re.compile(
    r"(?<![\w/.-])(?:(?P<name>[^\W\d]{3,10})\.?,? (?:of |de )?(?P<year>20\d\d)"
    r"|(?P<number>0?[1-9]|1[0-2])/(?P<short>(?:20)?\d\d))(?![\w/-])"
)
_DAY_SHAPED = re.compile(
    r"\b(?:(?:29|3[01])(?:st|th)? (?:of )?(?P<first>[^\W\d]{3,10})"
    r"|(?P<last>[^\W\d]{3,10}) (?:29|3[01])(?:st|th)?),? (?:19|20)\d\d\b"
    r"|(?<![\d./-])(?:[0-3]?\d[/.-][0-3]?\d[/.-]20\d\d|20\d\d-[01]\d-[0-3]\d)(?![\d/-])"
)
_JUST_MISSED = 14  # days for which a deadline with no year is taken as overdue, and not as next year's
_STILL_MATTERS = 90  # days for which something said to have expired is still an item
_IN_A_LEAP_YEAR = date(2000, 2, 1)
_SUPPLY_AGE = timedelta(days=240)


def next_yearly(day: date, today: date) -> date:
    """The first anniversary from today on. That of 29 February is the 28th in other years."""

    def of(year: int) -> date:
        try:
            return day.replace(year=year)
        except ValueError:
            return date(year, 2, 28)

    return next(each for each in (of(today.year), of(today.year + 1)) if each >= today)


@dataclass(frozen=True)
class Dating:
    reader: DateReader
    words: Words
    today: date
    order: DateOrder | None

    def dates(self, text: str, *, legal: bool, diary: bool, decision: bool = False) -> tuple[FactDate, ...]:
        """In a `diary`, a day with no cue is the day that is written about."""
        found = self.days(text)
        found += self._leap_days(text, found)
        unread = text
        for each in found:
            unread = unread[: each.start] + " " * (each.end - each.start) + unread[each.end :]
        self._refuse_impossible(unread)
        months = list(self._months(unread))
        found = sorted([*found, *months], key=lambda each: each.start)
        dates = []
        for place, each in enumerate(found):
            before = text[found[place - 1].end if place else 0 : each.start]
            after = text[each.end :] if place == len(found) - 1 else ""
            cue = self.words.cue(before, re.split(r"[,;.]\s", after.lstrip(",:; "))[0])
            if each in months and cue not in ("deadline", "missed") and not each.text[0].isalpha():
                continue  # a score or a fraction
            yearly = self.words.has("yearly", before + after) and cue not in ("deadline", "missed")
            if decision and asks_for_review(text[: each.start]):
                dated = self._once(each, "deadline", legal, False).model_copy(update={"role": Role.REVIEW})
            elif decision and is_reasoning(text[: each.start]):
                dated = self._once(each, cue, legal, diary).model_copy(update={"role": Role.PAST})
            elif cue in ("start", "past") and self.words.has("supply", text):
                dated = self._supply_start(each)
            else:
                dated = self._yearly(each) if yearly else self._once(each, cue, legal, diary)
            dates.append(dated)
        return tuple(dates)

    def days(self, text: str) -> list[FoundDate]:
        return self.reader.find(text, today=self.today, order=self.order, language=None)

    def _leap_days(self, text: str, found: list[FoundDate]) -> list[FoundDate]:
        """With no year, 29 February is a day only near a leap year. As a birthday it always is."""
        if not self.words.has("yearly", text):
            return []
        return [
            each
            for each in self.reader.find(text, today=_IN_A_LEAP_YEAR, order=self.order, language=None)
            if each.date == _IN_A_LEAP_YEAR.replace(day=29)
            and not each.relative
            and not any(other.start < each.end and each.start < other.end for other in found)
        ]

    def _yearly(self, found: FoundDate) -> FactDate:
        # A leap day is kept as it is, so that it can come back in a leap year.
        days = (
            day if (day.month, day.day) == (2, 29) else next_yearly(day, self.today)
            for day in _readings(found)
        )
        return FactDate(
            text=found.text, role=Role.YEARLY, days=tuple(sorted(days)), assumption=found.assumption
        )

    def _supply_start(self, found: FoundDate) -> FactDate:
        """A box of tablets was begun lately or will be soon, so a day with no year is not next year's."""
        days = _readings(found)
        if not (found.relative or _HAS_YEAR.search(found.text)):
            days = [next_yearly(day, self.today - _SUPPLY_AGE) for day in days]
        role = Role.OCCASION if max(days) > self.today else Role.PAST
        return FactDate(text=found.text, role=role, days=tuple(sorted(days)), assumption=found.assumption)

    def _once(self, found: FoundDate, cue: str | None, legal: bool, diary: bool) -> FactDate:
        days, assumption = _readings(found), found.assumption
        looks_back = cue in ("past", "missed") or (diary and cue is None)
        if not (looks_back or found.relative or _HAS_YEAR.search(found.text)):
            grace = _JUST_MISSED if cue == "deadline" else 0
            ahead = [next_yearly(day, self.today) if (self.today - day).days > grace else day for day in days]
            assumption = assumption or "No year was given, so it is taken as the next one." * (ahead != days)
            days = ahead
        ago = (self.today - max(days)).days
        if cue == "deadline" or (cue == "missed" and ago <= _STILL_MATTERS):
            role = Role.DEADLINE
        elif ago > 0 or (ago == 0 and looks_back):
            role = Role.PAST
        else:
            role = Role.DEADLINE if legal and cue != "start" else Role.OCCASION
        return FactDate(text=found.text, role=role, days=tuple(sorted(days)), assumption=assumption)

    def _months(self, text: str) -> Iterator[FoundDate]:
        """A month with no day counts from its first, since a reminder that comes early does no harm."""
        for match in _MONTH.finditer(text):
            month = int(match["number"]) if match["number"] else self._month_named(match["name"])
            if month:
                day = date(2000 + int(match["year"] or match["short"]) % 100, month, 1)
                assumption = f"No day was given, so it is taken as {spelt(day)}."
                yield FoundDate(match[0], *match.span(), day, (), assumption, relative=True)

    def _month_named(self, word: str) -> int | None:
        probe = f"15 {word} 2000"
        return next((each.date.month for each in self.days(probe) if each.date and each.text == probe), None)

    def _refuse_impossible(self, unread: str) -> None:
        for match in _DAY_SHAPED.finditer(unread):
            name = match["first"] or match["last"]
            if self._month_named(name) if name else not self.days(f"due {match[0]}"):
                raise InputError(
                    f'"{match[0]}" is not a day of the calendar. Nothing was stored. Correct it.'
                )


def _readings(found: FoundDate) -> list[date]:
    return [found.date] if found.date else list(found.candidates)
