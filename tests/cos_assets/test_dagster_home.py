"""The operator's own Dagster settings, and the days that the UI shows."""

import os
import pwd
import socket
import subprocess
import tempfile
from datetime import date, timedelta
from pathlib import Path

import dagster as dg
import pytest
import yaml

from cos_assets import stages
from cos_assets.dagster_home import empty_dagster_folder, has_other_storage, write_dagster_yaml
from cos_assets.launch import dagster_instance
from cos_assets.partitions import first_day_of
from resources.files import write_atomically
from rules.records.run import Stage
from tests.support.installation import NOW, in_this_process
from tests.support.messages import message
from tests.support.samples import failed_payment

POSTGRES = "storage:\n  postgres:\n    postgres_url:\n      env: COS_POSTGRES_URL\n"


def test_the_operators_settings_go_over_ours_and_outlive_dagsters_folder(installation):
    home = installation.home
    write_dagster_yaml(home)
    assert not has_other_storage(home)
    home.dagster_settings.write_text(POSTGRES, encoding="utf-16")
    for _ in range(2):
        write_dagster_yaml(home)
        assert has_other_storage(home)
        assert yaml.safe_load(home.dagster_yaml.read_text())["telemetry"] == {"enabled": False}
        empty_dagster_folder(home)


@pytest.mark.parametrize("edit", [lambda ours: ours + POSTGRES, lambda ours: POSTGRES])
def test_a_file_edited_in_place_is_never_overwritten(installation, edit):
    home = installation.home
    write_dagster_yaml(home)
    write_atomically(home.dagster_yaml, theirs := edit(home.dagster_yaml.read_text()))
    empty_dagster_folder(home)
    write_dagster_yaml(home)
    assert home.dagster_yaml.read_text() == theirs


def test_broken_settings_cost_a_warning_that_does_not_quote_them(installation):
    installation.home.dagster_settings.write_text("storage:\n  password: hunter2: x\n")
    write_dagster_yaml(installation.home)
    [warning] = installation.run()["warnings"]
    assert "at line 2" in warning["text"] and "hunter2" not in warning["text"]


def test_the_days_begin_with_the_homes_first_run(installation):
    later = NOW + timedelta(days=40)
    assert first_day_of(installation.home, later) == date(2026, 9, 6)
    installation.run(NOW)
    assert first_day_of(installation.home, later) == date(2026, 7, 28)
    assert first_day_of(installation.home, NOW - timedelta(days=9)) == date(2026, 7, 19)


@pytest.fixture
def postgres():
    """A server of its own, on loopback. Gives its address, and a function that stops it."""
    if not (programs := os.environ.get("COS_TEST_POSTGRES")):
        pytest.skip("set COS_TEST_POSTGRES to the folder that holds initdb and pg_ctl")
    user = pwd.getpwnam("nobody").pw_uid if os.getuid() == 0 else os.getuid()  # it refuses to run as root
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as data:
        os.chown(data, user, -1)

        def run(program, *arguments, check=True):
            command = [Path(programs, program), "-D", data, *arguments]
            subprocess.run(command, user=user, cwd=data, check=check, stdout=subprocess.DEVNULL)

        def stop():
            run("pg_ctl", "-m", "fast", "stop", check=False)

        run("initdb", "-U", "cos", "-A", "trust", "-E", "UTF8", "--no-sync")
        run("pg_ctl", "-l", f"{data}/log", "-o", f"-h 127.0.0.1 -p {port} -k {data}", "start")
        try:
            yield f"postgresql+psycopg2://cos@127.0.0.1:{port}/postgres", stop
        finally:
            stop()


def test_briefs_and_history_run_on_postgres_and_a_brief_outlives_it(installation, postgres, monkeypatch):
    (address, stop), home = postgres, installation.home
    monkeypatch.setenv("COS_POSTGRES_URL", address)
    home.dagster_settings.write_text(POSTGRES)
    installation.configure(history__connections=2)
    installation.deliver(failed_payment(1, NOW - timedelta(hours=2)))
    installation.deliver(message("Old news", date=NOW - timedelta(days=40)))

    latest = installation.run_graph()
    assert (latest["counts"]["act"], latest["warnings"]) == (1, [])
    scan = installation.cos("backfill", "--since", "2026-06-01", "--at", NOW.isoformat())
    assert "Read 1 older message" in scan.stdout, scan
    with dagster_instance(home) as instance:
        assert type(instance.event_log_storage).__name__ == "PostgresEventLogStorage"
        assert [run.is_success for run in instance.get_runs()] == [True] * 3
        verified = dg.AssetKey(["history", "email", "verifications"])
        assert instance.get_materialized_partitions(verified) == {"2026-06-01", "2026-07-01"}
    assert not list(home.dagster.rglob("*.db"))

    stop()
    assert installation.run_graph(NOW + timedelta(hours=1))["counts"]["act"] == 1
    assert installation.warning_codes() == ["graph_failed"]
    assert home.dagster_settings.read_text() == POSTGRES


@pytest.mark.parametrize(("token", "warnings"), [("0a1b2c3d", []), ("ffffffff", ["run_unfinished"])])
def test_a_step_in_a_process_of_its_own_is_not_taken_for_a_run_that_died(installation, token, warnings):
    with stages.begin(installation.home, NOW, token=token) as task:
        stages.run_stage(task, Stage.SOURCE, "email", in_this_process)
    installation.run(NOW + timedelta(seconds=5), token="0a1b2c3d")
    assert installation.warning_codes() == warnings
