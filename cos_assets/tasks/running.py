"""Running a task once, whoever asks: its schedule, the reconciler or the operator."""

from collections.abc import Callable
from datetime import datetime

from filelock import Timeout

from cos_assets.tasks.heartbeat import run_heartbeat
from cos_assets.tasks.outing import Outing
from cos_assets.tasks.watchdogs import run_watchdog
from cos_assets.tasks.watches import run_watch
from resources.home import Home
from resources.inbox import Inbox
from resources.processes import Failure
from resources.tasks.store import save_state, state_of, task_lock
from rules.records.base import Notice
from rules.records.inbox import EntryKind
from rules.records.settings import Settings, TaskKind
from rules.tasks.due import due_slot, failures_before_alert
from rules.tasks.records import TASKS, Ending, Tick

_DIGEST_DAYS = 7


def _run_digest(outing: Outing) -> Tick:
    from export.digest_text import digest_text
    from resources.warehouse.digest import digest_of

    since = outing.state.ran_at
    days = max(1, round((outing.at - since).total_seconds() / 86400)) if since else _DIGEST_DAYS
    report = digest_of(outing.home, outing.settings, outing.at, days)
    span, *lines = digest_text(report, outing.settings.zone).splitlines()
    notice = Notice(code="usage_digest", text=f"{outing.name}: {span}")
    Inbox(outing.home).deliver(outing.at, EntryKind.DIGEST, notice, lines)
    return outing.tick(Ending.FOUND, span, lines)


_WORK: dict[TaskKind, Callable[[Outing], Tick]] = {
    TaskKind.WATCHDOG: run_watchdog,
    TaskKind.WATCH: run_watch,
    TaskKind.HEARTBEAT: run_heartbeat,
    TaskKind.DIGEST: _run_digest,
}


def run_task(home: Home, settings: Settings, name: str, at: datetime, *, only_if_due: bool = False) -> Tick:
    """A task counts as run only once it has ended, so one that is killed is caught up on."""
    try:
        held = task_lock(home, name).acquire()
    except Timeout:
        return Tick(task=name, outcome=Ending.SKIPPED, text="It is running already.")
    with held:
        outing = Outing(home, settings, name, settings.tasks[name], at, state_of(home, name, at))
        if only_if_due and not due_slot(outing.task, outing.state, settings, at):
            return outing.tick(Ending.SKIPPED, "It is not due.")
        tick = attempt(outing)
        record(outing, tick)
        return tick


def attempt(outing: Outing) -> Tick:
    try:
        return _WORK[outing.task.kind](outing)
    except Exception as error:  # one task's fault is its own alert, and stops no other
        return outing.tick(Ending.FAILED, f"It stopped: {Failure.of(error).cause}.")


def record(outing: Outing, tick: Tick) -> None:
    if tick.outcome is Ending.SKIPPED:
        return
    if tick.outcome is Ending.FAILED:
        outing.remember(
            failures=outing.state.failures + 1, failing_since=outing.state.failing_since or outing.at
        )
        _alert(outing, tick)
    else:
        outing.remember(failures=0, failing_since=None)
    outing.remember(ran_at=outing.at, outcome=tick.outcome)
    save_state(outing.home, outing.name, outing.state)


def _alert(outing: Outing, tick: Tick) -> None:
    """Once for each run of failures, and again for each week that it lasts."""
    since = outing.state.failing_since or outing.at
    if outing.state.failures < failures_before_alert(outing.task):
        return
    # What a script printed stays in the details: an alert's text reaches the brief, and Dagster with it.
    name = outing.name
    text = f'The {outing.task.kind} "{name}" failed. {tick.text} To try it, run: cos task run {name}'
    key = f"task {name} {since.isoformat()} {(outing.at - since).days // 7}"
    printed = tick.details if outing.task.kind is TaskKind.WATCHDOG else ()
    Inbox(outing.home).deliver(
        outing.at, EntryKind.ALERT, Notice(code="task_failed", text=text), printed, key=key, domain=TASKS
    )
