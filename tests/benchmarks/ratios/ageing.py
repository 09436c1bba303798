"""A home of three years beside one of a week. tests/support/aged_home.py says what they hold.

The old one has 1,096 runs and 100,832 messages. Making it takes some ten minutes of processor time, so
HOMES=FOLDER keeps both for the next time. Each measurement is made on a copy, with its indexes in place.
A timed run takes 20 messages, of which about 7 become evidence. ROUNDS=N changes the number of turns.
"""

import itertools
import os
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

from sensors.pruning import KEPT_RUNS
from tests.support.aged_home import LAST_DAY, aged, deliver, opened
from tests.support.side_by_side import COS, Row, command, in_turns, time_rows

WEEK, YEARS = 7, 1096
ROUNDS = int(os.environ.get("ROUNDS", "3"))


def rows(folder):
    young, old = homes = [Subject(folder, days) for days in (WEEK, YEARS)]
    costs = in_turns(young.run, old.run, rounds=ROUNDS)
    yield from time_rows("A run with 20 new messages, after 1,096 runs and after 7", *costs, 1.3)
    costs = in_turns(young.evaluate, old.evaluate, rounds=ROUNDS)
    yield from time_rows("The daily evaluation, after three years and after a week", *costs, 2)

    for each in homes:
        each.cos("search", "invoice")  # the first search makes its index
    commands = {"why": old.why, "done": old.done, "search": old.search, "inbox": old.inbox}
    peer, *costs = in_turns(
        command(sys.executable, "-c", "import dagster"), *commands.values(), rounds=ROUNDS
    )
    for name, cost in zip(commands, costs, strict=True):
        yield Row(f"`cos {name}` after three years, beside `import dagster`, CPU", peer.cpu, cost.cpu, 0.25)

    ours, _ = old.sizes()
    old.run(messages=0)
    now_ours, now_dagster = old.sizes()
    latest = old.installation.latest()
    listed = len(latest["items"]) + len(latest["upcoming"])
    yield Row(f"Our files for a quiet run, with {listed} open items", None, (now_ours - ours) / 1e3, 50, "KB")
    full = old.dagster_at_first + KEPT_RUNS * (now_dagster - old.dagster_at_first) / (old.launches - 1)
    yield Row(
        f"Dagster's history, projected from {old.launches} runs to {KEPT_RUNS}", None, full / 1e6, 300, "MB"
    )


class Subject:
    def __init__(self, folder, days):
        kept = Path(os.environ.get("HOMES", folder / "kept")).resolve() / str(days)
        aged(kept, days)
        root = folder / str(days)
        subprocess.run(["cp", "-a", kept, root], check=True)
        self.installation, self.day, self.launches = opened(root), 0, 0
        self.installation.configure(sources__local__path=str(self.installation.mailbox))
        self._closings = itertools.cycle(("done", "undo"))

    def cos(self, *words):
        return command(COS, *words, COS_HOME=self.installation.home.root)()

    def run(self, messages=20):
        self.day += 1
        deliver(self.installation, self.day, messages)
        self.cos("run", "--at", self._at())
        latest = self.installation.latest()
        assert latest["coverage_confirmed"] and not latest["emergency"], latest["warnings"]
        self.item = latest["items"][0]["id"]
        self.launches += 1
        if self.launches == 1:
            self.dagster_at_first = _size(self.installation.home.dagster)

    def evaluate(self):
        try:
            self.cos("evaluate", "daily", "--at", self._at())
        except subprocess.CalledProcessError as error:  # one run a day misses two slots, which is a fault
            assert error.returncode == 1 and b"was not published" in error.stdout, error.stdout + error.stderr

    def why(self):
        self.cos("why", self.item)

    def done(self):
        """Every other turn is the undo, so that each one writes a correction."""
        self.cos(next(self._closings), self.item)

    def search(self):
        self.cos("search", "INV-49500")

    def inbox(self):
        self.cos("inbox")

    def sizes(self):
        """The bytes of our own lasting files, and of Dagster's."""
        home = self.installation.home
        return _size(home.root) - _size(home.var), _size(home.dagster)

    def _at(self):
        return (LAST_DAY + timedelta(days=self.day)).isoformat()


def _size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
