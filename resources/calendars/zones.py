"""The zones of one calendar: those that it names, and those that it defines."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from resources.calendars.components import Component, unescaped
from resources.calendars.values import moment_of, offset_of, rule_of
from resources.calendars.zone_names import zone_named
from rules.calendar.recurrence import Rule


class Zones:
    def __init__(self, calendar: Component) -> None:
        defined = (each for each in calendar.children if each.name == "VTIMEZONE")
        self._definitions = {_key(each.text("TZID")): each for each in defined}
        self._found: dict[str, tzinfo | None] = {}

    def find(self, name: str) -> tzinfo | None:
        if name not in self._found:
            self._found[name] = self._resolve(unescaped(name).strip(' "'))
        return self._found[name]

    def _resolve(self, name: str) -> tzinfo | None:
        """An IANA name beats its definition, which is often cut short, out of date or wrong."""
        definition = self._definitions.get(_key(name))
        named = zone_named(name)
        if definition is None or (named and "/" in name and "," not in name and " " not in name):
            return named
        observances = []
        for part in definition.children:
            with suppress(ValueError, OverflowError):
                observances.append(_Observance.of(part))
        whole = bool(observances) and len(observances) == len(definition.children)
        if whole and (not isinstance(named, ZoneInfo) or _covers_every_year(observances)):
            return _DefinedZone(observances)
        return named or zone_named(definition.text("X-LIC-LOCATION"))


def _covers_every_year(observances: list["_Observance"]) -> bool:
    """By rules, or as Outlook states a zone that never changes. Others give only the year of one event."""
    by_rules = len(observances) > 1 and any(each.rules for each in observances)
    return by_rules or all(each.onsets[0].year < 1700 for each in observances)


@dataclass(frozen=True)
class _Observance:
    """Standard time or summer time, and when it sets in."""

    before: timedelta
    after: timedelta
    onsets: tuple[datetime, ...]  # by the clock before the change
    rules: tuple[Rule, ...]

    @classmethod
    def of(cls, part: Component) -> "_Observance":
        after = offset_of(part.text("TZOFFSETTO"))
        before = offset_of(part.text("TZOFFSETFROM") or part.text("TZOFFSETTO"))
        clock = timezone(before)
        listed = (text for each in part.all("RDATE") for text in each.value.split(","))
        onsets = tuple(_wall(moment_of(text, UTC)) for text in (part.text("DTSTART") or "16010101", *listed))
        rules = tuple(rule_of(each.value, clock) for each in part.all("RRULE"))
        if any(rule.frequency not in ("YEARLY", "MONTHLY") for rule in rules):
            raise ValueError
        return cls(before, after, onsets, rules)

    def changes(self, year: int) -> list[datetime]:
        """Enough of its onsets to tell the last one before any time in that year."""
        found = list(self.onsets)
        for rule in self.rules:
            last = date(year + 1, 1, 2)
            if rule.until:
                last = min(last, _wall(rule.until).date() + timedelta(days=1))
            found += rule.times(self.onsets[0], date(max(last.year - 2, 1), 1, 1), last)
        return found


class _DefinedZone(tzinfo):
    def __init__(self, observances: list[_Observance]) -> None:
        self._observances = observances
        self._years: dict[int, list[tuple[datetime, _Observance]]] = {}

    def utcoffset(self, moment: datetime | None) -> timedelta | None:
        """A time that is skipped or repeated has the offset from before the change, as the standard says."""
        if moment is None:
            return None
        wall, pick = moment.replace(tzinfo=None), min if moment.fold else max
        changes = self._changes(wall.year)
        passed = (each.after for at, each in changes if at + pick(each.before, each.after) <= wall)
        return next(passed, changes[-1][1].before)

    def fromutc(self, moment: datetime) -> datetime:
        changes = self._changes(moment.year)
        passed = (each.after for at, each in changes if at <= moment.replace(tzinfo=None))
        offset = next(passed, changes[-1][1].before)
        return (moment + offset).replace(fold=self.utcoffset(moment + offset) != offset)

    def dst(self, moment: datetime | None) -> None:
        return None

    def tzname(self, moment: datetime | None) -> None:
        return None

    def _changes(self, year: int) -> list[tuple[datetime, _Observance]]:
        """In UTC, newest first."""
        if year not in self._years:
            changes = [(at - each.before, each) for each in self._observances for at in each.changes(year)]
            self._years[year] = sorted(changes, key=lambda change: change[0], reverse=True)
        return self._years[year]


def _wall(moment: date) -> datetime:
    wall = datetime.fromisoformat(moment.isoformat()).replace(tzinfo=None)
    return wall if wall.year > 1600 else wall.replace(year=1604)  # some programs begin in the year 1


def _key(name: str) -> str:
    return " ".join(name.strip(' "').casefold().split())
