import json
import shutil
from datetime import timedelta

import pytest

from cos_assets import stages
from resources.alerts import alerts_after
from resources.drop import RECEIPTS, add_drop
from resources.warehouse.files import Files
from rules.records.run import Stage
from tests.support.dovecot import Dovecot
from tests.support.evaluated import (
    BILL,
    EVENING,
    LETTER,
    codes,
    evaluated,
    failing,
    figures,
    local,
    run_slots,
    told,
)
from tests.support.installation import in_this_process


def test_a_healthy_day_is_two_lines_and_raises_nothing(installation):
    installation.deliver(BILL)
    installation.deliver(LETTER)
    run_slots(installation)

    evaluation = evaluated(installation)

    assert evaluation.summary == (
        "System: all 3 expected runs produced verified briefs.",
        "Coverage: mail confirmed through Wed 29 Jul at 21:30; no deterministic findings were lost.",
    )
    assert alerts_after(installation.home, "") == []
    expected = {"confirmed_collections": 3, "longest_uncovered_hours": 12.5, "probe_age_hours": 0.5}
    expected |= {"messages_judged": 2, "visible_findings": 1, "items_shown": 3, "items_repeated": 2}
    assert figures(evaluation).items() >= expected.items()
    assert figures(evaluation)["disk_growth_mb"] > 0
    assert installation.cos("verify").exit_code == 0


def test_a_home_that_never_ran_gives_each_group_with_a_value_or_a_reason(installation):
    evaluation = evaluated(installation)

    assert evaluation.healthy
    assert len({measure.group for measure in evaluation.measures}) == 6
    assert all((each.value is None) == bool(each.not_measured) for each in evaluation.measures)
    assert not any("failed" in (each.not_measured or "") for each in evaluation.measures)
    assert figures(evaluation)["hash_failures"] is None


def test_nothing_is_expected_from_before_the_first_run(installation):
    installation.run(local("18:00"))
    run_slots(installation, ["21:30"])

    assert evaluated(installation).summary[0] == "System: the 1 expected run produced a verified brief."


def test_a_lost_run_ledger_does_not_hide_a_silence(installation):
    run_slots(installation, ["05:00"])
    shutil.rmtree(installation.home.run_ledgers)

    assert figures(evaluated(installation))["missed_runs"] == 2


def test_a_brief_that_read_no_mail_is_not_healthy(installation):
    installation.configure(sources__local=None)
    run_slots(installation, ["21:30"])

    assert codes(evaluated(installation)) == ["brief_unconfirmed"]


def test_a_missed_run_tops_the_next_brief_once(installation):
    installation.run(local("05:00"))
    installation.run(local("21:30"))

    evaluation = evaluated(installation)

    assert evaluation.summary == (
        "System warning: The brief due on Wed 29 Jul at 17:30 was not published.",
        "Evidence: The next brief came on Wed 29 Jul at 21:30.",
        "Artefact: ledger/publications.jsonl",
    )
    assert figures(evaluation).items() >= {"backed_runs": 2, "missed_runs": 1, "recovery_hours": 4}.items()
    assert told(installation, local("05:00", 1)) == ["missed_runs"]
    assert installation.brief().index("Self-check") < 200
    assert codes(evaluated(installation, at=local("05:10", 1))) == ["missed_runs"]
    assert told(installation, local("05:20", 1)) == []


@pytest.mark.parametrize("later", [["21:30"], []], ids=["the brief came first", "the evaluation came first"])
def test_a_gap_that_a_brief_reports_itself_is_not_reported_twice(installation, later):
    run_slots(installation, ["05:00", *later])
    said = installation.warning_codes()

    assert "missed_runs" in codes(evaluated(installation))

    run_slots(installation, ["05:00"], day=1)
    assert [code for code in said + installation.warning_codes() if "missed" in code] == ["missed_runs"]


def test_a_brief_that_caught_up_is_late_and_no_fault(installation):
    run_slots(installation, ["05:00"])
    installation.run(local("19:30"), trigger="catch-up", scheduled_for=local("17:30"))
    run_slots(installation, ["21:30"])

    evaluation = evaluated(installation)

    assert evaluation.summary[0] == "System: all 3 expected runs produced verified briefs (1 late)."
    assert 7200 <= figures(evaluation)["publication_delay_seconds"] < 7800


def test_the_brief_and_the_evaluation_count_a_gap_alike(installation):
    run_slots(installation, ["05:00"])
    installation.run(local("23:30"), trigger="catch-up", scheduled_for=local("21:30"))

    assert "2 scheduled briefs were missed" in installation.brief()
    assert figures(evaluated(installation, at=local("23:45")))["missed_runs"] == 2


def test_a_gap_across_new_year_is_told_with_its_years(installation):
    run_slots(installation, ["21:30"], day=154)
    run_slots(installation, ["05:00"], day=157)

    assert "from 21:30 on Wed 30 Dec 2026 to 05:00 on Sat 2 Jan 2027" in installation.brief()


def test_a_new_timetable_is_not_held_against_the_past(installation):
    run_slots(installation)
    installation.configure(schedules__briefs=["05:00", "12:00", "17:30", "21:30"])

    assert evaluated(installation).healthy


def test_a_day_on_which_the_clocks_change_has_each_slot_once(installation):
    day = 67  # Sunday 4 October, when Sydney loses an hour
    run_slots(installation, ["21:30"], day - 1)
    run_slots(installation, day=day)

    assert figures(evaluated(installation, at=local("22:00", day)))["expected_runs"] == 3


def test_a_run_is_not_missed_until_its_time_is_up(installation):
    run_slots(installation, ["05:00", "17:30"])
    with stages.begin(installation.home, local("21:30")) as task:
        stages.run_stage(task, Stage.SOURCE, "email", in_this_process)

    assert evaluated(installation).healthy
    later = evaluated(installation, at=local("23:00"))
    assert codes(later) == ["missed_runs", "run_unfinished"]
    assert figures(later)["unpublished_runs"] == 1


def test_a_verifier_that_keeps_dying_is_a_fault_that_the_briefs_have_told(installation):
    installation.deliver(BILL)
    run_slots(installation, launch=failing("verifier"))

    evaluation = evaluated(installation)

    assert set(codes(evaluation)) == {"repeated_failure", "stage_failed"}
    expected = {"emergency_briefs": 3, "failed_stages": 3, "repeated_failures": 1, "lost_findings": 0}
    assert figures(evaluation).items() >= expected.items()
    assert alerts_after(installation.home, "") == []


def test_counts_that_disagree_are_quoted_with_their_artefact(installation, monkeypatch):
    from resources.mail_folder.reader import MailFolderReader

    collect = MailFolderReader.collect

    def miscounting(*arguments):
        report, cursor = collect(*arguments)
        (proof,) = report.proofs
        wrong = proof.model_copy(update={"second": proof.second.model_copy(update={"count": 13})})
        return report.model_copy(update={"proofs": (wrong,)}), cursor

    installation.deliver(LETTER)
    monkeypatch.setattr(MailFolderReader, "collect", miscounting)
    run_slots(installation, ["21:30"])

    (fault,) = evaluated(installation).faults

    assert fault.text == 'The collection of "local" on Wed 29 Jul at 21:30 is not proven complete.'
    assert "gave 1;" in fault.evidence and "gave 13." in fault.evidence
    assert (installation.home.root / fault.artefact / "reports.jsonl").exists()


def test_a_rejected_password_and_a_cursor_that_went_back_are_found(installation):
    with Dovecot() as server:
        installation.use_imap(server)
        server.deliver(BILL, received=local("04:00"))
        run_slots(installation, ["05:00"])
        path = installation.home.cursor("email", "personal")
        path.write_text(path.read_text().replace('"last_uid": 1', '"last_uid": 0'))
        server.password_file.write_text("another")
        run_slots(installation, ["17:30"])

    evaluation = evaluated(installation, at=local("18:00"))

    assert codes(evaluation) == ["coverage_unproven", "cursor_regressed"]
    assert "auth_rejected" in evaluation.faults[0].evidence
    expected = {"probe_age_hours": 13, "cursor_regressions": 1, "refused_commands": 0}
    assert figures(evaluation).items() >= expected.items()


def test_a_phone_that_stops_fetching_is_reported_once(installation):
    installation.configure(phone__drop=True)
    run_slots(installation, ["21:30"], day=-1)
    receipt = json.dumps({"publication_id": installation.latest()["publication_id"]}).encode()
    add_drop(installation.home, RECEIPTS, receipt, local("21:45", -1))
    assert figures(evaluated(installation, at=local("22:00", -1)))["fetched_briefs"] == 1

    run_slots(installation)
    assert evaluated(installation).healthy
    run_slots(installation, day=1)
    evaluation = evaluated(installation, at=local("22:00", 1))

    assert figures(evaluation).items() >= {"fetched_briefs": 0, "phone_age_hours": 48.5}.items()
    assert told(installation, local("05:00", 2)) == ["phone_silent"]
    evaluated(installation, at=local("06:00", 2))
    assert told(installation, local("06:10", 2)) == []


def test_a_changed_file_is_named_and_warned_of_once(installation):
    installation.deliver(BILL)
    run_slots(installation)
    changed = min(installation.home.artefacts.glob("source/email/*/*/*/*/envelopes.jsonl"))
    changed.write_text("{}\n")
    installation.home.latest().unlink()

    evaluation = evaluated(installation)

    named = [fault.artefact for fault in evaluation.faults]
    assert named == [installation.home.relative(changed), "export/latest.json"]
    assert figures(evaluation)["hash_failures"] == 2
    run_slots(installation, ["05:00"], day=1)
    assert installation.warning_codes() == ["artefact_existence"]


def test_a_torn_line_is_counted_and_costs_nothing(installation):
    run_slots(installation, ["17:30"])
    with installation.home.run_ledger(EVENING).open("a") as ledger:
        ledger.write('{"run_id": "2026')
    run_slots(installation, ["21:30"])

    evaluation = evaluated(installation)

    assert evaluation.healthy
    assert figures(evaluation)["torn_ledger_lines"] == 1


def test_a_day_reads_only_the_files_of_recent_days(installation):
    for day in (-30, 0, -60):
        installation.run(local("21:30", day))

    files = Files(installation.home, (EVENING - timedelta(days=2), EVENING))

    assert len(files.named("source/reports.jsonl")) == len(files.named("ledger/runs")) == 1
    assert len(Files(installation.home).named("source/reports.jsonl")) == 3
