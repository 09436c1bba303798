import shutil
from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest
from dagster._core.remote_origin import (
    RegisteredCodeLocationOrigin,
    RemoteJobOrigin,
    RemoteRepositoryOrigin,
)
from dagster._core.test_utils import create_run_for_test
from filelock import FileLock

from cos_assets import stages
from cos_assets.definitions import build_definitions
from cos_assets.launch import dagster_instance
from cos_assets.run_resource import run_token
from tests.support.installation import NOW
from tests.support.ticks import Ticks

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)


@pytest.fixture
def ticks(installation):
    return Ticks(installation.home)


def follow(installation, ticks, now):
    """Make the run that the reconciling sensor asks for, and give that brief's warnings."""
    for request in ticks.sensor("missed_runs", now):
        installation.run(now, trigger=request.tags["cos/trigger"])
        return installation.warning_codes()
    return None


def started_run(ticks, job, *, by_daemon=True):
    repository = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin("personal-cos"), "__repository__")
    origin = RemoteJobOrigin(repository, job) if by_daemon else None
    return create_run_for_test(
        ticks.instance, job_name=job, status=dg.DagsterRunStatus.STARTED, remote_job_origin=origin
    )


def fail(ticks, run, now):
    ticks.now = now
    event = ticks.instance.report_run_failed(run)
    context = dg.build_run_status_sensor_context("failed_runs", event, ticks.instance, run)
    ticks.sensors["failed_runs"](context.for_run_failure())


def test_the_reconciling_sensor_gives_the_schedule_a_head_start_and_waits_for_a_run(installation, ticks):
    assert not ticks.sensor("missed_runs", NOW + MINUTE)
    with stages.begin(installation.home, NOW):
        assert not ticks.sensor("missed_runs", NOW + 5 * MINUTE)
    (request,) = ticks.sensor("missed_runs", NOW + 5 * MINUTE)
    assert (request.tags["cos/trigger"], request.partition_key) == ("catch-up", "2026-07-29")


def test_a_run_that_leaves_no_trace_is_asked_for_under_a_new_key_only_hourly(ticks):
    keys = [ticks.sensor("missed_runs", NOW + minutes * MINUTE)[0].run_key for minutes in (5, 6, 65)]
    assert keys[0] == keys[1] != keys[2]


def test_missed_evaluations_are_started_after_the_brief_has_caught_up(installation, ticks):
    installation.run(NOW)
    back = NOW + timedelta(days=12)
    assert not ticks.sensor("missed_evaluations", back)
    installation.run(back)
    jobs = [request.job_name for request in ticks.sensor("missed_evaluations", back)]
    assert jobs == ["evaluate_daily", "evaluate_weekly", "evaluate_monthly"]


def test_a_stale_source_is_published_once(installation, ticks):
    installation.run(NOW)
    shutil.rmtree(installation.mailbox)
    seen = []
    for hours in (25, 26.5, 27.6):
        now = NOW + hours * HOUR
        installation.run(now)
        ticks.sensor("stale_sources", now + MINUTE)
        seen.append("stale" in (follow(installation, ticks, now + 2 * MINUTE) or ()))
    assert seen == [False, True, False]


def test_an_outage_is_not_reported_a_second_time_as_staleness(installation, ticks):
    installation.run(NOW)
    ticks.sensor("stale_sources", NOW + 73 * HOUR)
    assert follow(installation, ticks, NOW + 73 * HOUR) == ["missed_runs"]


def test_a_failed_run_is_published_once_and_failing_again_causes_no_loop(installation, ticks):
    installation.run(NOW)
    fail(ticks, started_run(ticks, "brief"), NOW + MINUTE)
    assert follow(installation, ticks, NOW + 2 * MINUTE) == ["run_failed"]
    fail(ticks, started_run(ticks, "brief"), NOW + 3 * MINUTE)
    assert follow(installation, ticks, NOW + 4 * MINUTE) is None


def test_a_failure_that_the_run_ledger_holds_is_not_reported_twice(installation, ticks):
    run, now = started_run(ticks, "brief"), stages.wall_clock()
    installation.run(now, token=run_token(run.run_id))
    fail(ticks, run, now)
    assert installation.run(now)["warnings"] == []


@pytest.mark.parametrize(("by_daemon", "warnings"), [(True, ["run_stuck"]), (False, [])])
def test_a_stuck_run_is_marked_failed_and_published_once(installation, ticks, by_daemon, warnings):
    run, began = started_run(ticks, "evaluate_daily", by_daemon=by_daemon), datetime.now(UTC)
    ticks.sensor("stuck_runs", began + 30 * MINUTE)
    assert not ticks.instance.get_run_by_id(run.run_id).is_finished
    ticks.sensor("stuck_runs", began + HOUR)
    assert ticks.instance.get_run_by_id(run.run_id).is_failure
    if by_daemon:
        fail(ticks, run, began + HOUR)
    installation.run(began + HOUR)
    assert installation.warning_codes() == warnings


def test_a_long_history_run_is_not_stuck_while_it_lives(installation, ticks):
    run, later = started_run(ticks, "history"), datetime.now(UTC) + 9 * HOUR
    with FileLock(installation.home.lock("history")):
        ticks.sensor("stuck_runs", later)
    assert not ticks.instance.get_run_by_id(run.run_id).is_finished
    ticks.sensor("stuck_runs", later)
    assert ticks.instance.get_run_by_id(run.run_id).is_failure


def test_a_backfill_of_the_history_assets_is_not_stuck_while_any_run_fetches(installation, ticks):
    selection = {dg.AssetKey(["history", "email", "source_envelopes"])}
    run = create_run_for_test(ticks.instance, job_name="__ASSET_JOB", asset_selection=selection)
    later = datetime.now(UTC) + 9 * HOUR
    with FileLock(installation.home.lock("history-1")):
        ticks.sensor("stuck_runs", later)
    assert not ticks.instance.get_run_by_id(run.run_id).is_finished
    ticks.sensor("stuck_runs", later)
    assert ticks.instance.get_run_by_id(run.run_id).is_failure


@pytest.mark.filterwarnings("ignore::dagster.BetaWarning")
def test_a_check_that_turns_red_on_the_brief_asks_for_one_evaluation(installation):
    definitions, daily, cursor = (
        build_definitions(installation.home),
        dg.AssetKey(["evaluations", "daily"]),
        None,
    )

    def requested():
        nonlocal cursor
        with dagster_instance(installation.home) as instance:
            result = dg.evaluate_automation_conditions(definitions, instance, cursor=cursor)
        cursor = result.cursor
        return result.get_num_requested(daily)

    installation.run(NOW)
    assert requested() == 0
    (installation.home.export / installation.latest()["brief"]["path"]).unlink()
    next(installation.home.artefacts.glob("briefs/**/brief.txt")).unlink()
    installation.run_graph(NOW + HOUR)
    assert [requested(), requested()] == [1, 0]
