"""The instants at which briefs and evaluations are due."""

from calendar import SUNDAY
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta

from rules.records.evaluation import Period
from rules.records.settings import Settings


def slots(settings: Settings, after: datetime, until: datetime) -> Iterator[datetime]:
    """Each brief's instant in (after, until], oldest first and in UTC."""
    return _instants(settings, settings.schedules.briefs, after, until)


def last_slot(settings: Settings, at: datetime) -> datetime:
    return max(slots(settings, at - timedelta(days=3), at))


def next_slot(settings: Settings, at: datetime) -> datetime:
    return next(slots(settings, at, at + timedelta(days=3)))


def stale_after(settings: Settings, published_at: datetime) -> datetime:
    return next_slot(settings, published_at) + timedelta(minutes=settings.schedules.grace_minutes)


def evaluation_time(settings: Settings, period: Period) -> str:
    return str(getattr(settings.schedules, f"{period}_evaluation"))


def evaluation_slots(
    settings: Settings, period: Period, after: datetime, until: datetime
) -> Iterator[datetime]:
    for slot in _instants(settings, [evaluation_time(settings, period)], after, until):
        if _is_evaluated(period, slot.astimezone(settings.zone).date()):
            yield slot


def _is_evaluated(period: Period, day: date) -> bool:
    return period == Period.DAILY or (day.weekday() == SUNDAY and (period == Period.WEEKLY or day.day <= 7))


def _instants(
    settings: Settings, times: Iterable[str], after: datetime, until: datetime
) -> Iterator[datetime]:
    """A time that the clocks skip comes as late as they jumped. One that they repeat counts once."""
    zone, clock_times = settings.zone, [time.fromisoformat(text) for text in times]
    # From the day before, since a skipped time just short of midnight falls on the next day.
    first = after.astimezone(zone).date() - timedelta(days=1)
    days = (first + timedelta(days=n) for n in range((until.astimezone(zone).date() - first).days + 1))
    instants = {datetime.combine(day, clock, zone).astimezone(UTC) for day in days for clock in clock_times}
    return iter(sorted(instant for instant in instants if after < instant <= until))


def longest_wait(settings: Settings) -> timedelta:
    """The most that may pass between two briefs, with the grace period and a daylight-saving hour."""
    minutes = sorted(int(text[:2]) * 60 + int(text[3:]) for text in settings.schedules.briefs)
    gaps = [
        later - earlier for earlier, later in zip(minutes, [*minutes[1:], minutes[0] + 1440], strict=True)
    ]
    return timedelta(minutes=max(gaps) + settings.schedules.grace_minutes + 60)
