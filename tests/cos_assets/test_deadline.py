import os
import signal
import socket
import subprocess
import sys
from datetime import timedelta

import dagster as dg

from cos_assets.launch import dagster_instance
from cos_assets.reconciler import reconcile
from resources.run_ledger import events_newest_first
from tests.support.installation import NOW

HUNG_RUN = """
import os, signal, sys
from datetime import datetime
from cos_assets import stages
from resources.home import Home

stages.kill_after = lambda settings: 0.2
with stages.begin(Home.locate(), datetime.fromisoformat(sys.argv[1])):
    os.kill(os.getpid(), signal.SIGSTOP)
"""


def test_a_run_past_its_limit_is_ended_and_marked_failed_and_still_publishes(installation, tmp_path):
    (tmp_path / "password").write_text("secret")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        source = {"kind": "imap", "host": "127.0.0.1", "port": silent.getsockname()[1], "user": "me"}
        installation.configure(
            sources__slow=source | {"password_file": str(tmp_path / "password")}, limits__run_seconds=1
        )
        latest = installation.run_graph(NOW)
    assert "run_timed_out" in installation.warning_codes()
    assert not latest["coverage_confirmed"]
    failed = [event.component for event in events_newest_first(installation.home) if event.result == "failed"]
    assert "run" in failed
    with dagster_instance(installation.home) as instance:
        assert [run.status for run in instance.get_runs()] == [dg.DagsterRunStatus.FAILURE]
    assert reconcile(installation.home, NOW).next_due == NOW + timedelta(minutes=5)


def test_a_run_that_hangs_is_killed_and_frees_the_lock_and_the_next_brief_says_so(installation):
    hung = subprocess.run(
        [sys.executable, "-c", HUNG_RUN, NOW.isoformat()],
        env=os.environ | {"COS_HOME": str(installation.home.root)},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert hung.returncode == -signal.SIGKILL
    assert "limits.run_seconds" in hung.stderr
    installation.run(NOW + timedelta(hours=1))
    assert "The run of 17:30 on Wed 29 Jul never finished. The run passed its limit" in installation.brief()
