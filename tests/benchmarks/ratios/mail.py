"""A first `cos run` beside imap_tools, on one Dovecot that serves generated mail.

Each client reads the mailbox once with the server's raw log on, which counts its commands and bytes and
fills the server's caches. They are then timed in turns with the log off, `cos` on a new home each time.

MAILBOXES=FOLDER keeps the mail for the next time (0.5 GB), and ROUNDS=N changes the number of turns.
"""

import json
import os
import shutil
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from tests.support.dovecot import Dovecot
from tests.support.generated_mail import OPERATOR, messages
from tests.support.side_by_side import COS, Row, command, cost_of, median_cost

COUNT = 10_000
AT = datetime(2026, 7, 29, 7, 30, tzinfo=UTC)
PEER = """
import pathlib, ssl, sys
from imap_tools import MailBox

host, port, user, password_file, ca_file, expected = sys.argv[1:]
mailbox = MailBox(host, int(port), ssl_context=ssl.create_default_context(cafile=ca_file))
read = 0
with mailbox.login(user, pathlib.Path(password_file).read_text(), initial_folder=None):
    for folder in mailbox.folder.list():
        if "\\\\Noselect" not in folder.flags:
            mailbox.folder.set(folder.name, readonly=True)
            for message in mailbox.fetch(mark_seen=False, bulk=500):
                read += all((message.from_, message.subject, message.date, message.text or message.html))
assert read == int(expected)
"""


def rows(folder):
    with mailbox(COUNT, folder, raw_log=True) as server:
        peer_commands, peer_bytes = _traffic(server, _peer(server))
        commands, sent = _traffic(server, first_run(new_home(folder, *imap_source(server))))
    with mailbox(COUNT, folder) as server:
        turns = [_turn(server, folder) for _ in range(int(os.environ.get("ROUNDS", "31")))]
    peer, product = map(median_cost, zip(*turns, strict=True))
    ratios = sorted(ours.wall / theirs.wall for theirs, ours in turns)
    spread = f"turns from {ratios[0]:.2f} to {ratios[-1]:.2f}"
    yield Row(f"First run on {COUNT:,} messages, beside imap_tools ({spread})", peer.wall, product.wall, 1)
    yield Row("Bytes from the server", peer_bytes / 1e6, sent / 1e6, 0.2, "MB")
    yield Row(f"Commands after login (imap_tools sends {peer_commands})", None, commands, 199, "")


@contextmanager
def mailbox(count, folder, raw_log=False):
    """A server with `count` messages from the six days before `AT`."""
    kept = Path(os.environ.get("MAILBOXES", folder)).resolve() / f"mailbox-{count}"
    server = Dovecot(extra="default_vsz_limit = 2G")
    if not raw_log:
        (server.root / "rawlog").rmdir()
    if not kept.exists():
        for mail in messages(count, end=AT):
            server.deliver(mail.raw, mail.folder, mail.received)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.parent.chmod(0o755)  # under root, Dovecot reads mail as nobody
        shutil.move(server.root / "mail", kept)
    shutil.rmtree(server.root / "mail", ignore_errors=True)
    (server.root / "mail").symlink_to(kept)
    with server:
        yield server


def imap_source(server):
    place = ("--host", server.host, "--port", server.port, "--user", server.user)
    return "imap", "personal", *place, "--password-file", server.password_file, "--ca-file", server.ca_file


def new_home(folder, *source):
    home = Path(tempfile.mkdtemp(dir=folder)) / "home"
    command(COS, "init", "--timezone", "UTC", "--address", OPERATOR, COS_HOME=home)()
    command(COS, "source", "add", *source, COS_HOME=home)()
    return home


def first_run(home, count=COUNT):
    """Work that fails unless its brief is verified and accounts for every message."""

    def work():
        command(COS, "run", "--at", AT.isoformat(), COS_HOME=home)()
        latest = json.loads((home / "export/latest.json").read_text())
        assert latest["coverage_confirmed"] and not latest["emergency"], latest["warnings"]
        (manifest,) = (
            path.with_name("manifest.json") for path in home.glob("artefacts/**/email/**/sightings.jsonl")
        )
        assert json.loads(manifest.read_text())["summary"]["counts"]["stored"] == count

    return work


def _peer(server):
    login = (server.host, server.port, server.user, server.password_file, server.ca_file)
    return command(sys.executable, "-c", PEER, *login, COUNT)


def _turn(server, folder):
    return cost_of(_peer(server)), cost_of(first_run(new_home(folder, *imap_source(server))))


def _traffic(server, work):
    commands, sent = len(server.commands()), server.bytes_sent()
    work()
    time.sleep(1)  # Dovecot logs its count of bytes after the connection has ended
    return len(server.commands()) - commands, server.bytes_sent() - sent
