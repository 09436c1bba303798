import dagster as dg

from cos_assets.launch import dagster_instance
from sensors.pruning import prune_history

CHECK = dg.AssetCheckSpec("holds", asset="checked")


@dg.asset(check_specs=[CHECK])
def checked() -> dg.MaterializeResult:
    return dg.MaterializeResult(check_results=[dg.AssetCheckResult(passed=True)])


def test_only_the_newest_finished_runs_are_kept_and_the_others_leave_no_file_or_row(installation):
    with dagster_instance(installation.home) as instance:
        going = instance.add_run(dg.DagsterRun("going", status=dg.DagsterRunStatus.STARTED)).run_id
        *old, newest = (dg.materialize([checked], instance=instance).run_id for _ in range(3))
        assert all(list(installation.home.dagster.rglob(f"{run_id}*")) for run_id in old)

        size = next(installation.home.dagster.rglob(f"{newest}.db")).stat().st_size
        assert prune_history(instance, room=size * 5 // 2) == 1
        assert [prune_history(instance, keep=1), prune_history(instance, keep=1)] == [1, 0]
        assert instance.get_run_ids() == [newest, going]
        assert not any(list(installation.home.dagster.rglob(f"{run_id}*")) for run_id in old)
        checks = instance.event_log_storage.get_asset_check_execution_history(CHECK.key, limit=9)
        assert [check.run_id for check in checks] == [newest]


def test_frequent_tasks_do_not_push_a_brief_out_of_the_history():
    instance = dg.DagsterInstance.ephemeral()
    for job in ["brief", *["task"] * 6]:
        instance.add_run(dg.DagsterRun(job, status=dg.DagsterRunStatus.SUCCESS))
    prune_history(instance, keep=5)
    assert [run.job_name for run in instance.get_runs()] == ["task", "brief"]
