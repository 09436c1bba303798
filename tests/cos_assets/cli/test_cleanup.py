import json
import shutil
from datetime import timedelta

import pytest
from filelock import FileLock

from resources.approvals import approvals
from resources.backups.writing import export_backup
from resources.files import write_atomically
from rules.records.run import Stage
from tests.support.backups import contents
from tests.support.installation import NOW, in_this_process
from tests.support.messages import message

LATE = NOW + timedelta(days=100)
VISA = message("Your visa", "Your visa expires on 30 June 2027.", sender="visas@immigration.gov.example")


def proposed(installation, at=LATE):
    return json.loads(installation.cos("cleanup", "--json", "--at", at.isoformat()).stdout)["proposals"]


def remove(installation, *ids):
    return installation.cos("cleanup", "remove", *ids, "--at", LATE.isoformat())


def open_ids(publication):
    return [item["id"] for item in publication["items"] + publication["upcoming"]]


@pytest.fixture
def aged(installation):
    """Three collections: a visa, a newsletter, and nothing."""
    for hour, mail in enumerate((VISA, message("Newsletter", "This week's pictures."), None)):
        if mail:
            installation.deliver(mail)
        installation.run(NOW + timedelta(hours=hour))
    return installation


def test_removing_every_proposal_loses_no_item_and_keeps_verify_green(aged, tmp_path):
    items = open_ids(aged.latest())
    for number in (1, 2):
        export_backup(aged.home, tmp_path / f"backup-{number}", NOW + timedelta(days=number))
    for path in (aged.home.dagster, aged.home.set_aside / "x", aged.home.unusable_drops("receipts")):
        write_atomically(path / "file", "content")
    found = proposed(aged)
    assert len(found) == 5
    for proposal in found:
        assert remove(aged, proposal["id"]).exit_code == 0
        assert not (aged.home.root / proposal["item"]).exists()
    assert proposed(aged) == []
    assert (tmp_path / "backup-2").exists()
    assert not aged.files_holding("This week's pictures")
    assert aged.cos("verify").exit_code == 0
    assert [event.step for event in approvals(aged.home)] == ["approved", "consumed", "completed"] * 5

    shutil.rmtree(aged.home.var)
    aged.home.cursor("email", "local").unlink()
    after = aged.run(NOW + timedelta(hours=4))
    assert items
    assert (open_ids(after), after["counts"]["note"]) == (items, 0)
    assert not [code for code in aged.warning_codes() if "damaged" in code or "failed" in code]


def test_recent_text_stays_and_deleting_text_by_hand_is_still_damage(aged):
    assert proposed(aged, NOW + timedelta(days=89)) == []
    (proposal,) = proposed(aged)
    (aged.home.root / proposal["item"]).unlink()
    assert aged.cos("verify").exit_code == 1


def test_mail_that_no_brief_has_accounted_for_is_never_proposed(installation):
    from cos_assets import stages

    for hour in range(3):
        installation.deliver(message(f"Newsletter {hour}"))
        with stages.begin(installation.home, NOW + timedelta(hours=hour)) as task:
            stages.run_stage(task, Stage.SOURCE, "email", in_this_process)
    assert proposed(installation) == []
    installation.run(NOW + timedelta(hours=4))
    assert len(proposed(installation)) == 3


def test_nothing_goes_by_listing_by_wildcard_or_in_bulk(installation):
    for name in "ab":
        write_atomically(installation.home.set_aside / name / "file", "content")
    before, (first, second) = contents(installation.home), proposed(installation)
    assert first["id"] in installation.cos("cleanup").stdout
    for ids in (["*"], ["all"], [""], [first["id"][:4]], [first["id"], second["id"]], ["config"], []):
        assert remove(installation, *ids).exit_code == 2
    assert installation.cos("cleanup", "--all", "remove", first["id"]).exit_code == 2
    assert contents(installation.home) == before


def test_dagsters_history_stays_while_dagster_runs(installation):
    write_atomically(installation.home.dagster / "runs.db", "content")
    (proposal,) = proposed(installation)
    with FileLock(installation.home.lock("up")):
        assert remove(installation, proposal["id"]).exit_code == 1
    assert installation.home.dagster.exists()
