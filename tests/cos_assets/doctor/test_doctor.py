import json
import os
import sys
from datetime import timedelta

import pytest
from filelock import FileLock

from cos_assets.doctor import examination, protections
from cos_assets.doctor.checkup import Checkup
from resources.backups.records import Backup, Outcome, RestoreTest, backups, restore_tests
from resources.config import load_config
from resources.confinement import landlock
from resources.processes import ask_child
from resources.updates import UpdateCheck
from tests.support.installation import NOW

DAY = timedelta(days=1)
needs_landlock = pytest.mark.skipif(landlock.version() < 4, reason="no Landlock with ports here")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")


@pytest.fixture(autouse=True)
def _own_account(tmp_path, monkeypatch):
    """The only service manager in reach is a stub."""
    (tmp_path / "systemctl").write_text("#!/bin/sh\nexit 3\n")
    (tmp_path / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)


def check(installation, name, at=NOW):
    found = examination.CHECKS[name](Checkup(installation.home, load_config(installation.home), at))
    return "\n".join(f"{each.status}: {each.text} {each.fix}" for each in found)


def with_account(installation, password):
    """For checks that never connect to it."""
    password.write_text("hunter2")
    account = {"kind": "imap", "host": "127.0.0.1", "password_file": str(password)}
    installation.configure(sources__personal=account)


def test_a_new_home_with_one_good_brief_gets_advice_and_exit_0(installation):
    installation.run()
    result = installation.cos("doctor", "--json", "--at", NOW.isoformat())
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"]) == (0, True)
    assert {each["name"] for each in report["checks"]} == set(examination.CHECKS)
    fixes = {each["name"]: each["fix"] for each in report["checks"] if each["status"] == "advice"}
    assert "cos service install" in fixes["daemon"]
    assert "cos backup export" in fixes["backup"]


def test_each_fault_is_named_and_a_check_that_breaks_stops_no_other(installation, monkeypatch):
    monkeypatch.setitem(examination.CHECKS, "confinement", lambda _: 1 / 0)
    installation.home.config_file("features").write_text("[features]\nmodle = true")
    installation.home.rule_pack("email").write_text("[[rule")
    installation.mailbox.rmdir()
    result = installation.cos("doctor")
    problems = [line.split()[1] for line in result.stdout.splitlines() if line.startswith("problem")]
    assert (result.exit_code, problems) == (1, ["confinement", "config", "rules", "credentials"])
    assert "features.modle" in result.stdout


@needs_landlock
def test_protections_are_measured_and_not_assumed(installation, tmp_path, monkeypatch):
    with_account(installation, tmp_path / "key")
    assert [line[:12] for line in check(installation, "confinement").splitlines()] == ["ok: In force"] * 3

    monkeypatch.setattr(protections, "ask_child", lambda *given, confinement: ask_child(*given))
    unconfined = check(installation, "confinement")
    assert [line[:20] for line in unconfined.splitlines()] == ["advice: Not in force"] * 3
    assert str(tmp_path / "key") in unconfined


def test_the_password_is_tried_by_the_collector_and_never_read_by_the_doctor(
    installation, dovecot, monkeypatch
):
    installation.use_imap(dovecot)
    monkeypatch.setattr("resources.credentials._read", None)  # in this process only
    assert check(installation, "credentials").startswith('ok: The collector logged in to "personal".')

    wrong = installation.mailbox / "wrong"
    wrong.write_text("not the password")
    wrong.chmod(0o644)
    installation.configure(sources__personal__password_file=str(wrong))
    rejected, exposed = check(installation, "credentials").splitlines()
    assert rejected.startswith('problem: The password for "personal" was rejected')
    assert exposed.endswith(f"chmod 600 {wrong}")
    wrong.unlink()
    assert check(installation, "credentials").startswith(
        'problem: The password file for "personal" is missing'
    )


def test_a_missing_key_of_any_other_kind_is_a_problem(installation, tmp_path):
    installation.configure(backups__passphrase_file=str(tmp_path / "gone"))
    assert "problem: The file of backups.passphrase_file is missing" in check(installation, "credentials")


def test_a_late_changed_or_missing_brief_is_a_problem_and_none_yet_is_not(installation):
    assert check(installation, "publication").startswith("advice: No brief")
    latest = installation.run()
    assert check(installation, "publication").startswith("ok")
    assert "problem" in check(installation, "publication", NOW + DAY)
    (installation.home.export / latest["brief"]["path"]).write_text("All is well.")
    assert "was changed" in check(installation, "publication")
    installation.home.latest().unlink()
    assert check(installation, "publication").startswith("problem: export/latest.json is missing")


def test_briefs_that_have_read_no_mail_for_days_are_a_problem(installation):
    installation.run()
    installation.mailbox.rmdir()
    installation.run(NOW + 2 * DAY)
    assert check(installation, "publication", NOW + 2 * DAY).startswith("problem: Mail was last read in full")


def test_a_clock_behind_the_last_brief_is_a_problem(installation):
    installation.run()
    assert "problem" not in check(installation, "clock")
    assert check(installation, "clock", NOW - DAY).startswith("problem")


def test_low_disk_is_told_with_its_fix(installation):
    installation.configure(disk__low_mb=10**12)
    assert "cos cleanup" in check(installation, "disk")


@needs_linux
def test_a_service_that_is_installed_must_be_running_and_current(installation, tmp_path):
    assert check(installation, "daemon").startswith("advice")
    installation.cos("service", "install")
    assert check(installation, "daemon").startswith("problem: The service is installed, but is not running")
    assert "no longer match" not in check(installation, "daemon")
    with_account(installation, tmp_path / "key")
    with FileLock(installation.home.lock("up")):
        said = check(installation, "daemon")
    assert said.startswith("ok")
    assert "no longer match" in said
    assert "reconciler was not found running" in said


def test_a_backup_is_a_problem_once_scheduled_ones_stop_or_a_restore_fails(installation, tmp_path):
    made = Backup(path="/b", made_at=NOW, sha256="0", size=1, files=1, encrypted=False)
    backups(installation.home).append(made)
    assert check(installation, "backup", NOW + 3 * DAY).startswith("ok: The last backup is 3 days old")
    assert check(installation, "backup", NOW + 40 * DAY).startswith("advice")
    installation.configure(backups__folder=str(tmp_path))
    assert check(installation, "backup", NOW + 40 * DAY).startswith("problem")
    failed = RestoreTest(at=NOW, backup=made, outcome=Outcome.FAILED, text="It is damaged.")
    restore_tests(installation.home).append(failed)
    assert check(installation, "backup").startswith("problem: It is damaged.")


def test_the_last_update_check_is_reported_without_asking_again(installation):
    assert "is off" in check(installation, "updates")
    installation.configure(updates__url="https://updates.example/v.json")
    known = UpdateCheck(url="https://updates.example/v.json", at=NOW, newest="99.0")
    installation.home.last_update_check.write_text(known.model_dump_json())
    assert "99.0 is out" in check(installation, "updates")


@pytest.mark.parametrize("which", ["dagster_settings", "dagster_yaml"])
def test_settings_that_dagster_cannot_read_are_named(installation, which):
    assert check(installation, "config").startswith("ok")
    path = getattr(installation.home, which)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("just words")
    assert check(installation, "config").startswith(f"problem: {path} is not a YAML mapping")
