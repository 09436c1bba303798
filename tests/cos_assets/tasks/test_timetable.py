import json
from datetime import timedelta

import dagster as dg
import pytest

from cos_assets import keeping_up, launch
from cos_assets.domains import begun_domains
from cos_assets.tasks.job import task_job
from resources.config import load_config
from resources.publications import receipts
from resources.tasks.store import task_lock
from tests.support.installation import NOW
from tests.support.tasks import add_script, run_task, scripts_in_this_process, unread
from tests.support.ticks import Ticks

MORNING = NOW + timedelta(hours=15, minutes=30)  # 09:00 in Sydney, on a Thursday


@pytest.fixture
def quick(installation, monkeypatch):
    def launch_brief(home, at, trigger, slot):
        installation.run(at, trigger=trigger, scheduled_for=slot)
        return receipts(home).last()

    scripts_in_this_process(monkeypatch)
    monkeypatch.setattr(launch, "launch_brief", launch_brief)
    monkeypatch.setattr("cos_assets.reconciler.evaluations_due", lambda *_: {})
    return installation


def test_the_reconciler_catches_up_once_with_no_daemon(quick, tmp_path):
    add_script(quick, f"echo ran >> {tmp_path}/log", "--cron", "0 9 * * *")
    add_script(quick, "exit 1", "--cron", "0 9 * * *", name="a-broken-one")
    ran = [
        len(json.loads(quick.cos("reconcile", "--json", "--at", at.isoformat()).stdout)["tasks"])
        for at in (NOW, NOW + timedelta(days=5), NOW + timedelta(days=5, minutes=1))
    ]
    assert ran == [0, 2, 0] and (tmp_path / "log").read_text() == "ran\n"


def test_the_schedule_and_the_sensor_ask_for_what_is_due_and_the_job_runs_it_once(quick, monkeypatch):
    add_script(quick, "echo $((6 * 7)) left", "--cron", "0 9 * * thu")
    add_script(quick, "true", "--cron", "0 9 * * fri", name="on-friday")
    ticks = Ticks(quick.home)
    assert ticks.repository.get_schedule_def("task_check").execution_timezone == "Australia/Sydney"
    asked = [
        each for name in ticks.schedules if name.startswith("task_") for each in ticks.schedule(name, MORNING)
    ]
    assert [each.tags["cos/task"] for each in asked] == ["check"]
    assert ticks.sensor("missed_tasks", MORNING) == []
    assert len(ticks.sensor("missed_tasks", MORNING + timedelta(hours=5))) == 1

    monkeypatch.setattr("cos_assets.tasks.job.wall_clock", lambda: MORNING)
    instance = dg.DagsterInstance.ephemeral()
    runs = [task_job(quick.home).execute_in_process(tags=asked[0].tags, instance=instance) for _ in "12"]
    logs = [str(instance.all_logs(run.run_id)) for run in runs]
    assert "Outcome: found" in logs[0] and "Outcome: skipped" in logs[1] and "42 left" not in logs[0]
    assert len(unread(quick, "task")) == 1
    assert ticks.sensor("missed_tasks", MORNING + timedelta(hours=5)) == []


def test_cos_up_loads_a_new_task_by_itself(installation):
    class Supervisor:
        def stop(self, *parts):
            stopped.extend(parts)

    stopped, loaded = [], load_config(installation.home).settings
    add_script(installation, "true")
    loaded = keeping_up._follow_config(installation.home, Supervisor(), loaded, print)
    keeping_up._follow_config(installation.home, Supervisor(), loaded, print)
    assert stopped == list(keeping_up._DAGSTER)
    add_script(installation, "true", name="second")
    with task_lock(installation.home, "check"):
        assert keeping_up._follow_config(installation.home, Supervisor(), loaded, print) == loaded


def test_a_first_result_does_not_reload_dagster_under_the_run_that_found_it(quick):
    add_script(quick, "echo found")
    settings = load_config(quick.home).settings
    before = begun_domains(settings, quick.home)
    assert run_task(quick)["outcome"] == "found" and begun_domains(settings, quick.home) == before
