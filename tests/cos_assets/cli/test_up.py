"""`cos up`, with Dagster's real daemon and UI. They are slow to start, so one test starts them once."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from playwright.sync_api import expect, sync_playwright

from resources.publications import receipts
from resources.recent_runs import is_locked
from tests.support.messages import message
from tests.support.waiting import is_alive, wait_for

ZONE = ZoneInfo("Asia/Kathmandu")
PATIENCE = 150


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


def status(port):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"http://127.0.0.1:{port}/", timeout=10) as reply:
            return reply.status
    except urllib.error.HTTPError as refusal:
        with refusal:
            return refusal.code
    except OSError:
        return None


def descendants(root):
    """Each one's id, then its command."""
    listing = subprocess.run(["ps", "-Aww", "-o", "pid=,ppid=,args="], capture_output=True, text=True).stdout
    rows = [line.split(None, 2) for line in listing.splitlines()]
    found = {root: ""}
    while more := {int(pid): args for pid, up, args in rows if int(up) in found and int(pid) not in found}:
        found |= more
    del found[root]
    return found


def test_cos_up_follows_a_new_schedule_publishes_shows_the_graph_and_leaves_nothing_behind(installation):
    home, (ui_port, phone_port) = installation.home, free_ports()
    now = datetime.now(UTC)
    installation.configure(timezone="UTC", schedules__briefs=[f"{now + timedelta(hours=6):%H:%M}"])
    installation.configure(phone__port=phone_port)
    installation.run(now)
    installation.deliver(message("Payment failed", "Your payment of $84.20 failed.", date=now))
    installation.configure(sources__away={"kind": "mail-folder", "path": str(home.root / "unplugged")})

    command = [Path(sys.executable).with_name("cos"), "up", "--ui-port", str(ui_port)]
    with ExitStack() as stack:
        up = stack.enter_context(subprocess.Popen(command, env=os.environ | {"COS_HOME": str(home.root)}))
        stack.callback(up.terminate)
        wait_for(lambda: status(phone_port) == 401, PATIENCE, 0.2)

        # Every minute, so that one falls due however long the daemon takes to start.
        minutes = (datetime.now(ZONE) + timedelta(minutes=ahead) for ahead in range(1, 7))
        installation.configure(schedules__briefs=[f"{at:%H:%M}" for at in minutes], timezone=ZONE.key)

        second = installation.cos("up", "--ui-port", ui_port)
        assert (second.exit_code, "already running" in second.stderr) == (1, True)

        (endpoint,) = (pid for pid, args in descendants(up.pid).items() if args.endswith(" serve"))
        os.kill(endpoint, signal.SIGKILL)
        wait_for(lambda: not is_alive(endpoint) and status(phone_port) == 401, PATIENCE, 0.2)

        wait_for(lambda: receipts(home).last().sequence > 1, PATIENCE, 0.5)
        scheduled = list(receipts(home))[1].run
        assert (scheduled.trigger, scheduled.scheduled_for.second) == ("schedule", 0)
        assert [item["amount"] for item in installation.latest()["items"]] == ["84.20"]

        wait_for(lambda: status(ui_port) == 200, PATIENCE, 0.5)
        _look_at_the_ui(f"http://127.0.0.1:{ui_port}", scheduled.scheduled_for.astimezone(ZONE).date())

        started = descendants(up.pid)
        assert any("dagster._daemon" in args for args in started.values())
        up.kill()
        wait_for(lambda: not any(map(is_alive, started)), pause=0.5)
    assert not is_locked(home, "up")
    assert not is_locked(home, "run")
    assert not list(home.dagster.glob(".telemetry*/*")) + list(home.dagster.glob("logs/event.log*"))


def _look_at_the_ui(origin, day):
    with sync_playwright() as playwright:
        # The resolver rule covers chromium's own requests, which playwright's routes never see.
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        page, outside = browser.new_page(viewport={"width": 2600, "height": 900}), []
        page.set_default_timeout(PATIENCE * 1000)

        def block(route):
            outside.append(route.request.url)
            route.abort()

        def see(text):
            expect(page.get_by_text(text).first).to_be_visible(timeout=PATIENCE * 1000)

        page.route(lambda url: not url.startswith(f"{origin}/"), block)
        page.goto(f"{origin}/assets/briefs?view=lineage&lineageScope=upstream&lineageDepth=4")
        for name in ("source_envelopes", "rule_findings", "candidates", "verifications"):
            see(name)

        page.goto(f"{origin}/assets/email/source_envelopes?view=partitions")
        see(str(day))
        see(re.compile(r"Materialized \([1-9]"))

        page.get_by_role("tab", name="Checks").click()
        see("absence_proof")
        see("Failed")
        see(re.compile("away: .*unplugged"))
        assert outside == []
