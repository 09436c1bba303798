"""The events and tasks of an iCalendar file. One that can't be read is a fault, and costs no other."""

import re
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from resources.calendars.components import Component, Property, calendars_in
from resources.calendars.values import duration_of, moment_of, rule_of
from resources.calendars.zone_names import offset_in
from resources.calendars.zones import Zones
from resources.config import typed_text
from rules.calendar.event import Event, Fault, Moment, absolute, day_in
from rules.calendar.recurrence import BadRule
from rules.errors import InputError

_ALL_DAY_FLAGS = ("X-MICROSOFT-CDO-ALLDAYEVENT", "X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT", "X-FUNAMBOL-ALLDAY")
_RECURRING = frozenset({"RRULE", "RDATE", "RECURRENCE-ID"})
_OPENING = re.compile(r"^[ \t]*BEGIN: *VEVENT[ \t]*$", re.I | re.M)
_NO_ZONE = timezone(timedelta(), "none")  # for a bare time on an all-day event, which is not one in UTC
_DAY = timedelta(days=1)


@dataclass
class Contents:
    events: list[Event] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    floating: bool = False  # some times named no zone, and were read in the operator's
    cut_short: bool = False  # it lacks its last line, so more may be missing
    met: int = 0  # events, faulty ones included
    scanned: int = 0  # the same, counted without parsing


class _Unreadable(Exception):
    """Its text says what about the event could not be read."""


def read_events(data: bytes, zone: tzinfo, contents: Contents) -> None:
    """Adds to `contents`. `zone` is the operator's."""
    if not (calendars := calendars_in(data)):
        raise InputError("it is not an iCalendar file, as it has no BEGIN:VCALENDAR", "not_a_calendar")
    contents.scanned += len(_OPENING.findall(typed_text(data)))
    for calendar in calendars:
        contents.met += sum(part.name == "VEVENT" for part in calendar.children)
        contents.cut_short |= not calendar.closed
        reading = _Reading(calendar, zone, contents)
        for part in calendar.children:
            if part.name == "VEVENT" or (part.name == "VTODO" and _is_dated(part)):
                reading.take(part)


class _Reading:
    def __init__(self, calendar: Component, zone: tzinfo, contents: Contents) -> None:
        self._zones, self._contents = Zones(calendar), contents
        named = calendar.text("X-WR-TIMEZONE")
        self._own_zone = self._zones.find(named) if named else None
        self._zone = self._own_zone or zone
        self._name = calendar.text("X-WR-CALNAME")
        self._cancels = calendar.text("METHOD").upper() == "CANCEL"
        self._doubt = ""

    def take(self, part: Component) -> None:
        self._doubt = ""
        try:
            self._contents.events.append(self._event(part))
        except BadRule as error:
            self._doubt = f"was left out: its recurrence rule {error}"
        except _Unreadable as error:
            self._doubt = f"was left out: {error}"
        except OverflowError:
            self._doubt = "was left out: its dates are out of range"
        if self._doubt and not self._is_cancelled(part):
            self._contents.faults.append(Fault(part.line, self._doubt, _series(part), _only_day(part)))

    def _event(self, part: Component) -> Event:
        if not part.closed:
            raise _Unreadable("the file ends in the middle of it")
        start = self._start(part)
        zone = (start.tzinfo if isinstance(start, datetime) else None) or _NO_ZONE
        length = timedelta() if part.name == "VTODO" else self._length(part, start, zone)
        if isinstance(start, datetime) and (day := self._whole_day(part, start)):
            start, length = day, timedelta(days=round(length / _DAY))
        replaces, attendees = part.first("RECURRENCE-ID"), part.all("ATTENDEE")
        sequence = part.text("SEQUENCE")
        return Event(
            series=_series(part),
            title=part.text("SUMMARY"),
            start=start,
            length=length if isinstance(start, datetime) else max(length, _DAY),
            line=part.line,
            location=part.text("LOCATION"),
            description=part.text("DESCRIPTION"),
            calendar_name=self._name,
            organizer=next(map(_address, part.all("ORGANIZER")), ""),
            attendees=tuple(map(_address, attendees)),
            declined_by=tuple(
                _address(each)
                for each in attendees
                if each.parameters.get("PARTSTAT", "").upper() == "DECLINED"
            ),
            is_task=part.name == "VTODO",
            cancelled=self._is_cancelled(part),
            free=part.text("TRANSP").upper() == "TRANSPARENT"
            or part.text("X-MICROSOFT-CDO-BUSYSTATUS").upper() == "FREE",
            sequence=int(sequence[:18]) if sequence.isdecimal() else 0,
            rules=tuple(rule_of(each.value, zone) for each in part.all("RRULE") if each.value),
            excluding_rules=tuple(rule_of(each.value, zone) for each in part.all("EXRULE") if each.value),
            added=self._moments(part, "RDATE", zone),
            excluded=self._moments(part, "EXDATE", zone),
            replaces=self._moment(replaces, "RECURRENCE-ID", zone) if replaces else None,
            onwards=bool(replaces and replaces.parameters.get("RANGE", "").upper() == "THISANDFUTURE"),
        )

    def _is_cancelled(self, part: Component) -> bool:
        status = part.text("STATUS").upper()
        done = part.name == "VTODO" and (status == "COMPLETED" or (not status and "COMPLETED" in part.lines))
        return self._cancels or done or status in ("CANCELLED", "CANCELED")

    def _start(self, part: Component) -> Moment:
        names = ("DUE", "DTSTART") if part.name == "VTODO" else ("DTSTART", "RECURRENCE-ID")
        name, found = next(((name, found) for name in names if (found := part.first(name))), ("", None))
        if found is None:
            raise _Unreadable("it has no DTSTART")
        if len({each.value for each in part.all(name)}) > 1:
            raise _Unreadable(f"it has more than one {name}")
        start = self._moment(found, name, self._zone)
        if isinstance(start, datetime) and start.tzinfo is self._zone and not self._own_zone:
            self._contents.floating |= not found.parameters.get("TZID") and found.value[-1] not in "Zz"
        if part.name == "VTODO" and name == "DTSTART":
            return start + self._length(part, start, self._zone)
        return start

    def _length(self, part: Component, start: Moment, zone: tzinfo) -> timedelta:
        try:
            if found := part.first("DTEND"):
                end = self._moment(found, "DTEND", zone)
            else:
                end = start + duration_of(part.text("DURATION") or "P")
        except (_Unreadable, ValueError, OverflowError):
            self._doubt = "has an end that can't be read, so only its start is used"
            return timedelta()
        if not isinstance(start, datetime):
            return max((end.date() if isinstance(end, datetime) else end) - start, timedelta())
        if not isinstance(end, datetime):
            end = datetime.combine(end, time(), zone)
        return max(absolute(end) - absolute(start), timedelta())

    def _whole_day(self, part: Component, start: datetime) -> date | None:
        """Outlook may write an all-day event from midnight to midnight, and flag it."""
        if not any(part.text(flag).upper() in ("TRUE", "1") for flag in _ALL_DAY_FLAGS):
            return None
        midnights = (each for each in (start, start.astimezone(self._zone)) if each.time() == time())
        return next((each.date() for each in midnights), None)

    def _moments(self, part: Component, name: str, zone: tzinfo) -> tuple[Moment, ...]:
        return tuple(
            self._moment(each._replace(value=text.partition("/")[0]), name, zone)  # a period, by its start
            for each in part.all(name)
            for text in each.value.replace(";", ",").split(",")
            if text.strip()
        )

    def _moment(self, found: Property, name: str, zone: tzinfo) -> Moment:
        try:
            moment = moment_of(found.value, zone)
        except ValueError:
            raise _Unreadable(f"its {name} is not a real date") from None
        if not isinstance(moment, datetime):
            return moment
        if found.parameters.get("VALUE", "").upper() == "DATE" and moment.time() == time():
            return moment.date()
        if (named := found.parameters.get("TZID")) is None or found.value.rstrip()[-1] in "Zz":
            return moment
        if not (known := self._zones.find(named)) and named:
            known = offset_in(named)
            instead = "at the offset in its name" if known else f"in {zone}"
            self._doubt = f"names an unknown time zone, so its time was read {instead} and may be wrong"
        return moment_of(found.value, known or zone)


def _is_dated(task: Component) -> bool:
    return "DUE" in task.lines or task.lines.keys() >= {"DTSTART", "DURATION"}


def _series(part: Component) -> str:
    return part.text("UID") or f"{part.text('SUMMARY')} {part.text('DTSTART') or part.text('DUE')}"


def _only_day(part: Component) -> date | None:
    try:
        once = not part.lines.keys() & _RECURRING and len(part.all("DTSTART")) == 1
        return day_in(moment_of(part.text("DTSTART"), UTC), UTC) if once else None
    except (ValueError, OverflowError):
        return None


def _address(found: Property) -> str:
    """iCloud gives an opaque path as the value, and the address beside it."""
    return (found.parameters.get("EMAIL") or found.value).lower().removeprefix("mailto:").strip()
