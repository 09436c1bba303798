"""A Dagster schedule for each of the day's briefs."""

from collections.abc import Callable
from datetime import datetime

import dagster as dg

from resources.config import load_config
from resources.home import Home
from resources.recent_runs import published_runs
from rules.reconciling import ON_TIME, is_served
from rules.records.settings import Settings
from rules.timetable import last_slot
from schedules.cron import cron


def brief_schedules(
    home: Home,
    settings: Settings,
    job: str,
    request: Callable[[str, datetime | None, str], dg.RunRequest],
    clock: Callable[[], datetime],
) -> list[dg.ScheduleDefinition]:
    """`request` makes a run's request from its trigger, its slot and its run key."""

    def tick(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        now = clock()
        slot = last_slot(load_config(home).settings, now)
        # After an outage each schedule replays its last tick, and on the night that the clocks change
        # Dagster's cron and the timetable can differ. Leaving both to the reconciler gives one run.
        if context.scheduled_execution_time.timestamp() != slot.timestamp() or now - slot >= ON_TIME:
            return dg.SkipReason("Left to the reconciler, which makes one run for all that was missed.")
        if is_served(published_runs(home), slot, now):
            return dg.SkipReason("A brief has already been published for this time.")
        return request("schedule", slot, slot.isoformat())

    return [
        dg.ScheduleDefinition(
            name=f"brief_{time.replace(':', '')}",
            description=f"Collect and publish at {time}.",
            job_name=job,
            cron_schedule=cron(time),
            execution_timezone=settings.timezone,
            execution_fn=tick,
            default_status=dg.DefaultScheduleStatus.RUNNING,
        )
        for time in sorted(set(settings.schedules.briefs))
    ]
