"""Running the graph from a command, on the data home's own Dagster instance."""

from datetime import date, datetime

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from dagster._core.utils import make_new_run_id
from filelock import FileLock

from cos_assets.dagster_home import empty_dagster_folder, has_other_storage, write_dagster_yaml
from cos_assets.dagster_turns import inside_dagster
from cos_assets.definitions import build_definitions
from cos_assets.early_start import EarlyStart
from cos_assets.event_storage import open_event_log
from cos_assets.jobs import BRIEF_JOB, HISTORY_JOB, awake_keys
from cos_assets.partitions import history_key, partition_key
from cos_assets.run_resource import AT_TAG, DAYS_TAG, RANGE_TAGS, SLOT_TAG, TRIGGER_TAG, run_token
from cos_assets.stages import already_served, begin, receipt_of, run_directly, wall_clock
from resources.config import load_config
from resources.disk import space
from resources.home import Home
from resources.processes import Failure
from resources.publications import receipts
from rules.records.base import Notice
from rules.records.run import Receipt
from sensors.pruning import prune_history

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def dagster_instance(home: Home) -> dg.DagsterInstance:
    # Two processes that create its tables at once trip over each other.
    with FileLock(home.lock("dagster-storage"), mode=0o600):
        write_dagster_yaml(home)
        overrides = None if has_other_storage(home) else open_event_log(home)
        return dg.DagsterInstance.from_ref(InstanceRef.from_dir(str(home.dagster), overrides=overrides))


def launch_brief(
    home: Home,
    at: datetime | None = None,
    trigger: str = "manual",
    scheduled_for: datetime | None = None,
    *,
    early: EarlyStart | None = None,
) -> Receipt:
    """One pass of the graph. If Dagster can't run it, the same stages run without Dagster.

    `early` is this same run, where a command has already begun it.
    """
    now, run_id = wall_clock(), early.run_id if early else make_new_run_id()
    instants = {AT_TAG: at, SLOT_TAG: scheduled_for}
    tags = {TRIGGER_TAG: trigger} | {tag: moment.isoformat() for tag, moment in instants.items() if moment}
    cause = "the run ended before its brief"
    try:
        key = partition_key(load_config(home).settings, at or now, now)
        if space(home).is_full:  # Dagster's own records would use up the room that the brief needs
            cause = "the disk is full"
        else:
            execute(home, BRIEF_JOB, tags, key, run_id)
    except Exception as error:
        cause = Failure.of(error).cause
        _start_storage_afresh(home)
    if receipt := receipt_of(home, run_token(run_id)):
        return receipt
    warning = Notice(
        code="graph_failed",
        text=f"Dagster could not run this brief ({cause}), so it was made without Dagster. Nothing was lost.",
    )
    if early and early.is_waiting:
        return early.finish(warning)
    with begin(home, at, trigger, scheduled_for, warnings=(warning,)) as task:
        last = receipts(home).last()
        return last if last and already_served(task) else run_directly(task)


def launch_history(home: Home, first: date, last: date, at: datetime) -> dg.ExecuteInProcessResult:
    settings, now = load_config(home).settings, wall_clock()
    months = dict(zip(RANGE_TAGS, (history_key(settings, day, now) for day in (first, last)), strict=True))
    return execute(home, HISTORY_JOB, {AT_TAG: at.isoformat(), DAYS_TAG: f"{first}/{last}", **months})


def execute(
    home: Home, job: str, tags: dict[str, str], partition: str | None = None, run_id: str | None = None
) -> dg.ExecuteInProcessResult:
    with inside_dagster(), dagster_instance(home) as instance:
        prune_history(instance)
        resolved = build_definitions(home).resolve_job_def(job)
        at = datetime.fromisoformat(tags[AT_TAG]) if AT_TAG in tags else wall_clock()
        awake = awake_keys(home, resolved.asset_layer.selected_asset_keys, at) if job == BRIEF_JOB else None
        result = resolved.execute_in_process(
            asset_selection=awake,
            run_config=_QUIET,
            instance=instance,
            partition_key=partition,
            tags=tags,
            run_id=run_id,
            raise_on_error=False,
        )
    if any(map(_is_interruption, result.all_events)):
        raise KeyboardInterrupt
    return result


def _is_interruption(event: dg.DagsterEvent) -> bool:
    """Dagster turns Ctrl-C into a failed step, resource or run, which would be made again without it."""
    error = getattr(event.event_specific_data, "error", None)
    while error and error.cls_name not in (dg.DagsterExecutionInterruptedError.__name__, "KeyboardInterrupt"):
        error = error.cause
    return bool(error)


def _start_storage_afresh(home: Home) -> None:
    """Dagster's storage holds the only copy of nothing, so one that it can't open is simply replaced."""
    try:
        with dagster_instance(home) as instance:
            instance.get_runs(limit=1)
            instance.all_asset_keys()
    except Exception:
        empty_dagster_folder(home)
