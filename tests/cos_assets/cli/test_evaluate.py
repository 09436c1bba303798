import json

from resources.alerts import alerts_after
from tests.support.evaluated import BILL, EVENING, local, run_slots
from tests.support.messages import message


def test_the_command_prints_two_lines_and_later_exits_1_on_a_fault(installation):
    run_slots(installation)

    healthy = installation.cos("evaluate", "daily", "--at", EVENING.isoformat())
    silent = installation.cos("evaluate", "daily", "--at", local("22:00", 1).isoformat(), "--json")

    assert (healthy.exit_code, len(healthy.stdout.splitlines())) == (0, 2)
    assert (silent.exit_code, json.loads(silent.stdout)["healthy"]) == (1, False)
    rows = installation.cos("sql", "select healthy, len(faults) as n from evaluations", "--json").stdout
    assert json.loads(rows) == [{"healthy": True, "n": 0}, {"healthy": False, "n": 3}]


def test_the_monthly_report_has_charts_shows_no_body_and_changes_no_setting(installation):
    installation.deliver(BILL)
    installation.deliver(message("<script>alert(1)</script>", "A private line.", sender="news@odd.example"))
    run_slots(installation)
    config = {path: path.read_bytes() for path in installation.home.config.rglob("*.toml")}

    result = installation.cos("evaluate", "monthly", "--at", EVENING.isoformat(), "--full")

    assert result.exit_code == 0, result.stdout
    assert "news@odd.example: <script>" in result.stdout
    assert "not measured (it is measured weekly" not in result.stdout
    assert "not measured (part of this evaluation failed" not in result.stdout
    (page,) = (path.read_text() for path in installation.home.artefacts.rglob("report.html"))
    assert page.count("<svg") == 6 and "&lt;script&gt;" in page and "<script" not in page
    assert not [path for path in installation.files_holding("A private line") if "evaluations" in path]
    assert config == {path: path.read_bytes() for path in installation.home.config.rglob("*.toml")}


def test_an_evaluation_that_cannot_finish_warns_the_next_brief(installation):
    installation.home.artefacts.mkdir(exist_ok=True)
    (installation.home.artefacts / "evaluations").write_text("in the way")

    result = installation.cos("evaluate", "daily", "--at", EVENING.isoformat())

    assert result.exit_code == 1 and "did not finish" in result.stderr
    assert [alert.notice.code for alert in alerts_after(installation.home, "")] == ["evaluation_failed"]
