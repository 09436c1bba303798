"""Catching up on tasks whose time passed while nothing was running."""

from collections.abc import Callable
from datetime import datetime

import dagster as dg

from resources.config import load_config
from resources.home import Home
from resources.tasks.store import is_running, tasks_due
from rules.reconciling import ON_TIME


def missed_tasks_sensor(
    home: Home,
    job: str,
    request: Callable[[str, datetime, datetime], dg.RunRequest],
    clock: Callable[[], datetime],
    seconds: int = 120,
) -> dg.SensorDefinition:
    @dg.sensor(
        description="Starts each task once, however many of its times were missed.",
        job_name=job,
        minimum_interval_seconds=seconds,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def missed_tasks() -> list[dg.RunRequest] | dg.SkipReason:
        now = clock()
        requests = [
            request(name, slot, now)
            for name, slot in tasks_due(home, load_config(home).settings, now).items()
            if now - slot >= 2 * ON_TIME
            and not is_running(home, name)  # an interval is asked every five minutes
        ]
        return requests or dg.SkipReason("No task was missed.")

    return missed_tasks
