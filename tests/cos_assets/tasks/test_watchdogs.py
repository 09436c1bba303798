import json
import os
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from cos_assets.domains import enabled_domains
from resources.config import load_config
from resources.confinement import landlock, namespaces
from resources.own_secrets import own_secret
from resources.tasks.store import task_lock
from tests.support.installation import NOW
from tests.support.tasks import add_script, run_task, scripts_in_this_process, unread
from tests.support.waiting import is_alive, wait_for

HOUR = timedelta(hours=1)


@pytest.fixture
def quick(installation, monkeypatch):
    scripts_in_this_process(monkeypatch)
    return installation


def test_a_silent_tick_leaves_no_entry_no_ledger_line_and_no_domain(quick):
    add_script(quick, "echo; echo chatter >&2")
    assert run_task(quick)["outcome"] == "silent"
    assert not quick.home.ledgers.exists()
    assert [each.name for each in enabled_domains(load_config(quick.home).settings, quick.home)] == ["email"]


def test_output_enters_the_inbox_and_becomes_a_cited_verified_item(quick):
    add_script(quick, "printf 'Disk is 93%% full\\n\\033[2Jon /srv\\n'", "--every", "1h", "--level", "act")
    run_task(quick)
    assert [row["text"] for row in unread(quick, "task")] == ["check: Disk is 93% full"]
    latest = quick.run()
    (item,) = latest["items"]
    assert (item["domain"], item["visibility"], latest["warnings"]) == ("tasks", "act", [])
    assert item["sources"][0]["source_id"].startswith("tasks:check:") and latest["coverage_confirmed"]
    assert "on /srv" in quick.brief() and "\033" not in quick.brief()
    assert "A script that you scheduled" in quick.cos("why", item["id"]).stdout
    assert quick.cos("verify").exit_code == 0


def test_a_lasting_condition_is_one_item_and_one_entry_and_another_is_a_second(quick, tmp_path):
    report = tmp_path / "report"
    add_script(quick, f"cat {report}")
    for hours, text in enumerate(["Disk 93% full", "Disk 93% full", "Disk 95% full", "RAID degraded"]):
        report.write_text(text)
        run_task(quick, at=NOW + hours * HOUR)
    assert len(unread(quick, "task")) == 2
    titles = {item["title"] for item in quick.run(NOW + 4 * HOUR)["items"]}
    assert titles == {"check: Disk 95% full", "check: RAID degraded"}


def test_secrets_links_and_work_in_the_output_are_never_stored(quick, tmp_path):
    report = tmp_path / "report"
    report.write_text(
        "Card 4111 1111 1111 1111\nSee https://a.example/reset?t=abc\nFrom: boss@employer.example"
    )
    add_script(quick, f"cat {report}")
    run_task(quick)
    assert quick.run()["warnings"] == []
    assert [quick.files_holding(text) for text in ("4111 1111", "reset?t=abc", "boss@")] == [[], [], []]


def test_a_run_of_failures_is_one_alert_in_the_brief_until_a_week_has_passed(quick):
    add_script(quick, "echo no route >&2; exit 3")
    assert [
        quick.cos("task", "run", "check", "--at", (NOW + n * HOUR).isoformat()).exit_code for n in (0, 1)
    ] == [1, 1]
    assert [row["details"] for row in unread(quick, "alert")] == [["no route"]]
    quick.run(NOW + 2 * HOUR)
    assert 'The watchdog "check" failed. Its script ended with status 3.' in quick.brief()
    run_task(quick, at=NOW + timedelta(days=7))
    assert len(unread(quick, "alert")) == 2


def test_a_script_that_has_gone_is_an_alert(quick, tmp_path):
    script = tmp_path / "my check"
    script.write_text("#!/bin/sh\n")
    assert "chmod +x" in quick.cos("task", "add", "check", "--every", "1h", "--script", script).stderr
    script.chmod(0o700)
    quick.cos("task", "add", "check", "--every", "1h", "--script", script)
    script.unlink()
    assert "could not be started" in run_task(quick)["text"] and len(unread(quick, "alert")) == 1


def test_arguments_reach_the_script_as_typed_and_a_flood_is_bounded(quick):
    quick.cos("task", "add", "echo", "--every", "1h", "--", "echo", "$HOME; `id` *")
    assert run_task(quick, "echo")["text"] == "$HOME; `id` *"
    add_script(quick, "yes flood | head -c 3000000")
    assert run_task(quick)["details"][-1] == "(cut short)"
    assert quick.home.ledger("task-results").stat().st_size < 10_000


def test_a_task_never_runs_twice_at_once(quick):
    add_script(quick, "echo hello")
    with task_lock(quick.home, "check"):
        assert run_task(quick)["outcome"] == "skipped"


def test_a_timeout_ends_the_script_and_all_that_it_started(installation, tmp_path):
    pids = tmp_path / "pids"
    source = f"trap '' TERM; sleep 300 & echo $! > {pids}; setsid sleep 300 & echo $! $$ >> {pids}; wait"
    add_script(installation, source, "--every", "1h", "--timeout", "1")
    assert "timed out after 1 second" in run_task(installation)["text"]
    started = pids.read_text().split()
    assert len(started) == 3 and not any(Path("/proc", pid).exists() for pid in started)


def test_a_script_ends_with_a_killed_cos_and_is_still_due(installation, tmp_path):
    pid = tmp_path / "pid"
    add_script(installation, f"sleep 300 & echo $! > {pid}; wait")
    command = [Path(sys.executable).with_name("cos"), "task", "run", "check"]
    with subprocess.Popen(command, env={**os.environ, "COS_HOME": str(installation.home.root)}) as cos:
        try:
            sleeper = wait_for(lambda: pid.exists() and pid.read_text().strip())
        finally:
            cos.kill()
    wait_for(lambda: not is_alive(sleeper))
    assert json.loads(installation.cos("task", "list", "--json").stdout)[0]["due"]


@pytest.mark.skipif(
    not (landlock.version() > 1 or namespaces.mounts_offered()), reason="no way to hide a file"
)
def test_a_script_gets_no_secret_from_the_environment_or_the_disk(installation, tmp_path, monkeypatch):
    password, plain = tmp_path / "keys" / "mail.key", tmp_path / "plain"
    password.parent.mkdir()
    password.write_text("swordfish")
    plain.write_text("readable\n")
    installation.configure(sources__box={"kind": "imap", "host": "mail.test", "password_file": str(password)})
    token = own_secret(installation.home, "read-token")
    monkeypatch.setenv("API_KEY", "marlin")
    seen = installation.home.task_folder("check") / "seen"
    add_script(installation, f"(env; cat {plain} {password} {installation.home.secrets}/*) > seen; true")
    assert run_task(installation)["outcome"] == "silent"
    assert "readable" in seen.read_text() and f"PATH={os.environ['PATH']}" in seen.read_text()
    assert [secret for secret in ("swordfish", "marlin", token) if secret in seen.read_text()] == []
    assert unread(installation) == []


@pytest.mark.parametrize(
    "arguments",
    [
        ["a", "--cron", "61 * * * *", "--", "true"],
        ["a", "--cron", "* * * * *", "--every", "1h", "--", "true"],
        ["a", "--", "true"],
        ["a", "--every", "1h"],
        ["a", "--every", "1h", "--script", "df -h | grep 9"],
        ["../a", "--every", "1h", "--", "true"],
        ["CHECK", "--every", "1h", "--", "true"],
    ],
)
def test_a_task_that_could_not_run_is_refused(installation, arguments):
    add_script(installation, "true")
    assert installation.cos("task", "add", *arguments).exit_code == 2
    assert [row["name"] for row in json.loads(installation.cos("task", "list", "--json").stdout)] == ["check"]


def test_a_task_can_be_written_by_hand_and_a_broken_one_is_a_warning(quick):
    with quick.home.config_file("schedules").open("a") as file:
        file.write('[tasks.good]\nkind = "watchdog"\nevery = "1h"\ncommand = ["echo", 5]\n')
        file.write('[tasks.bad]\nkind = "watchdog"\ncron = "soon"\ncommand = ["true"]\n')
    assert run_task(quick, "good")["text"] == "5"
    assert "tasks.bad in config/schedules.toml is ignored: cron has five" in quick.cos("task", "list").stderr
    assert [quick.cos("task", "remove", name).exit_code for name in ("good", "good", "bad")] == [0, 2, 0]
    assert load_config(quick.home).warnings == ()


def test_a_digest_task_parks_the_digest(installation):
    installation.cos("task", "add", "digest")
    run_task(installation, "digest")
    assert unread(installation, "digest")[0]["details"][0].startswith("Runs: 0")
