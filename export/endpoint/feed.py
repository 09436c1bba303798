"""The calendar feed: due dates, and an alarm that rings with no app and no server."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from icalendar import Alarm, Calendar, Event

from export.endpoint.wording import item_line
from export.phone.clients import UNREAD_LIMIT
from rules.plain_text import one_line
from rules.records.publication import Publication, PublishedItem

_DAY = timedelta(days=1)
_MORNING = time(9)
_STOPPED = "Your brief has stopped"
_WHY = (
    "This event moves later each time cos confirms that it has read your mail. If its time has come, "
    "your mail is not being read, or this calendar can't reach the server. On the server, run: cos doctor"
)


def calendar_feed(publication: Publication | None, at: datetime, zone: ZoneInfo) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//personal-cos//brief//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", "Brief")
    calendar.add("refresh-interval", timedelta(hours=1), parameters={"VALUE": "DURATION"})
    calendar.add("x-published-ttl", "PT1H")
    events = [_stopped(publication.covered_through if publication else None, at, zone)]
    for item in (*publication.items, *publication.upcoming) if publication else ():
        if day := item.due or min(item.due_candidates, default=None):
            events.append(_due(item, day))
    for event in events:
        # Some calendars ignore a change to an event unless these two rise.
        event.add("dtstamp", publication.published_at if publication else at)
        event.add("sequence", publication.sequence if publication else 0)
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    feed: bytes = calendar.to_ical()
    return feed


def _stopped(covered_through: datetime | None, at: datetime, zone: ZoneInfo) -> Event:
    if covered_through:
        start = covered_through + UNREAD_LIMIT
    else:
        # Counted from the brief, it would be put off by every brief that read nothing.
        start = datetime.combine(at.astimezone(zone).date(), _MORNING, zone).astimezone(UTC)
    event = Event()
    event.add("uid", "stopped@personal-cos")
    event.add("summary", _STOPPED)
    event.add("description", _WHY)
    event.add("dtstart", start)
    event.add("dtend", start + timedelta(minutes=15))
    if start <= at:
        # Daily from now on, but not before: a healthy calendar would show it on every day ahead.
        event.add("rrule", {"freq": "daily", "count": (at - start) // _DAY + 3})
    alarm = Alarm()
    alarm.add("action", "DISPLAY")
    alarm.add("description", _STOPPED)
    alarm.add("trigger", timedelta(0))
    event.add_component(alarm)
    return event


def _due(item: PublishedItem, day: date) -> Event:
    sources = (f"From {source.sender}: {source.subject}" for source in item.sources)
    event = Event()
    event.add("uid", f"{item.id}@personal-cos")
    event.add("summary", item_line(item))
    event.add("description", "\n".join(map(one_line, (*item.remarks, *sources, f"Item {item.id}"))))
    # With no end, an event on a date lasts that day.
    event.add("dtstart", day)
    return event
