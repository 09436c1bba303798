"""Each task's state, and the one ledger of what tasks found."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from filelock import BaseFileLock, FileLock
from pydantic import ValidationError

from resources.files import write_atomically
from resources.home import Home
from resources.ledger import Ledger
from resources.recent_runs import is_locked
from rules.reconciling import ON_TIME
from rules.records.base import Notice
from rules.records.run import Run, Stage, chain_name
from rules.records.settings import Settings
from rules.tasks.due import due_slot, next_time
from rules.tasks.records import TASKS, TaskResult, TaskState

_LONG_OVERDUE = timedelta(days=1)


def results(home: Home) -> Ledger[TaskResult]:
    return Ledger(home.ledger("task-results"), TaskResult)


def has_had_results(home: Home) -> bool:
    """Still true once the ledger is lost, so that a run can say that it is."""
    return results(home).path.exists() or home.chain(chain_name(Stage.SOURCE, TASKS)).exists()


def is_running(home: Home, name: str) -> bool:
    return is_locked(home, f"task-{name}")


def task_lock(home: Home, name: str) -> BaseFileLock:
    """It waits a moment, since `is_running` holds the lock for an instant."""
    return FileLock(home.lock(f"task-{name}"), timeout=0.5, mode=0o600)


def state_of(home: Home, name: str, now: datetime) -> TaskState:
    """A task that was written into the config by hand starts when it is first seen."""
    with suppress(OSError, ValidationError):
        return TaskState.model_validate_json(home.task_state(name).read_bytes())
    state = TaskState(since=now - ON_TIME)  # its own schedule may be what has just seen it
    save_state(home, name, state)
    return state


def save_state(home: Home, name: str, state: TaskState) -> None:
    write_atomically(home.task_state(name), state.model_dump_json())


def tasks_due(home: Home, settings: Settings, now: datetime) -> dict[str, datetime]:
    """By name, the slot that each is due for."""
    return {
        name: slot
        for name, task in settings.tasks.items()
        if (slot := due_slot(task, state_of(home, name, now), settings, now))
    }


def overdue_tasks(home: Home, settings: Settings, run: Run) -> Iterator[Notice]:
    """A watchdog's silence means that all is well, so one that has stopped running has to be told of."""
    for name in tasks_due(home, settings, run.at):
        state = state_of(home, name, run.at)
        served = state.ran_at or state.since
        if run.at - next_time(settings.tasks[name], state, settings, served) > _LONG_OVERDUE:
            text = f'The task "{name}" has not run since {served:%Y-%m-%d}. To catch up, run: cos reconcile'
            yield Notice(code="task_overdue", text=text)
