"""Security, the model and upkeep."""

import pytest

from cos_assets.evaluation import installation as set_up
from cos_assets.evaluation import recall, storage
from cos_assets.evaluation.ledgers import ledger_faults, ledger_figures
from resources import layout, no_send
from resources.alerts import alerts_after
from resources.artefacts import Chain
from resources.backups.records import Backup, RestoreTest, backups, restore_tests
from resources.mail_folder.reader import MailFolderReader
from rules.records.base import Notice
from rules.records.candidate import Addition, Unsupported, Verification
from rules.records.coverage import SourceReport
from rules.records.run import Breach, Guard, Run, Summary
from tests.support.enriched import VISIBLE, note, use_model, verification
from tests.support.evaluated import (
    EVENING,
    LETTER,
    codes,
    evaluated,
    figures,
    local,
    probed,
    record_call,
    run_slots,
    told,
)
from tests.support.messages import message
from tests.support.model_server import ModelServer, answering, lying, raising


def plant_verification(installation, verification=None, guards=()):
    with Chain(installation.home, "verification/email").draft(
        Run(run_id="planted", at=local("21:40"))
    ) as draft:
        draft.write(layout.VERIFICATION, verification or Verification(coverage=()))
        return draft.commit(Summary(guards=dict(guards))).ref.path


def test_each_guard_that_fired_is_counted_and_named(installation):
    def breach(name, reason="planted"):
        return Breach(subject=name, reason=reason)

    guards = {
        Guard.DETERMINISTIC_FLOOR: (breach("a"),),
        Guard.CITATION: (breach("a"), breach("b")),
        Guard.WORK_BOUNDARY: (breach("c"),),
        Guard.IDENTITY_AND_SECRETS: (breach("d"), breach("e", "it is identity mail that kept its body")),
    }
    path = plant_verification(installation, guards=guards)

    evaluation = evaluated(installation)

    expected = {"floor_breaches": 1, "citation_breaches": 2, "work_breaches": 1}
    assert figures(evaluation).items() >= (expected | {"secret_findings": 1, "identity_findings": 1}).items()
    assert [(fault.code, fault.artefact) for fault in evaluation.faults] == [("guard_fired", path)] * 4
    assert len(alerts_after(installation.home, "")) == 1


def test_work_mail_is_counted_and_a_wider_boundary_finds_what_was_stored(installation):
    installation.deliver(message("Roster", "See you Monday.", sender="boss@employer.example"))
    installation.deliver(
        message("Both", "Lunch?", sender="pal@x.example", headers={"Cc": "a@employer.example"})
    )
    installation.deliver(LETTER)
    run_slots(installation, ["21:30"])
    seen = figures(probed(installation, ledger_figures, recall.work_boundary))
    assert seen.items() >= {"work_excluded": 1, "work_ambiguous": 1, "stored_work_messages": 0}.items()

    installation.configure(work__domains=["employer.example", "garden.example"])

    assert codes(probed(installation, recall.work_boundary)) == ["work_boundary"]


def test_a_refused_imap_command_is_counted(installation, monkeypatch):
    report = SourceReport(source="local", problems=(Notice(code="command_refused", text="Refused."),))
    monkeypatch.setattr(MailFolderReader, "collect", lambda *_: (report, None))
    run_slots(installation, ["21:30"])
    installation.configure(sources__local={"kind": "imap"})

    assert figures(evaluated(installation))["refused_commands"] == 1


def test_a_secret_in_a_log_is_reported_by_its_file_alone(installation):
    log = installation.home.log("daemon")
    log.parent.mkdir(parents=True)
    log.write_text("login failed\npassword: tr0ub4dor&3x\n")

    evaluation = evaluated(installation)

    assert [(each.code, each.artefact) for each in evaluation.faults] == [
        ("secret_in_log", "var/logs/daemon.log")
    ]
    assert installation.files_holding("tr0ub4dor") == ["var/logs/daemon.log"]


def test_code_that_can_send_is_reported(installation, tmp_path, monkeypatch):
    planted = tmp_path / "package" / "post.py"
    planted.parent.mkdir()
    planted.write_text("import smtplib\n")
    scan = no_send.scan
    monkeypatch.setattr(no_send, "scan", lambda: scan([planted.parent], "click"))

    assert [each.artefact for each in probed(installation, set_up.sending_code).faults] == ["package/post.py"]


def test_a_low_disk_and_a_bad_config_are_faults(installation):
    installation.configure(disk__low_mb=10**9, sources__fax={"kind": "fax"})
    with installation.home.config_file("features").open("a") as file:
        file.write("\nnonsense = true\n")

    evaluation = evaluated(installation)

    assert codes(evaluation) == ["disk_low", "config_invalid", "source_unscheduled"]
    assert figures(evaluation).items() >= {"config_findings": 1, "unscheduled_sources": 1}.items()


def test_backups_have_an_age_and_a_failed_test_is_a_fault(installation):
    backup = Backup(path="b", made_at=local("22:00", -9), sha256="0", size=1, files=1, encrypted=False)
    backups(installation.home).append(backup)
    test = RestoreTest(at=local("22:00", -2), backup=backup, outcome="failed", text="It is cut short.")
    restore_tests(installation.home).append(test)

    seen = probed(installation, set_up.backups)

    assert figures(seen) == {"backup_age_days": 9, "restore_test_age_days": 2}
    assert codes(seen) == ["restore_test_failed"]


@pytest.mark.parametrize(("visible", "faults"), [(True, ["model_unsupported"]), (False, [])])
def test_unsupported_claims_are_split_by_reason_and_matter_only_when_shown(installation, visible, faults):
    installation.configure(features__model_summaries_visible=visible)
    supported = Addition(source_id="a", task="model_summaries", text="t", quote="q")
    withheld = [
        Unsupported(source_id="a", task="model_summaries", reason=r) for r in ("date", "date", "name")
    ]
    plant_verification(installation, Verification(coverage=(), additions=[supported] * 7, withheld=withheld))

    seen = probed(installation, ledger_figures, ledger_faults)

    assert figures(seen)["supported_claims"] == 7
    assert ("withheld_claims", 3, {"date": 2, "name": 1}) in seen.measures
    assert codes(seen) == faults


def test_what_a_served_model_added_and_invented_is_counted(installation):
    withheld = 0
    with ModelServer().start() as server:
        use_model(installation, server, **VISIBLE)
        for time, answer in (("17:30", raising), ("21:30", lying)):
            server.behaviour = answering(answer)
            installation.deliver(note(f"Garden news of {time}"))
            run_slots(installation, [time])
            withheld += verification(installation).withheld_additions

    seen = probed(installation, ledger_figures, ledger_faults, recall.open_items)

    expected = {"model_calls": len(server.requests), "labels_added": 1, "withheld_claims": withheld}
    assert figures(seen).items() >= (expected | {"unpublished_items": 0}).items()
    assert withheld and seen.faults == []


def test_a_model_outage_is_set_against_the_briefs(installation):
    run_id = installation.run(local("21:30"))["publication_id"].rpartition("-")[0]
    record_call(installation, EVENING, run_id=run_id)
    record_call(installation, EVENING, run_id=run_id, result="timed_out")
    record_call(installation, EVENING, run_id="never-published", result="timed_out")

    expected = {"model_calls": 3, "failed_model_calls": 2, "model_tokens": 360, "briefs_lost_in_outages": 1}
    assert figures(evaluated(installation)).items() >= expected.items()


def test_one_broken_probe_is_a_warning_and_the_others_still_report(installation, monkeypatch):
    run_slots(installation, ["21:30"])
    monkeypatch.setattr(storage, "space", lambda home: int("words from a mail"))

    evaluation = evaluated(installation)

    assert figures(evaluation).items() >= {"backed_runs": 1, "disk_free_mb": None}.items()
    assert told(installation, local("05:00", 1)) == ["evaluation_incomplete"]
    assert installation.files_holding("words from a mail") == []
