"""A Dagster schedule for each period's evaluation."""

from collections.abc import Callable, Mapping
from datetime import datetime

import dagster as dg

from resources.config import load_config
from resources.evaluations_due import evaluations_due
from resources.home import Home
from rules.reconciling import ON_TIME
from rules.records.evaluation import Period
from rules.records.settings import Settings
from rules.timetable import evaluation_time
from schedules.cron import cron

_DAYS = {
    Period.DAILY: ("every day", "*"),
    Period.WEEKLY: ("on Sundays", "0"),
    # Cron takes a day of the month or a weekday, never both at once, so the other Sundays are skipped.
    Period.MONTHLY: ("on each month's first Sunday", "0"),
}


def evaluation_schedules(
    home: Home, settings: Settings, jobs: Mapping[Period, str], clock: Callable[[], datetime]
) -> list[dg.ScheduleDefinition]:
    return [_schedule(home, settings, period, job, clock) for period, job in jobs.items()]


def _schedule(
    home: Home, settings: Settings, period: Period, job: str, clock: Callable[[], datetime]
) -> dg.ScheduleDefinition:
    time, (days, weekdays) = evaluation_time(settings, period), _DAYS[period]

    @dg.schedule(
        name=f"{period}_evaluation",
        description=f"Evaluate at {time} {days}.",
        job_name=job,
        cron_schedule=cron(time, weekdays),
        execution_timezone=settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def tick() -> dg.RunRequest | dg.SkipReason:
        now = clock()
        slot = evaluations_due(home, load_config(home).settings, now).get(period)
        if slot is None or now - slot >= ON_TIME:
            return dg.SkipReason("None is due just now. One that was missed is left to the reconciler.")
        return dg.RunRequest(slot.isoformat())

    return tick
