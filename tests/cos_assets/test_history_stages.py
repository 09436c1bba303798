"""History runs among others, on a real IMAP server."""

import json
import threading
from contextlib import closing
from datetime import UTC, date, datetime, timedelta

import pytest
from filelock import FileLock

from cos_assets import stages
from cos_assets.history_stages import HistoryStages
from cos_assets.launch import execute
from resources.allowance import connections_allowed, longest_pause
from resources.config import load_config
from rules.history import DAY, Days, runs_of
from rules.records.run import Result, Stage, Window
from tests.support.faulty_imap import FaultyImap
from tests.support.imap_faults import TEXT_FETCH, meanwhile, throttle
from tests.support.installation import NOW, in_this_process
from tests.support.messages import message

LETTER = "Your visa expires on 20 August 2026. You must apply for a new one before then."


@pytest.fixture
def scanning(installation, dovecot):
    installation.use_imap(dovecot)
    installation.configure(timezone="UTC")
    return installation


def day(month, number=1):
    return datetime(2026, month, number, tzinfo=UTC)


def deliver(dovecot, month, subject="Lunch", text="It was good."):
    dovecot.deliver(message(f"{subject} {month}", text, date=day(month, 9)), received=day(month, 9))


def through(installation, proxy):
    installation.configure(sources__personal__port=proxy.source().port)


def scan(installation, month, at=NOW, only=stages.DOMAIN_STAGES, launch=in_this_process):
    """One month's run without Dagster. Returns each stage's outcome."""
    window = Window(start=day(month), end=day(month + 1))
    with (
        stages.begin(installation.home, at, "history", history=window, locked=False) as task,
        closing(HistoryStages(task, launch)) as run,
    ):
        return [run.run(stage, "email") for stage in only]


def errors(outcomes):
    return outcomes[0].artefact.manifest.summary.errors


def backfill(installation, since, *options, at=NOW):
    result = installation.cos("backfill", "--since", since, "--at", at.isoformat(), "--json", *options)
    return json.loads(result.stdout)


def test_a_stopped_scan_goes_on_with_its_unfinished_months_two_at_a_time(scanning, dovecot):
    for month in (4, 5, 6):
        deliver(dovecot, month)
    # The same letter, filed twice, is met by both runs before either has stored it.
    letter = message("Your visa", LETTER, sender="notices@immigration.gov.example", date=day(4, 2))
    dovecot.deliver(letter, received=day(4, 2))
    dovecot.deliver(letter, "Papers", received=day(7, 2))
    scan(scanning, 6)
    scan(scanning, 5)
    assert backfill(scanning, "2026-04-01", "--status")["months_finished"] == 2

    asked, together = set(dovecot.commands()), threading.Barrier(2, timeout=300)
    with FaultyImap(dovecot, meanwhile(TEXT_FETCH, together.wait, times=2)) as proxy:
        through(scanning, proxy)
        result = backfill(scanning, "2026-04-01")
    assert (result["problems"], result["months_finished"], result["months"]) == ([], 4, 4)
    assert not together.broken
    earlier = {command for command in asked if "SINCE" in command}
    assert len(earlier) == 2
    assert len({command for command in dovecot.commands() if "SINCE" in command} - earlier) == 2
    ledger = scanning.home.chain("history/source/email").read_text().splitlines()
    assert sorted(json.loads(line)["partition"][5:7] for line in ledger) == ["04", "05", "06", "07"]
    assert [json.loads(line)["sequence"] for line in ledger] == [1, 2, 3, 4]

    through(scanning, dovecot)
    assert [item["due"] for item in scanning.run(NOW + timedelta(hours=1))["items"]] == ["2026-08-20"]
    assert scanning.cos("verify").exit_code == 0


def test_a_month_is_finished_only_once_verified_and_only_for_the_sources_that_were_read(scanning, dovecot):
    deliver(dovecot, 5)
    scan(scanning, 5, only=[Stage.SOURCE])
    assert backfill(scanning, "2026-05-01", "--status")["months_finished"] == 0
    scan(scanning, 6)
    assert backfill(scanning, "2026-05-01", "--status")["months_finished"] == 2
    # May's own run comes to its later stages, and finds that June's has done them.
    assert {each.result for each in scan(scanning, 5, only=stages.DOMAIN_STAGES[1:])} == {Result.COMPLETED}
    scanning.configure(sources__old={"kind": "mail-folder", "path": str(scanning.mailbox)})
    assert backfill(scanning, "2026-05-01", "--status")["months_finished"] == 0


def test_the_days_budget_pauses_the_scan_and_fails_its_partition_but_never_a_brief(scanning, dovecot):
    for number in range(50):
        deliver(dovecot, 5, f"Photos {number}", "and so on\n" * 2500)
    scanning.configure(history__daily_mb=1)
    first = scan(scanning, 5, only=[Stage.SOURCE])
    assert errors(first) == ("history_paused",)
    assert 0 < (stored := first[0].artefact.manifest.summary.counts["stored"]) < 50
    assert backfill(scanning, "2026-05-01", "--status")["resume_at"] == (NOW + DAY).isoformat()

    asked = len(dovecot.commands())
    result = execute(scanning.home, "history", {"cos/at": NOW.isoformat()}, "2026-05-01")
    assert not result.success and len(dovecot.commands()) == asked
    latest = scanning.run(NOW + timedelta(hours=1))
    assert latest["coverage_confirmed"]
    [warning] = latest["warnings"]
    assert "paused until 07:30 on Thu 30 Jul" in warning["text"]

    rest = scan(scanning, 5, NOW + DAY, only=[Stage.SOURCE])
    assert (errors(rest), rest[0].artefact.manifest.summary.counts["stored"]) == ((), 50 - stored)


def test_a_throttled_scan_drops_to_one_connection_and_then_waits_longer_each_time(scanning, dovecot):
    deliver(dovecot, 5)
    home, settings = scanning.home, load_config(scanning.home).settings
    assert connections_allowed(home, settings, NOW) == 2
    at, waits = NOW, []
    with FaultyImap(dovecot, throttle(times=3)) as proxy:
        through(scanning, proxy)
        for _ in range(2):
            assert errors(scan(scanning, 5, at, only=[Stage.SOURCE])) == ("throttled",)
            assert errors(scan(scanning, 5, at, only=[Stage.SOURCE])) == ("history_paused",)
            until = longest_pause(home, settings, at).until
            at, waits = until, [*waits, until - at]
        assert errors(scan(scanning, 5, at, only=[Stage.SOURCE])) == ()
    assert waits[0] >= timedelta(minutes=5) and waits[1] >= timedelta(minutes=10)
    assert [connections_allowed(home, settings, each) for each in (at, at + DAY)] == [1, 2]


def test_all_but_the_first_connection_give_way_to_a_brief(scanning, dovecot):
    deliver(dovecot, 5)
    first_lane, brief = (FileLock(scanning.home.lock(name)) for name in ("history-0", "run"))
    tries = []

    def a_brief_begins(worker, task):
        brief.acquire()
        failure = in_this_process(worker, task)
        first_lane.release()
        tries.append((task.lane, task.backlog().chain(Stage.SOURCE).head().manifest.summary.errors))
        return failure

    first_lane.acquire()
    scan(scanning, 5, only=[Stage.SOURCE], launch=a_brief_begins)
    brief.release(force=True)
    assert tries == [(1, ("history_gave_way",)), (0, ())]


def test_a_rejected_password_is_not_tried_again_for_every_month(scanning, dovecot):
    dovecot.password_file.write_text("not the password")
    for month in (4, 5, 6):
        assert errors(scan(scanning, month, only=[Stage.SOURCE])) == ("auth_rejected",)
    dovecot.stop()
    assert (dovecot.root / "dovecot.log").read_text().count("auth failed") == 1


def test_runs_join_only_neighbouring_months_and_cover_each_once():
    months = list(Days(date(2024, 12, 20), date(2026, 7, 29)).months())
    del months[2]
    runs = runs_of(months, 2, 6)
    assert [month for run in runs for month in run.months()] == months
    assert [len(list(run.months())) for run in runs] == [2, 6, 6, 5]
