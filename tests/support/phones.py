"""Two stand-in phones that run the real clients against a served home. Both are in Sydney."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pytest

from export.phone.clients import ANDROID, IOS, filled_in
from export.phone.pairing import pairing_of
from resources.config import load_config
from tests.support.served_home import ZONE


@dataclass(frozen=True)
class Shown:
    id: str
    title: str
    body: str
    sound: bool

    @property
    def is_alarm(self):
        return self.title == "Personal brief unavailable"


def _client(client, home):
    return filled_in(client, pairing_of(home, load_config(home).settings.phone))


def _need(*programs):
    if missing := [name for name in programs if not shutil.which(name)]:
        pytest.skip(f"{', '.join(missing)} not installed")


class Iphone:
    """Keeps the script's files, and delivers its pending notifications as iOS would."""

    name = "scriptable"

    def __init__(self, folder, home):
        _need("node")
        self.script = _client(IOS, home)
        self.files, self.pending, self.tray = {}, {}, {}

    def spoil_memory(self):
        self.files = dict.fromkeys(self.files, "{torn")

    def sleep_until(self, at):
        """What is delivered, and when, while the script doesn't run."""
        due = sorted((entry for entry in self.pending.values() if entry[0] <= at), key=lambda entry: entry[0])
        for _, shown in due:
            del self.pending[shown.id]
            self.tray[shown.id] = shown
        return due

    def check(self, at, mode="shortcut"):
        """What is newly shown since the last check."""
        delivered = [shown for _, shown in self.sleep_until(at)]
        given = {"script": self.script, "now": at.timestamp() * 1000, "mode": mode, "files": self.files}
        done = subprocess.run(
            ["node", Path(__file__).with_name("scriptable_runtime.js")],
            input=json.dumps(given),
            env=os.environ | {"TZ": ZONE},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        self.did = json.loads(done.stdout)
        assert self.did["completed"]
        self.files = self.did["files"]
        for call, given in self.did["calls"]:
            if call != "schedule":
                for identifier in given:
                    (self.pending if call == "removePending" else self.tray).pop(identifier, None)
                continue
            shown = Shown(given["identifier"], given["title"], given["body"], bool(given["sound"]))
            if given["at"]:
                self.pending[shown.id] = datetime.fromtimestamp(given["at"] / 1000, UTC), shown
            else:
                self.tray[shown.id] = shown
                delivered.append(shown)
        assert len(self.pending) <= 64, "iOS keeps no more"
        return delivered


_RECORDER = """#!/bin/sh
[ -e "$HOME/termux-is-broken" ] && exit 1
printf '%s\\0' "${0##*/}" "$@" "END" >>"$HOME/calls"
"""
_CLOCK = """#!/bin/sh
[ "$1" = -d ] && exec {date} "$@"
exec {date} -d "@$NOW" "$@"
"""
_COMMANDS = ("notification", "notification-channel", "notification-remove", "job-scheduler", "open-url")


class Android:
    """Termux's commands only record their arguments, and `date` tells the test's time."""

    name = "termux"

    def __init__(self, folder, home):
        _need("bash", "jq", "curl", "sha256sum")
        self.folder = folder / "the phone's home"
        (self.folder / "bin").mkdir(parents=True)
        stubs = {f"termux-{name}": _RECORDER for name in _COMMANDS}
        for name, text in (stubs | {"date": _CLOCK.format(date=shutil.which("date"))}).items():
            (self.folder / "bin" / name).write_text(text)
            (self.folder / "bin" / name).chmod(0o700)
        self.script = self.folder / ANDROID.file_name
        self.script.write_text(_client(ANDROID, home))
        self.tray, self.channels = {}, set()

    def spoil_memory(self):
        next(self.folder.rglob("state.json")).write_text("{torn")

    def run(self, command, at):
        log = self.folder / "calls"
        log.write_text("")
        path = f"{self.folder / 'bin'}:{os.environ['PATH']}"
        env = {"HOME": str(self.folder), "PATH": path, "TZ": ZONE, "NOW": str(int(at.timestamp()))}
        done = subprocess.run(command, env=env, cwd=self.folder, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        self.calls = [call.split("\0") for call in log.read_text().split("\0END\0")[:-1]]

    def check(self, at, mode="check"):
        self.run(["bash", self.script, mode], at)
        delivered = []
        for command, *arguments in self.calls:
            if command == "termux-notification-channel":
                self.channels.add(arguments[0])
            elif command == "termux-notification-remove":
                del self.tray[arguments[0]]
            elif command == "termux-notification":
                delivered.append(self._shown(dict(zip(arguments[::2], arguments[1::2], strict=False))))
        return delivered

    def _shown(self, options):
        # Android drops a notification for an unknown channel, and sounds any but a low one.
        assert "--channel" not in options or options["--channel"] in self.channels
        sound = "--channel" in options or options.get("--priority") != "low"
        self.action = options["--action"]
        self.tray[options["--id"]] = Shown(options["--id"], options["--title"], options["--content"], sound)
        return self.tray[options["--id"]]
