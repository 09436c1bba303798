"""Missed and broken runs are made up for, once, with no help from the operator."""

import json
import os
import shutil
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

from resources.publications import receipts
from resources.run_ledger import events_newest_first
from tests.support.installation import NOW
from tests.support.messages import message
from tests.support.waiting import wait_for

BILL = message("Payment failed", "Your payment of $84.20 failed. Please pay by 3 August 2026.")
FINAL_SLOT = NOW + timedelta(hours=4)


def reconcile(installation, at):
    done = installation.cos("reconcile", "--at", at.isoformat(), "--json")
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


def test_a_reboot_in_the_middle_of_a_scheduled_run_causes_one_catch_up(installation):
    home = installation.home
    installation.run(NOW, trigger="schedule", scheduled_for=NOW)
    installation.deliver(BILL)
    command = [Path(sys.executable).with_name("cos"), "reconcile", "--at", FINAL_SLOT.isoformat()]
    with subprocess.Popen(command, env=os.environ | {"COS_HOME": str(home.root)}) as run:
        wait_for(lambda: next(events_newest_first(home)).at == FINAL_SLOT, seconds=120)
        run.kill()
    assert installation.latest()["sequence"] == 1

    back = FINAL_SLOT + timedelta(minutes=3)
    assert reconcile(installation, back)["ran"] == "catch-up"
    assert [item["amount"] for item in installation.latest()["items"]] == ["84.20"]
    assert installation.latest()["coverage_confirmed"]
    assert installation.warning_codes() == ["run_unfinished"]
    assert receipts(home).last().run.scheduled_for == FINAL_SLOT

    assert reconcile(installation, back + timedelta(minutes=20))["ran"] is None
    installation.run(back + timedelta(minutes=21))
    assert installation.warning_codes() == []


def test_three_days_down_give_one_brief_that_accounts_for_the_gap(installation):
    installation.run(NOW, trigger="schedule", scheduled_for=NOW)
    installation.deliver(BILL)
    shutil.rmtree(installation.home.var, ignore_errors=True)

    back = NOW + timedelta(days=3, hours=2)
    done = reconcile(installation, back)
    assert (done["ran"], done["evaluations"]) == ("catch-up", ["daily"])
    assert installation.latest()["sequence"] == 2
    assert [item["amount"] for item in installation.latest()["items"]] == ["84.20"]
    assert (
        "9 scheduled briefs were missed: nothing was published from 17:30 on Wed 29 Jul to 19:30 on Sat 1 Aug"
    ) in installation.brief()

    again = reconcile(installation, back + timedelta(hours=1))
    assert (again["ran"], again["evaluations"], installation.latest()["sequence"]) == (None, [], 2)
