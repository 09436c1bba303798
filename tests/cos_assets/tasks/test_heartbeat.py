import json
from datetime import timedelta

import pytest

from cos_assets import launch
from cos_assets.children.heartbeat_reader import Peek, peek
from cos_assets.domains import DOMAINS
from cos_assets.tasks import heartbeat, running
from resources.config import load_config
from resources.publications import receipts
from resources.recent_runs import read_past
from rules.reconciling import Reason, next_run
from rules.records.base import Notice
from rules.retries import AUTH_REJECTED
from tests.support.installation import NOW
from tests.support.messages import message
from tests.support.samples import failed_payment, newsletter
from tests.support.tasks import run_task, unread

HOUR = timedelta(hours=1)
LATER = NOW + HOUR  # 18:30 in Sydney


@pytest.fixture
def beating(installation, monkeypatch):
    def launch_brief(home, at, trigger, slot=None):
        installation.run(at, trigger=trigger, scheduled_for=slot)
        return receipts(home).last()

    monkeypatch.setattr(launch, "launch_brief", launch_brief)
    monkeypatch.setattr("cos_assets.reconciler.evaluations_due", lambda *_: {})
    installation.run()
    installation.cos("task", "add", "heartbeat", "--at", NOW.isoformat())
    return installation


@pytest.fixture
def quick(beating, monkeypatch):
    monkeypatch.setattr(heartbeat, "ask_child", lambda _, task, *__: peek(task))
    return beating


def reconcile(installation, at):
    return json.loads(installation.cos("reconcile", "--json", "--at", at.isoformat()).stdout)


def test_what_is_only_for_review_is_parked_once_and_left_for_the_brief(quick):
    quick.deliver(newsletter())
    assert run_task(quick, "heartbeat", LATER)["outcome"] == "silent" and unread(quick) == []
    quick.deliver(message("Your bill", "Your bill of AUD 40.00 is due by 10 August 2026.", date=NOW))
    assert [run_task(quick, "heartbeat", LATER)["outcome"] for _ in "12"] == ["found", "silent"]
    assert [row["code"] for row in unread(quick)] == ["heartbeat_review"]
    assert quick.latest()["sequence"] == 1
    assert quick.run(LATER + HOUR)["counts"] == {"act": 0, "review": 1, "note": 1, "warnings": 0}


def test_act_is_published_early_and_only_once(quick):
    quick.deliver(failed_payment())
    assert [reconcile(quick, at)["ran"] for at in (LATER, LATER + HOUR)] == ["heartbeat", None]
    assert (quick.latest()["sequence"], quick.latest()["counts"]["act"]) == (2, 1)
    assert [row["code"] for row in unread(quick)] == ["heartbeat_act"]


def test_a_beat_under_the_daemon_leaves_the_early_brief_to_the_reconciling_sensor(beating):
    beating.deliver(failed_payment())
    home, settings = beating.home, load_config(beating.home).settings
    assert running.run_task(home, settings, "heartbeat", LATER).wants_brief
    due = next_run(settings, read_past(home, settings, DOMAINS, LATER), LATER)
    assert (due.reason, due.at) == (Reason.HEARTBEAT, LATER)


def test_quiet_hours_hold_it_until_they_end(quick):
    quick.configure(phone__quiet_hours="18:00-19:10")
    quick.deliver(failed_payment())
    assert reconcile(quick, LATER)["tasks"] == []
    assert run_task(quick, "heartbeat", LATER)["outcome"] == "skipped" and unread(quick) == []
    assert reconcile(quick, LATER + timedelta(minutes=40))["ran"] == "heartbeat"


def test_a_refused_password_is_not_tried_again_before_the_next_brief(beating, monkeypatch):
    tries, refusal = [], Peek(problems=(Notice(code=AUTH_REJECTED, text="It was refused."),))
    monkeypatch.setattr(heartbeat, "ask_child", lambda *_: tries.append(1) or refusal)
    assert [run_task(beating, "heartbeat", LATER)["outcome"] for _ in "123"] == ["failed"] * 3
    assert (len(tries), len(unread(beating, "alert"))) == (1, 1)
