"""Keeping Dagster's history bounded. It holds the only copy of nothing, so it may be deleted."""

import shutil
from contextlib import suppress
from pathlib import Path

import dagster as dg
from dagster._core.storage.event_log import SqliteEventLogStorage
from dagster._core.storage.event_log.schema import AssetCheckExecutionsTable

from rules.tasks.records import TASK_JOB

KEPT_RUNS = 150  # about five weeks of briefs and evaluations
# Of runs' own events. The shared index holds a second copy of some, so the whole stays under 300 MB.
_KEPT_BYTES = 100_000_000
_AT_A_TIME = 50  # so that a long neglected history can't make a tick time out
_FINISHED = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED]


def prune_history(instance: dg.DagsterInstance, keep: int = KEPT_RUNS, room: int = _KEPT_BYTES) -> int:
    """Delete finished runs beyond the newest `keep`, or beyond `room` bytes, and return how many."""
    # Tasks first, or one that runs every minute would push every brief out of the history.
    return _prune(instance, TASK_JOB, keep // 5) + _prune(instance, None, _fitting(instance, keep, room))


def _fitting(instance: dg.DagsterInstance, keep: int, room: int) -> int:
    """How many of the newest runs there is room for. The very newest always stays."""
    events = instance.event_log_storage
    if isinstance(events, SqliteEventLogStorage):
        for count, run_id in enumerate(instance.get_run_ids(dg.RunsFilter(statuses=_FINISHED), limit=keep)):
            with suppress(FileNotFoundError):
                room -= Path(events.path_for_shard(run_id)).stat().st_size
            if room < 0:
                return max(1, count)
    return keep


def _prune(instance: dg.DagsterInstance, job: str | None, keep: int) -> int:
    finished = dg.RunsFilter(statuses=_FINISHED, job_name=job)
    surplus = min(instance.get_runs_count(finished) - keep, _AT_A_TIME)
    if surplus <= 0:
        return 0
    for run in instance.get_runs(finished, limit=surplus, ascending=True):
        instance.delete_run(run.run_id)
        _delete_remains(instance, run.run_id)
    return surplus


def _delete_remains(instance: dg.DagsterInstance, run_id: str) -> None:
    """`delete_run` leaves the run's emptied database, its checks' results and its folder."""
    shutil.rmtree(Path(instance.storage_directory()) / run_id, ignore_errors=True)
    events = instance.event_log_storage
    if isinstance(events, SqliteEventLogStorage):
        for suffix in ("", "-wal", "-shm"):
            Path(events.path_for_shard(run_id) + suffix).unlink(missing_ok=True)
        with events.index_connection() as connection:
            table = AssetCheckExecutionsTable
            connection.execute(table.delete().where(table.c.run_id == run_id))


@dg.sensor(
    description=f"Deletes all but the newest {KEPT_RUNS} runs from Dagster's own history.",
    minimum_interval_seconds=3600,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def old_history(context: dg.SensorEvaluationContext) -> dg.SkipReason:
    return dg.SkipReason(f"Old runs deleted: {prune_history(context.instance)}.")
