"""Asking the reconciler every minute, so that a retry needn't wait for its hourly timer."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

import dagster as dg
from dagster._core.definitions.unresolved_asset_job_definition import UnresolvedAssetJobDefinition

from resources.config import load_config
from resources.evaluations_due import evaluations_due
from resources.home import Home
from resources.recent_runs import is_locked, published_runs, read_past
from rules.reconciling import ON_TIME, is_served, next_run
from rules.records.evaluation import Period
from rules.timetable import last_slot

UNFINISHED = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]


def _is_going(instance: dg.DagsterInstance, job: str, since: datetime) -> bool:
    """Only a young run counts: after a reboot, Dagster still lists the dead ones as started."""
    young = dg.RunsFilter(job_name=job, statuses=UNFINISHED, created_after=since)
    return instance.get_runs_count(young) > 0


def missed_runs_sensor(
    home: Home,
    domains: Sequence[str],
    job: str,
    request: Callable[[str, datetime | None, str], dg.RunRequest],
    clock: Callable[[], datetime],
) -> dg.SensorDefinition:
    @dg.sensor(
        description="Starts one run when a brief was missed, a retry is due, or a sensor has a warning.",
        job_name=job,
        minimum_interval_seconds=60,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def missed_runs(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        now, settings = clock(), load_config(home).settings
        if is_locked(home, "run") or _is_going(context.instance, job, now - ON_TIME):
            return dg.SkipReason("A run is under way.")
        past = read_past(home, settings, domains, now)
        due = next_run(settings, past, now)
        if due.at > now:
            return dg.SkipReason(f"Nothing is due before {due.at:%Y-%m-%d %H:%M} UTC.")
        if due.at == due.slot and now - due.at < ON_TIME:
            return dg.SkipReason("The schedule is about to start this brief.")
        # A run that dies before it can write to the ledger changes nothing here but the hour.
        last = past.attempts[0].run_id if past.attempts else "none"
        return request(due.reason.value, due.slot, f"{due.reason} after {last} in {now:%Y-%m-%dT%H}")

    return missed_runs


def missed_evaluations_sensor(
    home: Home, jobs: Mapping[Period, UnresolvedAssetJobDefinition], clock: Callable[[], datetime]
) -> dg.SensorDefinition:
    @dg.sensor(
        description="Starts each period's evaluation once, however many of them were missed.",
        jobs=list(jobs.values()),
        minimum_interval_seconds=600,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def missed_evaluations(context: dg.SensorEvaluationContext) -> list[dg.RunRequest] | dg.SkipReason:
        now, settings = clock(), load_config(home).settings
        if not is_served(published_runs(home), last_slot(settings, now), now):
            return dg.SkipReason("The brief that is due comes first.")
        # A failed evaluation is tried again daily.
        requests = [
            dg.RunRequest(f"{period} {slot.isoformat()} on {now.date()}", job_name=jobs[period].name)
            for period, slot in evaluations_due(home, settings, now).items()
            if now - slot >= ON_TIME and not _is_going(context.instance, jobs[period].name, slot)
        ]
        return requests or dg.SkipReason("No evaluation was missed.")

    return missed_evaluations
