"""One pass of the reconciler. Dagster is imported only when a brief has to run."""

from datetime import datetime

from cos_assets.apart import run_those_due
from cos_assets.clock import wall_clock
from cos_assets.domains import DOMAINS
from cos_assets.evaluation import evaluate
from cos_assets.personal_model.upkeep import build_if_due
from cos_assets.tasks.running import run_task
from cos_assets.transcription import transcribe_quietly
from resources.config import load_config
from resources.evaluations_due import evaluations_due
from resources.home import Home
from resources.recent_runs import is_locked, read_past
from resources.tasks.store import tasks_due
from rules.errors import CosError
from rules.gaps import local_time
from rules.plain_text import counted
from rules.reconciling import Due, Reason, next_run
from rules.records.base import Instant, Record
from rules.records.evaluation import Period
from rules.records.run import Receipt
from rules.tasks.records import Tick

_NAMES = {
    Reason.CATCH_UP: "a scheduled brief",
    Reason.RETRY: "a retry",
    Reason.PASSWORD: "another try at signing in",
    Reason.WARNING: "a sensor's warning",
    Reason.HEARTBEAT: "an early brief for what the heartbeat found",
}


class Reconciled(Record):
    account: str
    ran: Reason | None = None
    publication_id: str | None = None
    evaluations: tuple[Period, ...] = ()
    failed_evaluations: tuple[Period, ...] = ()
    tasks: tuple[Tick, ...] = ()
    model_build: str | None = None  # its status, if the personal model was built
    next_due: Instant | None = None


def reconcile(home: Home, at: datetime | None = None) -> Reconciled:
    if is_locked(home, "run"):
        return Reconciled(account="A run is under way, so nothing was started.")
    config = load_config(home)
    settings = config.settings

    def wanted(now: datetime) -> Due:
        return next_run(settings, read_past(home, settings, DOMAINS, now), now)

    now = at or wall_clock()
    lines: list[str] = []
    due, receipt = wanted(now), None
    transcribed = 0
    if due.at <= now:
        transcribed = transcribe_quietly(home, settings, settings.voice.run_seconds)
        receipt = _publish(home, at, due, lines)
        now = at or wall_clock()
    # After the brief, so that no script can hold it up.
    ticks = [
        run_task(home, settings, name, at or wall_clock(), only_if_due=True)
        for name in tasks_due(home, settings, now)
    ]
    lines += [f'Ran the task "{tick.task}": {tick.outcome}.' for tick in ticks]
    if any(tick.wants_brief for tick in ticks):
        due = Due(Reason.HEARTBEAT, now)
        receipt = _publish(home, at, due, lines)
    evaluated, failed = [], []
    for period in evaluations_due(home, settings, now):
        try:
            evaluate(home, period, now)
        except CosError as error:
            failed.append(period)
            lines.append(str(error))
        else:
            evaluated.append(period)
            lines.append(f"Ran the {period} evaluation.")
    lines += run_those_due(home, settings, at or wall_clock())
    model_build = build_if_due(home, now)
    # Last, as it may take an hour.
    if transcribed := transcribed + transcribe_quietly(home, settings):
        lines.append(f"Transcribed {counted(transcribed, 'voice memo')}.")
    following = wanted(at or wall_clock()) if receipt else due
    outlook = f"Next is {_NAMES[following.reason]}, at {local_time(settings, following.at)}."
    faults = [warning.text for warning in config.warnings]
    return Reconciled(
        account="\n".join([*faults, *(lines or ["Nothing is due."]), outlook]),
        ran=due.reason if receipt else None,
        publication_id=receipt.publication_id if receipt else None,
        evaluations=tuple(evaluated),
        failed_evaluations=tuple(failed),
        tasks=tuple(ticks),
        model_build=model_build,
        next_due=following.at,
    )


def _publish(home: Home, at: datetime | None, due: Due, lines: list[str]) -> Receipt:
    from cos_assets.launch import launch_brief

    receipt = launch_brief(home, at, due.reason.value, due.slot)
    warnings = counted(len(receipt.warnings), "warning")
    lines.append(f"Ran {_NAMES[due.reason]}, and published with {warnings}. To read it, run: cos brief")
    return receipt
