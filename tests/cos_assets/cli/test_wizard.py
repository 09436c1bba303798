"""No test here lets the wizard reach a probe with any host but the test's own Dovecot."""

import os
import re
import signal
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from resources.config import load_config
from resources.home import Home
from tests.support.dovecot import Dovecot
from tests.support.messages import message
from tests.support.terminal import Terminal
from tests.support.waiting import wait_for

# Python misses a signal that comes just before its read begins, until that read returns: hence the Enter.
CTRL_C, CTRL_D = "\x03\n", "\x04"
ANSWERED = ("--timezone", "UTC", "--work-domain", "employer.example", "--date-order", "dmy")


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "data")


@pytest.fixture
def init(tmp_path, home):
    (tmp_path / "tmp").mkdir()
    places = {"HOME": tmp_path, "XDG_CONFIG_HOME": tmp_path / ".config", "TMPDIR": tmp_path / "tmp"}
    return lambda *flags: Terminal("init", *flags, COS_HOME=home.root, TZ="America/Chicago", **places)


@pytest.fixture(scope="module")
def server():
    with Dovecot() as running:
        yield running


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def scan_of(home):
    """The id and arguments of the backfill that writes to this home's log."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "fd/1").readlink() == home.log("backfill"):
                return int(process.name), (process / "cmdline").read_text().split("\0")[:-1]
    return None


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="It finds the scan through /proc.")
def test_it_gets_past_each_mistake_to_a_first_brief_and_a_scan(init, home, server, tmp_path):
    text = "Your payment of $84.20 failed."
    server.deliver(message("Payment unsuccessful", text, to=server.user, date=datetime.now(UTC)))
    earlier = tmp_path / ".config/cos/personal.key"
    earlier.parent.mkdir(parents=True)
    earlier.write_text("another home's")
    with init() as terminal:
        terminal.answer("[America/Chicago]")
        terminal.answer("email address", "operator")
        terminal.expect("not an address")
        terminal.answer("email address", f"The Operator <{server.user}>, Me@Example.org")
        terminal.answer("Work domains", "@employer.example")
        terminal.answer("[mdy]")
        terminal.answer("Mail server", str(tmp_path / "no such folder"))
        terminal.expect("there is nothing at")
        terminal.answer("Mail server", f"{server.host}:{server.port}")
        terminal.answer(f"Login name [{server.user}]")
        terminal.answer("App password", "a-wrong-password")
        terminal.expect("not from a trusted issuer")
        terminal.answer("certificate file", f"'{server.ca_file}' ")
        terminal.expect("was rejected")
        terminal.answer("Type the login again?")
        terminal.answer("Login name")
        terminal.answer("App password", server.password)
        terminal.expect("84.20")
        terminal.answer("Scan the last two years")
        assert terminal.finish() == 0
    pid, arguments = wait_for(lambda: scan_of(home))
    try:
        assert os.getsid(pid) == pid
        wait_for(lambda: os.getpriority(os.PRIO_PROCESS, pid) == 19)
    finally:
        os.kill(pid, signal.SIGKILL)
    assert arguments[-3:-1] == ["backfill", "--since"]
    assert (datetime.now(UTC).date() - date.fromisoformat(arguments[-1])).days in (730, 731)

    assert re.search(r"cos service install.*\n.*cos phone setup", terminal.screen)
    assert server.password not in terminal.screen
    config = load_config(home)
    settings, key = config.settings, Path(config.settings.sources["personal"].password_file)
    assert (config.warnings, settings.timezone, settings.date_order) == ((), "America/Chicago", "mdy")
    assert (settings.addresses, settings.work.domains) == (
        (server.user, "me@example.org"),
        ("employer.example",),
    )
    assert (key.parent, key.stat().st_mode & 0o777) == (earlier.parent, 0o600)
    assert [path for path in files_in(tmp_path) if server.password.encode() in path.read_bytes()] == [key]
    assert earlier.read_text() == "another home's"


@pytest.mark.parametrize("key", [CTRL_C, CTRL_D])
def test_stopping_after_a_failed_attempt_leaves_nothing(init, server, tmp_path, key):
    with init(*ANSWERED) as terminal:
        terminal.answer("email address", server.user)
        terminal.answer("Mail server", f"{server.host}:{server.starttls_port}")
        terminal.answer("Login name")
        terminal.answer("App password", server.password)
        terminal.answer("certificate file")
        terminal.press(key, at=f"[{server.host}:{server.starttls_port}]")
        assert terminal.finish() == 1
    assert "nothing was saved" in terminal.screen
    assert "Traceback" not in terminal.screen
    assert [path.name for path in tmp_path.rglob("*")] == ["tmp"]


def test_outlook_gets_the_way_round_and_the_mailbox_can_wait(init, home):
    with init() as terminal:
        terminal.answer("Time zone", "Mars/Olympus")
        terminal.answer("Time zone", "sydney")
        terminal.answer("email address", "ann@hotmail.com")
        terminal.answer("Work domains")
        terminal.answer("[dmy]")
        terminal.expect("refuses app passwords")
        terminal.answer("Mail server", "skip")
        assert terminal.finish() == 0
    assert load_config(home).settings.timezone == "Australia/Sydney"
    assert not home.ledgers.exists()

    with init() as terminal:
        terminal.answer("Mail server", "gmail")
        terminal.expect("myaccount.google.com/apppasswords")
        terminal.press(CTRL_C, at="Login name")
        assert terminal.finish() == 1
    assert "Time zone" not in terminal.screen
    assert not load_config(home).settings.sources


def test_with_its_flags_it_asks_nothing(init, home):
    with init("--timezone", "UTC", "--address", "me@example.org") as terminal:
        assert terminal.finish() == 0
    assert home.exists()
