"""A Dagster schedule for each of the operator's tasks."""

from collections.abc import Callable
from datetime import datetime, timedelta

import dagster as dg

from resources.config import load_config
from resources.home import Home
from resources.tasks.store import is_running, tasks_due
from rules.records.base import sha256
from rules.records.settings import Settings, TaskSettings
from rules.tasks.records import TASK_JOB
from rules.tasks.timing import Cron, interval

TASK_TAG = "cos/task"


def task_request(name: str, slot: datetime, now: datetime) -> dg.RunRequest:
    """A run that died before it could record anything is asked for again in the next hour."""
    return dg.RunRequest(f"{name} {slot.isoformat()} in {now:%Y-%m-%dT%H}", tags={TASK_TAG: name})


def task_schedules(
    home: Home, settings: Settings, clock: Callable[[], datetime]
) -> list[dg.ScheduleDefinition]:
    return [_schedule(home, settings, name, clock) for name in settings.tasks]


def _schedule(
    home: Home, settings: Settings, name: str, clock: Callable[[], datetime]
) -> dg.ScheduleDefinition:
    task = settings.tasks[name]

    @dg.schedule(
        # Dagster takes no hyphen, and "a-b" must not become the same name as "a_b".
        name=f"task_{name.replace('-', '_')}" + f"_{sha256(name)[:6]}" * ("-" in name),
        description=f'The {task.kind} "{name}": {task.timing}.',
        job_name=TASK_JOB,
        cron_schedule=_ticks(task),
        execution_timezone=settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def tick() -> dg.RunRequest | dg.SkipReason:
        now = clock()
        slot = tasks_due(home, load_config(home).settings, now).get(name)
        if slot is None or is_running(home, name):
            return dg.SkipReason("It is not due, or is running already.")
        return task_request(name, slot, now)

    return tick


def _ticks(task: TaskSettings) -> str:
    """When Dagster asks. Our own timetable answers, so the two can't differ on days or clock changes."""
    if not task.cron:
        return "* * * * *" if interval(task.every) < timedelta(hours=1) else "*/5 * * * *"
    cron = Cron.parse(task.cron)
    minutes, hours = (
        "*" if len(values) == every else ",".join(map(str, values))
        for values, every in ((cron.minutes, 60), (cron.hours, 24))
    )
    return f"{minutes} {hours} * * *"
