"""An invitation, in words that the rules can read."""

from datetime import date, datetime, tzinfo

_MONTHS = (
    "January February March April May June July August September October November December".split()  # noqa: SIM905
)
_MAX_EVENTS = 10


def calendar_text(source: str, zone: tzinfo) -> str:
    """Times are given in the operator's zone. Raises ValueError on what is no calendar."""
    from icalendar import Calendar

    calendar = Calendar.from_ical(source.encode())
    called_off = str(calendar.get("METHOD", "")).upper() == "CANCEL"
    lines = []
    for event in calendar.walk("VEVENT")[:_MAX_EVENTS]:
        cancelled = called_off or str(event.get("STATUS", "")).upper() == "CANCELLED"
        lines.append(f"{'Cancelled event' if cancelled else 'Event'}: {event.get('SUMMARY', '')}")
        if isinstance(start := getattr(event.get("DTSTART"), "dt", None), date):
            lines.append(f"{'Was to start' if cancelled else 'Starts'} on {_in_words(start, zone)}")
    return "\n".join(lines)


def _in_words(start: date, zone: tzinfo) -> str:
    clock = ""
    if isinstance(start, datetime):
        start = start.astimezone(zone) if start.tzinfo else start
        clock = f" at {start:%H:%M}"
    return f"{start.day} {_MONTHS[start.month - 1]} {start.year}{clock}"
