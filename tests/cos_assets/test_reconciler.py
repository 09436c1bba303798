import shutil
import socket
from datetime import timedelta

import pytest

from cos_assets import launch, stages
from cos_assets.reconciler import reconcile
from resources.evaluations_due import evaluations_due
from resources.publications import receipts
from rules.records.settings import Settings
from tests.support.installation import NOW
from tests.support.messages import message

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)


@pytest.fixture
def reconciled(installation, monkeypatch):
    """Gives the reason for the run that was made, if any. The stages are real; only Dagster is left out."""

    def launch_brief(home, at, trigger, scheduled_for):
        installation.run(at, trigger=trigger, scheduled_for=scheduled_for)
        return receipts(home).last()

    monkeypatch.setattr(launch, "launch_brief", launch_brief)
    monkeypatch.setattr("cos_assets.reconciler.evaluate", lambda *_: None)
    return lambda at: reconcile(installation.home, at).ran


def test_with_nothing_due_the_command_changes_nothing_and_imports_no_dagster(installation):
    installation.run(NOW)

    def files():
        return {path: path.read_bytes() for path in installation.home.root.rglob("*") if path.is_file()}

    before = files()
    done = installation.installed_cos(
        "reconcile", "--at", (NOW + HOUR).isoformat(), PYTHONPROFILEIMPORTTIME="1"
    )
    assert done.stdout == "Nothing is due.\nNext is a scheduled brief, at 21:30 on Wed 29 Jul.\n"
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"dagster", "pandas", "duckdb"}
    assert files() == before


def test_a_schedule_that_cannot_be_read_is_named_and_the_default_times_apply(installation):
    installation.run(NOW)
    installation.home.config_file("schedules").write_text("[schedules\n")
    account = reconcile(installation.home, NOW).account
    assert "config/schedules.toml can't be read" in account
    assert "at 21:30" in account


def test_a_run_that_is_under_way_is_left_to_finish(installation, reconciled):
    with stages.begin(installation.home, NOW):
        assert reconciled(NOW + MINUTE) is None
    assert reconciled(NOW + MINUTE) == "catch-up"


def test_a_source_that_is_away_is_retried_until_it_is_back(installation, reconciled):
    shutil.rmtree(installation.mailbox)
    ran = [reconciled(NOW + minutes * MINUTE) for minutes in (0, 4, 5, 29, 30, 80)]
    assert ran == ["catch-up", None, "retry", None, "retry", None]
    installation.mailbox.mkdir()
    assert [reconciled(NOW + minutes * MINUTE) for minutes in (90, 150)] == ["retry", None]
    assert installation.warning_codes() == []


@pytest.mark.parametrize(
    ("runs", "warned"),
    [
        pytest.param([(0, "manual"), (72, "manual"), (200, "manual")], False, id="only ever by hand"),
        pytest.param([(0, "schedule"), (4.2, "catch-up")], False, id="a few minutes late"),
        pytest.param([(0, "schedule"), (7, "catch-up")], True, id="hours late"),
        pytest.param([(0, "manual"), (72, "catch-up")], True, id="the reconciler's first run"),
        pytest.param([(0, "schedule"), (1, "manual"), (72, "manual")], True, id="by hand, the daemon dead"),
        pytest.param([(0, "schedule"), (72, "manual"), (200, "manual")], False, id="by hand from then on"),
        pytest.param([(0, "schedule"), (72, "catch-up"), (76, "schedule")], False, id="told only once"),
    ],
)
def test_a_gap_is_reported_only_to_someone_who_expected_briefs(installation, runs, warned):
    for hours, trigger in runs:
        installation.run(NOW + hours * HOUR, trigger=trigger)
    assert ("missed_runs" in installation.warning_codes()) == warned


def test_a_time_added_to_the_schedule_afterwards_was_not_missed(installation, reconciled):
    installation.run(NOW, trigger="schedule")
    installation.configure(schedules__briefs=["17:30", "18:00", "21:30"])
    assert reconciled(NOW + 3 * HOUR) == "catch-up"
    assert installation.warning_codes() == []


def test_a_rejected_password_is_tried_every_six_hours_while_other_mail_is_read(
    installation, reconciled, dovecot
):
    installation.configure(sources__personal=dovecot.source().model_dump(exclude_defaults=True))
    password_file = installation.mailbox.with_name("password")
    password_file.write_text("no longer right\n")
    installation.configure(sources__personal__password_file=str(password_file))
    logins = []
    connect = socket.create_connection

    def run_at(hours, act=None):
        del logins[:]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(socket, "create_connection", lambda *a, **k: logins.append(a) or connect(*a, **k))
            return (act or reconciled)(NOW + hours * HOUR), len(logins)

    assert run_at(0) == ("catch-up", 1)
    assert run_at(1) == (None, 0)

    installation.deliver(message("Payment failed", "Your payment of $84.20 failed."))
    assert run_at(4) == ("catch-up", 0)
    latest = installation.latest()
    assert len(latest["items"]) == 1
    assert "auth_rejected" in installation.warning_codes()
    assert "credential" in [question["code"] for question in latest["questions"]]

    assert run_at(5.9) == (None, 0)
    assert run_at(6) == ("password-retry", 1)
    assert run_at(7, installation.run)[1] == 1
    assert run_at(8) == (None, 0)

    shutil.copyfile(dovecot.source().password_file, password_file)
    assert run_at(8.1) == ("password-retry", 1)
    assert installation.latest()["coverage_confirmed"]
    assert run_at(9) == (None, 0)


def test_each_missed_evaluation_is_due_once_and_none_from_before_the_first_brief(installation):
    home, settings = installation.home, Settings(timezone="Australia/Sydney")
    assert evaluations_due(home, settings, NOW) == {}
    installation.run(NOW)
    assert evaluations_due(home, settings, NOW + HOUR) == {}
    later = NOW + timedelta(days=34)
    assert list(evaluations_due(home, settings, later)) == ["daily", "weekly", "monthly"]

    done = NOW + timedelta(days=5)
    home.evaluation_ledgers.mkdir(parents=True, exist_ok=True)
    home.evaluation_ledger(done).write_text(
        "".join(f'{{"period": "{period}", "at": "{done.isoformat()}"}}\n' for period in ("weekly", "monthly"))
    )
    assert list(evaluations_due(home, settings, later)) == ["daily", "weekly"]
