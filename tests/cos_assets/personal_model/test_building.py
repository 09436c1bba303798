import json
import shutil
import subprocess
import sys
from datetime import timedelta

import pytest
from filelock import FileLock

from cos_assets.personal_model.building import LOCK, STAGES, build_model
from cos_assets.personal_model.upkeep import build_if_due, build_is_due
from resources import cleanup
from resources.alerts import alerts_after
from resources.backups.contents import files_of
from resources.config import load_config
from resources.home import Home
from resources.personal_model import evidence, snapshot
from resources.personal_model.store import last_build
from resources.proposals import Proposals
from tests.support.installation import NOW, WORK_DOMAIN
from tests.support.messages import message
from tests.support.modelled import PRIYA, SISTER, all_text, built, furnish, labelled, sitting, stages, watch
from tests.support.remembering import remember, reported, told

DAY, HOUR = timedelta(days=1), timedelta(hours=1)
ROUTINE = (
    ("Anki", "Spanish verbs"),
    ("Firefox", "Word of the day", "https://palabras.example/today"),
    ("Obsidian", "Spanish notes"),
)


@pytest.fixture
def home(installation):
    return furnish(installation)


def mornings(days):
    return [frame for day in range(days, 0, -1) for frame in sitting(NOW - day * DAY, *ROUTINE)]


def model_files(installation, text):
    return [path for path in installation.files_holding(text) if "model" in path]


def test_mail_contacts_and_facts_make_a_model_with_no_activity_and_no_model_server(home):
    home.cos("contact", "add", "priya@postbox.example", "--tier", "standard")
    build = build_model(home.home, NOW)
    assert build.status == "complete" and stages(build)["language_model"] == "skipped"
    model = snapshot(home.home)
    priya = labelled(model, "Priya Nair")
    assert priya.summary.startswith("In your contacts. You write to each other.") and priya.support == 3
    assert labelled(model, "Ana Rivera is your sister").sources[0].quote == SISTER
    assert not labelled(model, "Example Energy bills you").inferred
    assert model.root.inferred and "Priya Nair" in model.root.summary
    for element in model.elements():
        assert element.sources and all(model.element(part) for part in element.parts)
    assert [line.id for line in evidence(home.home, priya.id).lines]


def test_a_build_with_nothing_new_rewrites_nothing_and_mail_is_read_once(home, monkeypatch):
    first = built(home)
    assert set(stages(build_model(home.home, NOW + DAY)).values()) == {"complete", "skipped"}
    assert stages(build_model(home.home, NOW + DAY))["points"] == "skipped"
    assert snapshot(home.home).digest == first.digest
    home.deliver(message("Dinner", "Are you free?", sender=PRIYA, date=NOW))
    home.run(NOW + HOUR)
    from resources.personal_model import feeds

    read, real = [], feeds.read_mail
    monkeypatch.setattr(
        feeds, "read_mail", lambda *given, **named: read.append(given) or real(*given, **named)
    )
    later = built(home, NOW + HOUR)
    assert len(read) == 1 and labelled(later, "Priya Nair").support == 3
    shutil.rmtree(home.home.model_state)
    assert built(home, NOW + HOUR).digest == later.digest


def test_a_build_killed_at_any_write_resumes_to_the_same_snapshot(home, monkeypatch, tmp_path):
    built(home)
    page = home.home.model_page("people")
    page.write_text(page.read_text().replace("**Priya Nair**", "**Pri**") + "\nI am left-handed\n")
    remember(home, "The bins go out on Tuesday")
    home.cos("contact", "add", "priya@postbox.example", "--tier", "standard")
    home.deliver(message("Dinner", "Are you free?", sender=PRIYA, date=NOW))
    watch(home, monkeypatch, mornings(5))
    home.run(NOW + HOUR)
    copies = tmp_path / "copies"
    command = ["-m", "tests.support.killed_builds", home.home.root, copies, (NOW + HOUR).isoformat()]
    subprocess.run([sys.executable, *command], check=True)
    whole, killed = Home(copies / "whole"), [Home(path) for path in copies.glob("killed-*")]
    assert len(killed) > 20 and labelled(snapshot(whole), "Pri")
    for each in killed:
        assert each.model_snapshot.read_bytes() == whole.model_snapshot.read_bytes()
        assert len(Proposals(each).every()) == 1 and last_build(each).status == "complete"
        assert not [*each.model_state.rglob("*.part"), *each.root.glob("model/.people*")]
        for name in ("people", "corrections"):
            assert each.model_page(name).read_text() == whole.model_page(name).read_text()


def test_a_planted_secret_and_a_planted_work_window_are_nowhere_in_the_home(installation, monkeypatch):
    frames = sitting(
        NOW - HOUR,
        ("Firefox", "Zebrafish forecast", f"https://sheets.{WORK_DOMAIN}/q3"),
        ("Obsidian", "Card 4111 1111 1111 1111", "", "Your verification code is 482913."),
        ("Firefox", "Kayak hire", "https://kayaks.example/book?token=quokka77secret"),
    )
    watch(installation, monkeypatch, frames)
    assert labelled(built(installation), "Kayak hire")
    for planted in ("Zebrafish", "4111 1111", "482913", "quokka77secret"):
        assert installation.files_holding(planted) == []


def test_a_session_that_late_frames_change_counts_once(installation, monkeypatch):
    window = ("Obsidian", "Garden plan")
    watch(
        installation,
        monkeypatch,
        [*sitting(NOW - HOUR, window), *sitting(NOW - HOUR + timedelta(minutes=8), window)],
    )
    assert labelled(built(installation), "You work on “Garden plan”").support == 2
    watch(installation, monkeypatch, sitting(NOW - HOUR - timedelta(minutes=2), *[window] * 9))
    assert labelled(built(installation), "You work on “Garden plan”").support == 1


def test_a_forgotten_fact_leaves_at_once_with_its_earlier_wordings(home):
    first = remember(home, "The shed key is with Zofia")["id"]
    second = told(home, "memory", "amend", first, "The shed key is with Zofia's mother")["id"]
    assert labelled(built(home), "The shed key is with Zofia").state == "past"
    told(home, "memory", "forget", second)
    assert "Zofia" not in all_text(snapshot(home.home))
    assert model_files(home, "Zofia")
    built(home)
    assert model_files(home, "Zofia") == []


@pytest.mark.parametrize(
    "widened", [{"work__domains": ["postbox.example"]}, {"work__terms": ["tent", "I do"]}]
)
def test_a_widened_work_boundary_leaves_the_model(home, widened):
    assert "Camping" in all_text(built(home))
    home.configure(**widened)
    assert "Camping" not in all_text(snapshot(home.home))
    assert labelled(built(home), "Example Energy")
    assert model_files(home, "Camping") == model_files(home, "priya@") == []


def test_a_failed_stage_degrades_the_build_and_keeps_the_root(home, monkeypatch):
    before = built(home)
    remember(home, "The bins go out on Tuesday")
    with monkeypatch.context() as patch:
        patch.setattr("rules.personal_model.composing.faces", lambda *_: {}["a secret"])
        result = home.cos("model", "build")
        assert result.exit_code == 1 and "degraded" in result.stdout and "a secret" not in result.stdout
        assert home.cos("model", "status").exit_code == 1
        after = snapshot(home.home)
        assert after.root.carried and after.root.summary == before.root.summary
        assert labelled(after, "The bins go out on Tuesday")
    assert not built(home).root.carried


def test_lost_evidence_never_empties_the_root(installation):
    installation.deliver(message("Camping", "Do you have the tent?", sender=PRIYA, date=NOW))
    installation.run()
    before = built(installation)
    installation.home.deltas("mail").unlink()
    shutil.rmtree(installation.home.artefacts / "verification")
    for _ in range(2):
        assert stages(build_model(installation.home, NOW))["root"] == "failed"
        assert snapshot(installation.home).root.summary == before.root.summary


def test_a_damaged_file_is_named_by_verify_and_mended_by_a_build(home):
    before = built(home)
    ours = {home.home.model_snapshot, home.home.deltas("mail"), home.home.model_page("people")}
    assert ours <= set(files_of(home.home, ())) and home.cos("verify").exit_code == 0
    for path in (home.home.model_snapshot, home.home.deltas("mail")):
        path.write_bytes(path.read_bytes().replace(b"Priya", b"Prank"))
    assert home.cos("verify").stdout.count("cos model build") == 2
    assert built(home).digest == before.digest and home.cos("verify").exit_code == 0


def test_a_routine_is_proposed_once_and_only_when_it_repeats(installation, monkeypatch):
    queue = Proposals(installation.home)
    watch(installation, monkeypatch, mornings(3))
    built(installation)
    assert queue.every() == []
    watch(installation, monkeypatch, sitting(NOW - HOUR, *ROUTINE))
    built(installation)
    [(proposed, _)] = queue.every()
    assert "1. Open Anki.\n2. Go to palabras.example.\n3. Open Obsidian." in proposed.suggestion.body
    queue.decide(proposed.proposal_id, "accepted", NOW)
    watch(installation, monkeypatch, sitting(NOW + 9 * DAY, *ROUTINE))
    built(installation, NOW + 10 * DAY)
    assert len(queue.every()) == 1


def test_the_reconciler_builds_when_there_is_news_and_no_build_is_under_way(home):
    later = NOW + DAY
    assert build_is_due(home.home, later) and not build_is_due(home.home, NOW + HOUR)
    with FileLock(home.home.lock(LOCK)):
        assert not build_is_due(home.home, later)
    built(home, NOW - HOUR)
    assert not build_is_due(home.home, NOW)
    remember(home, "The bins go out on Tuesday")
    assert not build_is_due(home.home, NOW - HOUR * 0.9)
    assert told(home, "reconcile")["model_build"] == "complete"


def test_an_unattended_failure_is_told_once_a_week(home):
    home.home.model_page("corrections").parent.mkdir()
    home.home.model_page("corrections").write_text("- remane p123: Ana\n")
    assert [build_if_due(home.home, NOW + each) for each in (DAY, 2 * DAY)] == ["degraded"] * 2
    assert len(alerts_after(home.home, "")) == 1
    assert "line 1 of model/corrections.md" in home.cos("model", "status").stdout


def test_the_job_records_every_stage_and_holds_no_part_of_the_brief(home):
    import dagster as dg

    from cos_assets.personal_model.assets import MODEL_JOB, model_assets, model_job

    job = dg.Definitions(assets=[model_assets(home.home)], jobs=[model_job()]).resolve_job_def(MODEL_JOB)
    result = job.execute_in_process()
    assert [event.asset_key.path[-1] for event in result.get_asset_materialization_events()] == list(STAGES)
    assert all(check.passed for check in result.get_asset_check_evaluations())
    assert reported(home, "model", "status")["counts"]["root"] == 1


def test_a_memo_feeds_the_model_and_its_forgotten_fact_takes_its_finding_too(installation):
    memos = installation.mailbox.parent / "memos"
    memos.mkdir()
    (memos / "2026-07-28.txt").write_text(
        "I need to ring the plumber by Friday.\nMy gym card expires on 20 August."
    )
    installation.configure(sources__memos={"kind": "voice", "path": str(memos)})
    installation.run()
    spoken = [each for each in built(installation).points if each.kind == "fact"]
    assert len(spoken) == 2 and all(each.sources[0].feed == "voice" for each in spoken)
    [fact] = json.loads(installation.cos("memory", "list", "--json").stdout)
    told(installation, "memory", "forget", fact["id"])
    built(installation)
    assert model_files(installation, "gym card") == []


def test_one_bad_line_of_frames_is_told_and_degrades_nothing(installation, monkeypatch):
    watch(installation, monkeypatch, mornings(1))
    [file] = (installation.mailbox.parent / "frames").iterdir()
    file.write_text("not a frame\n" + file.read_text())
    build = build_model(installation.home, NOW)
    assert build.status == "complete" and "Passed over 1 line" in build.stages[0].detail
    shutil.rmtree(file.parent)
    assert stages(build_model(installation.home, NOW))["frames"] == "failed"


def test_text_that_is_cleaned_up_leaves_the_model_and_its_people_stay(installation):
    memos = installation.mailbox.parent / "memos"
    memos.mkdir()
    (memos / "2026-07-28.txt").write_text("I need to ring the plumber by Friday.")
    installation.configure(sources__memos={"kind": "voice", "path": str(memos)})
    installation.deliver(message("Camping photos", "Here they are.", sender=PRIYA, date=NOW))
    for item in installation.run()["items"]:
        installation.cos("done", item["id"], "--at", NOW.isoformat())
    (memos / "2026-07-29.txt").write_text("Lovely weather.")
    installation.run(NOW + HOUR)
    assert all(word in all_text(built(installation)) for word in ("Camping", "plumber"))
    later, settings = NOW + 100 * DAY, load_config(installation.home).settings
    for proposal in cleanup.proposals(installation.home, settings, later):
        cleanup.remove(installation.home, settings, proposal.id, later)
    assert not any(word in all_text(snapshot(installation.home)) for word in ("Camping", "plumber"))
    assert labelled(built(installation, later), "Priya Nair writes to you")
    assert model_files(installation, "Camping") == model_files(installation, "plumber") == []
