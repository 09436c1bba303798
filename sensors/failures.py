"""Noticing a run that failed or is stuck. These sensors only raise alerts: the reconciler publishes them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

import dagster as dg

from resources.alerts import raise_alert
from resources.config import load_config
from resources.home import Home
from resources.recent_runs import is_locked, is_recorded
from rules.deadline import kill_after
from rules.gaps import local_time
from rules.records.base import Notice
from sensors.reconciling import UNFINISHED


@dataclass(frozen=True)
class RunWatch:
    home: Home
    brief_job: str
    slow_jobs: Mapping[str, str]  # those with no deadline, then the lock that each holds while it lives
    run_token: Callable[[str], str]  # from Dagster's run id to the ending of the ledger's
    clock: Callable[[], datetime]

    def sensors(self) -> list[dg.SensorDefinition]:
        @dg.run_failure_sensor(
            description="Warns of a run that failed.",
            minimum_interval_seconds=180,
            default_status=dg.DefaultSensorStatus.RUNNING,
        )
        def failed_runs(context: dg.RunFailureSensorContext) -> None:
            record = context.instance.get_run_record_by_id(context.dagster_run.run_id)
            steps = [event.step_failure_data for event in context.get_step_failure_events()]
            # A job that raises `dg.Failure` has left a warning in its own words.
            if record and not (steps and all(step.user_failure_data for step in steps)):
                self._warn(record, "run_failed", "failed")

        @dg.sensor(
            description="Ends a run that is past its deadline, marks it failed, and warns of it.",
            minimum_interval_seconds=300,
            default_status=dg.DefaultSensorStatus.RUNNING,
        )
        def stuck_runs(context: dg.SensorEvaluationContext) -> dg.SkipReason:
            stuck = self._stuck(context.instance)
            for record in stuck:
                self._end(context.instance, record)
            return dg.SkipReason(f"Runs ended: {len(stuck)}.")

        return [failed_runs, stuck_runs]

    def _stuck(self, instance: dg.DagsterInstance) -> list[dg.RunRecord]:
        oldest = self.clock() - timedelta(seconds=kill_after(load_config(self.home).settings))
        # A brief that holds the lock has its own watchdog, and one that waits for the lock is not at fault.
        locks = {self.brief_job: "run", **self.slow_jobs}
        busy = {job for job, lock in locks.items() if self._is_held(lock)}
        records = instance.get_run_records(dg.RunsFilter(statuses=UNFINISHED, updated_before=oldest))
        return [record for record in records if _job_of(record.dagster_run) not in busy]

    def _is_held(self, lock: str) -> bool:
        """It, or any of its numbered lanes."""
        lanes = (path.stem for path in self.home.locks.glob(f"{lock}-[0-9].*"))
        return any(is_locked(self.home, each) for each in (lock, *lanes))

    def _end(self, instance: dg.DagsterInstance, record: dg.RunRecord) -> None:
        run = record.dagster_run
        if run.remote_job_origin:  # otherwise a command ran it, in front of whoever stopped that command
            self._warn(record, "run_stuck", "passed its deadline and was ended")
            with suppress(Exception):  # its code server may be long gone
                instance.run_launcher.terminate(run.run_id)
        instance.report_run_failed(run, "It was still unfinished after its deadline.")

    def _warn(self, record: dg.RunRecord, code: str, what: str) -> None:
        run, began = record.dagster_run, record.create_timestamp
        if run.job_name == self.brief_job and is_recorded(self.home, self.run_token(run.run_id), began):
            return  # the run ledger has it, so it is retried and the next brief reports it
        settings = load_config(self.home).settings
        text = (
            f'The "{run.job_name}" run of {local_time(settings, began)} {what}. Nothing was lost. '
            "If it happens again, run: cos doctor"
        )
        # One a day for each job, so the run that publishes it can fail without causing another.
        key = f"run {run.job_name} {began.astimezone(settings.zone).date()}"
        raise_alert(self.home, self.clock(), Notice(code=code, text=text), key)


def _job_of(run: dg.DagsterRun) -> str:
    """A backfill of assets belongs to no job of ours. A slow job is named as its assets' keys begin."""
    prefixes = {key.path[0] for key in run.asset_selection or ()}
    return prefixes.pop() if run.job_name.startswith("__") and len(prefixes) == 1 else run.job_name
