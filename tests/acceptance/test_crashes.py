"""A killed run leaves nothing to clear up."""

import hashlib
import os
import subprocess
import sys
import threading
from datetime import timedelta
from pathlib import Path

from resources.audit import audit
from resources.home import Home
from resources.publications import receipts
from tests.support.installation import NOW
from tests.support.samples import failed_payment, newsletter

CHECKOUT = Path(__file__).parents[2]


def test_a_run_killed_at_any_write_loses_nothing_and_never_tears_latest(installation, tmp_path, monkeypatch):
    installation.deliver(failed_payment(1))
    first_id = installation.run()["items"][0]["id"]
    installation.deliver(failed_payment(2))
    installation.deliver(newsletter())
    copies, killed_at = tmp_path / "copies", NOW + timedelta(minutes=1)
    driver = [
        sys.executable,
        "-m",
        "tests.support.crashing",
        installation.home.root,
        copies,
        killed_at.isoformat(),
    ]
    subprocess.run(driver, cwd=CHECKOUT, check=True)

    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # it only slows the recoveries down
    roots = sorted(copies.iterdir())
    assert len(roots) > 80
    for root in roots:
        installation.home = Home(root)
        left = installation.latest()
        assert hashlib.sha256(installation.brief().encode()).hexdigest() == left["brief"]["sha256"], root
        latest = installation.run(NOW + timedelta(minutes=2))
        assert sorted(item["amount"] for item in latest["items"]) == ["81.20", "82.20"], root
        assert first_id in [item["id"] for item in latest["items"]], root
        assert left["counts"]["note"] + latest["counts"]["note"] >= 1, root
        assert latest["coverage_confirmed"] and latest["sequence"] > left["sequence"], root
        assert audit(installation.home) == [], root


def test_two_runs_at_once_take_turns(installation):
    installation.deliver(failed_payment())
    runs = [
        threading.Thread(target=installation.installed_cos, args=["run", "--at", NOW.isoformat()])
        for _ in "ab"
    ]
    for run in runs:
        run.start()
    for run in runs:
        run.join()
    assert [(each.sequence, each.warnings) for each in receipts(installation.home)] == [(1, ()), (2, ())]
    assert installation.latest()["counts"]["act"] == 1
