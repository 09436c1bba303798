"""The instants at which briefs are due."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta

from rules.records.settings import Settings


def slots(settings: Settings, after: datetime, until: datetime) -> Iterator[datetime]:
    """Each scheduled instant in (after, until], oldest first and in UTC."""
    zone = settings.zone
    day, last_day = after.astimezone(zone).date(), until.astimezone(zone).date()
    while day <= last_day:
        local = (datetime.combine(day, time.fromisoformat(text), zone) for text in settings.schedules.briefs)
        yield from sorted(
            slot for slot in {moment.astimezone(UTC) for moment in local} if after < slot <= until
        )
        day += timedelta(days=1)


def stale_after(settings: Settings, published_at: datetime) -> datetime:
    following = next(slots(settings, published_at, published_at + timedelta(days=3)))
    return following + timedelta(minutes=settings.schedules.grace_minutes)
