import signal
import time
from contextlib import closing
from datetime import timedelta

import pytest

from cos_assets import stages
from cos_assets.early_start import EarlyStart, early_start_of
from cos_assets.launch import dagster_instance
from resources.processes import Failure
from resources.recent_runs import is_locked
from resources.run_ledger import events_newest_first
from rules.records.run import Result, Stage
from tests.support.installation import NOW
from tests.support.sabotage import last_checks, replace_stage
from tests.support.samples import failed_payment


def collections(installation):
    events = events_newest_first(installation.home)
    return [each for each in events if each.component == "source/email" and each.result is Result.STARTED]


def test_the_graph_takes_over_the_collection_that_the_command_began(installation):
    installation.deliver(failed_payment())
    assert "payment failed" in installation.cos("run", "--at", NOW.isoformat()).stdout

    (collection,) = collections(installation)
    with dagster_instance(installation.home) as instance:
        (run,) = instance.get_runs()
    assert run.is_success and collection.run_id.endswith(stages.run_token(run.run_id))
    assert last_checks(installation)["absence_proof"].passed
    assert installation.warning_codes() == []
    assert not is_locked(installation.home, "run")


def test_a_collector_that_fails_early_is_told_and_turns_its_check_red(installation, monkeypatch, tmp_path):
    replace_stage(monkeypatch, tmp_path, Stage.SOURCE, "def work(task): raise ValueError")
    assert installation.cos("run", "--at", NOW.isoformat()).exit_code == 0
    assert "collector_failed" in installation.warning_codes()
    assert not last_checks(installation)["absence_proof"].passed


def test_without_dagster_the_same_run_goes_on_and_leaves_none_unfinished(installation):
    installation.deliver(failed_payment())
    (installation.home.dagster / "history").mkdir(parents=True)
    (installation.home.dagster / "history" / "runs.db").write_text("not a database" * 100)

    assert "payment failed" in installation.cos("run", "--at", NOW.isoformat()).stdout
    assert installation.warning_codes() == ["graph_failed"]
    assert installation.latest()["coverage_confirmed"] and len(collections(installation)) == 1
    assert installation.run(NOW + timedelta(minutes=5))["warnings"] == []


def test_the_lock_outlasts_a_collector_that_the_graph_never_asked_for(installation, monkeypatch):
    was_locked = []

    def slow(attempt):
        time.sleep(0.3)
        was_locked.append(is_locked(installation.home, "run"))

    monkeypatch.setattr(stages.StageAttempt, "launch", slow)
    with closing(EarlyStart(installation.home, NOW)) as early:
        with early.resumed({}):
            assert early_start_of(early.run_id) is None
        assert was_locked == [True] and not is_locked(installation.home, "run")


def test_a_collector_that_ends_with_an_interrupted_command_is_no_crash(installation, monkeypatch):
    monkeypatch.setattr(stages.StageAttempt, "launch", lambda _: Failure(code="crashed", cause="signal 2"))
    with pytest.raises(KeyboardInterrupt), closing(EarlyStart(installation.home, NOW)) as early:
        assert is_locked(installation.home, "run")
        time.sleep(0.3)
        raise KeyboardInterrupt
    assert not is_locked(installation.home, "run") and not early.is_waiting
    assert [each.result for each in events_newest_first(installation.home)] == [Result.STARTED]


def test_an_interruption_before_the_first_step_ends_the_run_and_blames_nobody(installation, monkeypatch):
    def interrupted(*_):
        signal.raise_signal(signal.SIGINT)
        time.sleep(5)

    monkeypatch.setattr("cos_assets.run_resource.early_start_of", interrupted)
    assert installation.cos("run").stderr.strip() == "Aborted!"
    assert not installation.home.latest().exists()
