import json
from datetime import timedelta

import pytest
from filelock import FileLock

from cos_assets import apart, stages
from cos_assets.launch import execute
from cos_assets.partitions import partition_key
from cos_assets.run_resource import AT_TAG
from fixtures.week.activity import furnish
from resources.activity import stored
from resources.config import load_config
from resources.processes import Failure
from tests.support.frames import LATER, Screen, frame, outline, stretch
from tests.support.installation import in_this_process
from tests.support.messages import message

HOUR = timedelta(hours=1)


@pytest.fixture
def screen(tmp_path):
    screen = Screen(tmp_path)
    screen.write(stretch(0, 10, title="Garden plan"))
    return screen


def dying(name):
    def launch(worker, task):
        return (
            Failure(code="crashed", cause="it died") if worker.name == name else in_this_process(worker, task)
        )

    return launch


def test_a_brief_neither_runs_activity_nor_waits_for_it(screen):
    with FileLock(screen.home.lock("activity")):
        latest = screen.run(LATER)
    assert latest["warnings"] == [] and not screen.home.chain("source/activity").exists()
    with FileLock(screen.home.lock("run")):
        assert len(screen.sessions()) == 1
    assert screen.run(LATER + HOUR)["warnings"] == []


@pytest.mark.parametrize("worker", ["collector", "verifier"])
def test_its_failure_is_one_line_of_an_ordinary_brief_and_loses_nothing(screen, worker):
    screen.deliver(message("Payment failed", "Your payment of $84.20 failed."))
    screen.take_in(LATER, dying(worker))
    assert stored.sessions(screen.home) == []
    latest = screen.run(LATER)
    assert [each["text"] for each in latest["warnings"]] == [
        f"Activity is not up to date. The {worker} failed: it died."
    ]
    assert not latest["emergency"] and latest["coverage_confirmed"] and len(latest["items"]) == 1
    assert outline(screen.sessions()) == [(0, 10, "Editor")]
    assert screen.run(LATER + HOUR)["warnings"] == []


def test_a_job_that_has_stopped_is_noticed_but_a_machine_that_was_off_is_not_blamed(screen):
    screen.take_in()
    screen.run(LATER, trigger="schedule")
    screen.run(LATER + 100 * HOUR, trigger="catch-up")
    assert "Activity was last read" not in screen.brief()
    screen.run(LATER + 110 * HOUR, trigger="schedule")
    assert "Activity was last read" in screen.brief()


def test_it_runs_only_when_something_is_new_and_never_judges_the_past_again(screen):
    screen.take_in()
    assert screen.take_in(LATER + HOUR, dying("collector")) == []
    screen.write([frame(600)])
    screen.take_in(LATER + HOUR)
    verified = stored.verifications(screen.home).head().manifest
    assert verified.summary.counts["note"] == 1


def test_the_reconciler_runs_it_once(screen, monkeypatch):
    monkeypatch.setattr(apart, "run_stage", lambda *given: stages.run_stage(*given[:3], in_this_process))
    screen.run(LATER)
    accounts = [screen.cos("reconcile", "--at", LATER.isoformat()).stdout for _ in range(2)]
    assert ["Ran the activity job." in each for each in accounts] == [True, False]
    assert len(stored.sessions(screen.home)) == 1


def test_its_dagster_job_passes_its_checks_and_is_shown_no_frame(screen):
    screen.write([frame(5, "Bitwarden", "Zanzibar"), frame(6, text="Your verification code is 482913")])
    key = partition_key(load_config(screen.home).settings, LATER, stages.wall_clock())
    result = execute(screen.home, "activity", {AT_TAG: LATER.isoformat()}, key)
    assert result.success and [check.passed for check in result.get_asset_check_evaluations()] == [True] * 5
    assert screen.files_holding("Zanzibar") == screen.files_holding("code is 482913") == []
    assert not any(path.startswith("var/dagster") for path in screen.files_holding("Garden plan"))
    assert screen.take_in(LATER, dying("collector")) == [] and len(stored.sessions(screen.home)) == 1


def test_the_weeks_first_brief_says_where_things_were_left(installation, tmp_path):
    furnish(installation.home, tmp_path, LATER.astimezone(load_config(installation.home).settings.zone))
    listed = json.loads(
        installation.cos("activity", "left-off", "police", "--json", "--at", LATER.isoformat()).stdout
    )
    shown = installation.cos("activity", "frame", listed[0]["frame_id"]).stdout
    assert "I still need the police check." in shown
    installation.run(LATER)
    assert "Visa renewal: step 3 of 5, addresses (Firefox), Tue 28 Jul 21:02" in installation.brief()
    assert "immigration.gov.example" not in installation.brief()
    told = []
    for days in (1, 5, 40):
        installation.run(LATER + timedelta(days=days))
        told.append("where you left off" in installation.brief().lower())
    assert told == [False, True, False]


def test_sessions_are_a_json_array_with_or_without_a_source(screen):
    def listed():
        return json.loads(screen.cos("activity", "sessions", "--json", "--at", LATER.isoformat()).stdout)

    screen.configure(sources__laptop=None)
    assert listed() == [] and "is off" in screen.cos("activity", "status").stdout
    screen.cos("source", "add", "activity", "laptop", screen.folder)
    screen.take_in()
    (session,) = listed()
    assert (session["start"], session["end"], session["apps"]) == (
        "2026-07-28T00:00:00Z",
        "2026-07-28T00:10:00Z",
        ["Editor"],
    )
    assert screen.cos("source", "add", "activity", "other", screen.folder / "missing").exit_code == 2
