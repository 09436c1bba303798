import json
from datetime import timedelta
from pathlib import Path

import pytest

from resources.backups.records import Outcome, backups, last_backup
from resources.backups.upkeep import is_due, keep_up
from resources.backups.writing import export_backup
from resources.config import load_config
from tests.support.backups import packed, with_a_bill
from tests.support.installation import NOW


def day(number):
    return NOW + timedelta(days=number)


def tick(installation, number):
    home, settings = installation.home, load_config(installation.home).settings
    due = is_due(home, settings, day(number))
    made, test = keep_up(home, settings, day(number))
    assert due or not (made or test)
    return made, test and test.outcome


def warnings(installation, number):
    return [warning["code"] for warning in installation.run(day(number))["warnings"]]


@pytest.fixture
def backup(installation, tmp_path):
    return Path(export_backup(with_a_bill(installation).home, tmp_path / "cos.tar.gz", NOW).path)


def test_nothing_is_due_until_a_backup_has_been_made(installation):
    assert not is_due(installation.home, load_config(installation.home).settings, NOW)
    assert installation.cos("backup", "test").exit_code == 1


def test_a_sound_backup_is_restored_monthly_and_in_silence(installation, backup):
    outcomes = [tick(installation, number)[1] for number in (0, 1, 29, 30)]
    assert outcomes == [Outcome.RESTORED, None, None, Outcome.RESTORED]
    assert not installation.home.backup_scratch.exists()
    assert "restore_test_failed" not in warnings(installation, 1)


def test_a_damaged_backup_is_reported_and_its_replacement_is_tested_at_once(installation, backup, tmp_path):
    backup.write_bytes(backup.read_bytes()[:-9])
    assert tick(installation, 0)[1] is Outcome.FAILED
    assert "restore_test_failed" in warnings(installation, 1)
    assert installation.cos("backup", "test").exit_code == 1
    export_backup(installation.home, tmp_path / "again.tar.gz", day(2))
    assert tick(installation, 2)[1] is Outcome.RESTORED


def test_a_backup_that_is_gone_is_reported_once(installation, backup):
    backup.unlink()
    assert tick(installation, 0)[1] is Outcome.GONE
    assert "restore_test_failed" in warnings(installation, 1)
    assert tick(installation, 30)[1] is Outcome.GONE
    assert "restore_test_failed" not in warnings(installation, 31)


def test_a_backup_of_a_damaged_home_fails_once_the_home_is_sound(installation, tmp_path):
    findings = next(with_a_bill(installation).home.artefacts.rglob("findings.jsonl"))
    sound = findings.read_bytes()
    findings.write_bytes(b"rot")
    export_backup(installation.home, tmp_path / "cos.tar.gz", NOW)
    assert tick(installation, 0)[1] is Outcome.RESTORED
    findings.write_bytes(sound)
    assert tick(installation, 30)[1] is Outcome.FAILED


def test_on_a_low_disk_the_backup_is_read_but_not_unpacked(installation, backup):
    installation.configure(disk__low_mb=10**9)
    assert tick(installation, 0)[1] is Outcome.READ


def test_an_encrypted_backup_is_restored_only_with_its_passphrase_file(installation, tmp_path):
    key = tmp_path / "passphrase"
    key.write_text("a long passphrase\n")
    installation.configure(backups__folder=str(tmp_path), backups__passphrase_file=str(key))
    made, outcome = tick(installation, 0)
    assert (made.encrypted, outcome) == (True, Outcome.RESTORED)
    key.unlink()
    assert "has changed or gone" in installation.cos("backup", "test").stdout
    installation.configure(backups__passphrase_file=None)
    result = json.loads(installation.cos("backup", "test", "--json").stdout)
    assert (result["outcome"], result["passed"]) == ("hash_only", True)
    assert "all that was checked" in result["text"]


def test_scheduled_backups_are_added_and_never_replaced(installation, tmp_path):
    folder = tmp_path / "backups"
    folder.mkdir()
    installation.configure(backups__folder=str(folder))
    assert [bool(tick(installation, number)[0]) for number in (0, 6, 7)] == [True, False, True]
    assert sorted(map(str, folder.iterdir())) == [made.path for made in backups(installation.home)]
    assert "home/config/system.toml" in packed(last_backup(installation.home).path)


def test_an_unplugged_disk_is_reported_once_and_tried_until_it_is_back(installation, tmp_path):
    installation.configure(backups__folder=str(tmp_path / "usb"), backups__every_days=1000)
    assert not tick(installation, 0)[0]
    assert not tick(installation, 0.1)[0]
    assert warnings(installation, 1).count("backup_failed") == 1
    (tmp_path / "usb").mkdir()
    assert tick(installation, 1.1)[0]


def test_dagster_starts_the_job_only_when_there_is_work(installation, tmp_path):
    import dagster as dg

    from cos_assets.definitions import build_definitions

    definitions = build_definitions(installation.home)
    schedule = definitions.resolve_schedule_def("backups")
    context = dg.build_schedule_context(scheduled_execution_time=NOW)
    assert isinstance(schedule(context), dg.SkipReason)
    installation.configure(backups__folder=str(tmp_path))
    assert isinstance(schedule(context), dg.RunRequest)
    assert definitions.resolve_job_def(schedule.job_name).execute_in_process().success
    assert last_backup(installation.home)
