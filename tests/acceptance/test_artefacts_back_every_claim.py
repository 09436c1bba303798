"""Every completion has a sealed artefact behind it, and any change to one shows."""

import hashlib
import json
import shutil
from datetime import timedelta

import pytest

from cos_assets import stages
from resources.run_ledger import events_newest_first
from rules.records.run import Stage
from tests.support.installation import NOW, in_this_process
from tests.support.samples import failed_payment


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def soon(minutes):
    return NOW + timedelta(minutes=minutes)


@pytest.fixture
def used(installation):
    installation.deliver(failed_payment())
    installation.run()
    installation.run(soon(1))
    return installation


def test_every_completion_names_an_artefact_whose_hashes_hold(used):
    completed = [event for event in events_newest_first(used.home) if event.result == "completed"]
    assert len(completed) == 10
    for event in completed:
        folder = used.home.root / event.artefact.path
        assert sha256(folder / "manifest.json") == event.artefact.sha256
        outputs = json.loads((folder / "manifest.json").read_text())["outputs"]
        assert outputs and outputs == {name: sha256(folder / name) for name in outputs}
    brief = used.latest()["brief"]
    assert sha256(used.home.export / brief["path"]) == brief["sha256"]


def test_verify_names_any_file_that_is_changed_or_removed(used):
    assert used.cos("verify").exit_code == 0
    files = [
        path for root in (used.home.artefacts, used.home.export) for path in root.rglob("*") if path.is_file()
    ]
    # A domain's own brief is written ahead of the sealed one, so that it outlives that one's failure.
    files.remove(used.home.exported_domain_brief("email"))
    for path in files:
        original = path.read_bytes()
        for damage in (lambda path=path: path.write_bytes(b"tampered"), path.unlink):
            damage()
            result = used.cos("verify")
            assert (result.exit_code, used.home.relative(path) in result.stdout) == (1, True), path
        path.write_bytes(original)
    assert len(files) > 40


def test_verify_notices_a_run_removed_together_with_its_line_in_the_chain(used):
    chain = used.home.chain("source/email")
    first, second = chain.read_text().splitlines(keepends=True)
    shutil.rmtree(used.home.root / json.loads(first)["path"])
    chain.write_text(second)
    assert json.loads(first)["path"] in used.cos("verify").stdout


def test_old_damage_is_found_by_a_later_brief_and_told_once(used):
    for minute in range(2, 9):
        used.run(soon(minute))
    min(used.home.artefacts.rglob("envelopes.jsonl")).write_text("")
    told = [used.run(soon(minute))["counts"]["warnings"] for minute in range(9, 13)]
    assert sum(told) == 1


def test_a_run_killed_after_collection_loses_nothing(installation):
    source = installation.deliver(failed_payment())
    with stages.begin(installation.home, NOW) as task:
        stages.run_stage(task, Stage.SOURCE, "email", in_this_process)
    source.unlink()
    latest = installation.run(soon(1))
    assert (latest["counts"]["act"], latest["coverage_confirmed"]) == (1, True)


def test_a_collection_damaged_before_it_was_judged_is_read_again(installation):
    installation.run()
    installation.deliver(failed_payment())

    def after_collection(worker, task):
        if worker.name == "rule engine":
            max(installation.home.artefacts.rglob("envelopes.jsonl")).write_text("{")
        return in_this_process(worker, task)

    assert not installation.run(soon(1), after_collection)["coverage_confirmed"]
    assert "artefact_existence" in installation.warning_codes()
    latest = installation.run(soon(2))
    assert (latest["counts"]["act"], latest["coverage_confirmed"]) == (1, True)


@pytest.mark.parametrize(
    "lost", ["ledger/evidence.jsonl", "ledger/publications.jsonl", "ledger/chains/briefs.jsonl"]
)
def test_an_open_item_survives_the_loss_of_a_ledger(used, lost):
    before = used.latest()
    (used.home.root / lost).unlink()
    after = used.run(soon(2))
    assert after["items"] == before["items"]
    assert after["sequence"] > before["sequence"]
