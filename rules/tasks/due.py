"""Whether a task is due. However many of its times were missed, one run serves them all."""

from datetime import datetime, timedelta

from rules.records.settings import Settings, TaskKind, TaskSettings
from rules.tasks.records import TaskState
from rules.tasks.timing import Cron, interval

_CLOCK_RESET = timedelta(hours=24)


def due_slot(task: TaskSettings, state: TaskState, settings: Settings, now: datetime) -> datetime | None:
    """The newest time that no run has served. An interval's first is when the task was added."""
    if task.kind is TaskKind.HEARTBEAT and is_quiet(settings, now):
        return None
    slot = Cron.parse(task.cron).last(now, settings.zone) if task.cron else _last_beat(task, state, now)
    served = state.ran_at or state.since
    if served > now + _CLOCK_RESET:  # the clock was put back, and waiting for it could take years
        return slot
    return slot if slot > served or (state.ran_at is None and not task.cron) else None


def next_time(task: TaskSettings, state: TaskState, settings: Settings, now: datetime) -> datetime:
    if task.cron:
        return Cron.parse(task.cron).next(now, settings.zone)
    return _last_beat(task, state, now) + interval(task.every)


def failures_before_alert(task: TaskSettings) -> int:
    """A script's failure is its message. A site or a mailbox that is down once is not worth a warning."""
    return 2 if task.kind in (TaskKind.WATCH, TaskKind.HEARTBEAT) else 1


def is_quiet(settings: Settings, at: datetime) -> bool:
    start, _, end = settings.phone.quiet_hours.partition("-")
    clock = f"{at.astimezone(settings.zone):%H:%M}"
    return start <= clock < end if start <= end else not end <= clock < start


def _last_beat(task: TaskSettings, state: TaskState, now: datetime) -> datetime:
    """Counted from when it was added, so that lateness doesn't add up."""
    every, origin = interval(task.every), state.since.replace(second=0, microsecond=0)
    return origin + every * ((now - origin) // every)
