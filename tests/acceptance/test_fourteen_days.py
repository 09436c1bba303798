"""Two weeks on Dovecot in which nobody opens a terminal, and nearly everything goes wrong."""

import json
import shutil
import subprocess
from collections import Counter
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta

import pytest

from cos_assets import launch, stages
from resources.publications import receipts
from tests.support.dovecot import Dovecot
from tests.support.installation import NOW, Installation, in_this_process
from tests.support.sabotage import failing
from tests.support.samples import failed_payment, newsletter

HOURS = 14 * 24
MACHINE_OFF = range(2 * 24 + 1, 4 * 24 + 1)
PASSWORD_STALE = range(5 * 24, 5 * 24 + 13)
RENUMBERED = 6 * 24 + 12
VERIFIER_DEAD = range(7 * 24 + 11, 7 * 24 + 14)
CORRUPTED = 8 * 24 + 6
DISK_FULL = range(9 * 24 + 11, 9 * 24 + 14)
CLOCK_BEHIND = range(10 * 24 + 13, 10 * 24 + 14)
DAGSTER_DELETED = 12 * 24
# The hours whose briefs go through Dagster and real child processes. The others run the same stages here.
ON_THE_GRAPH = {0, DAGSTER_DELETED - 12, DAGSTER_DELETED}
REPORTED_AS = {
    "missed_runs": range(MACHINE_OFF.stop, MACHINE_OFF.stop + 1),
    "auth_rejected": PASSWORD_STALE,
    "uidvalidity_changed": range(RENUMBERED, RENUMBERED + 13),
    "verifier_failed": VERIFIER_DEAD,
    "artefact_existence": range(CORRUPTED, CORRUPTED + 24),
    "disk_full": DISK_FULL,
    "clock_went_back": CLOCK_BEHIND,
}


class Fortnight:
    def __init__(self, installation, server, own_disk):
        self.installation, self.server, self._own_disk = installation, server, own_disk
        self.hour, self.planted, self.briefs = 0, {}, []
        self._on_the_graph = launch.launch_brief

    def launch(self, home, at, trigger="manual", scheduled_for=None):
        if self.hour in ON_THE_GRAPH:
            return self._on_the_graph(home, at, trigger, scheduled_for)
        launcher = failing("verifier", in_this_process) if self.hour in VERIFIER_DEAD else in_this_process
        with stages.begin(home, at, trigger, scheduled_for) as task:
            return stages.run_directly(task, launcher)

    def live(self):
        for self.hour in range(HOURS + 1):
            at = NOW + timedelta(hours=self.hour)
            if self.hour % 12 == 0:
                folder = "INBOX" if self.hour % 24 else "Bills"
                self.server.deliver(failed_payment(self.hour, at), folder, at - timedelta(minutes=5))
                self.server.deliver(newsletter(self.hour, at), received=at - timedelta(minutes=5))
                self.planted[f"{80 + self.hour}.20"] = self.hour
            if self.hour not in MACHINE_OFF:
                with self._faults():
                    self._tick(at)

    def _tick(self, at):
        before = receipts(self.installation.home).last()
        if self.hour in CLOCK_BEHIND:
            # The reconciler finds nothing due in the past, but the daemon's schedule fires by the clock.
            self.launch(self.installation.home, at - timedelta(hours=20))
        else:
            assert self.installation.cos("reconcile", "--at", at.isoformat()).exit_code in (0, 1)
        if receipts(self.installation.home).last() != before:
            self.briefs.append((self.hour, self.installation.latest()))

    @contextmanager
    def _faults(self):
        home, hour = self.installation.home, self.hour
        if hour == PASSWORD_STALE.start:
            self.server.stop()
            (self.server.root / "passwd").write_text(f"{self.server.user}:{{PLAIN}}rotated\n")
            self.server.start()
        elif hour == PASSWORD_STALE.stop:
            self.server.password_file.write_text("rotated")
        elif hour == RENUMBERED:
            self.server.change_uidvalidity()
        elif hour == CORRUPTED:
            min(home.artefacts.rglob("envelopes.jsonl")).write_text("corrupt")
        elif hour == DAGSTER_DELETED:
            shutil.rmtree(home.dagster)
        with self._full_disk() if hour in DISK_FULL else nullcontext():
            yield

    @contextmanager
    def _full_disk(self):
        if not self._own_disk:  # the nearest that an ordinary user can come
            self.installation.configure(disk__low_mb=10**9)
            yield
            self.installation.configure(disk__low_mb=3)
            return
        filler = self.installation.home.root / "filler"
        with suppress(OSError), filler.open("ab", buffering=0) as file:
            while file.write(bytes(65536)):
                pass
        yield
        filler.unlink()


@pytest.fixture(scope="module")
def fortnight(tmp_path_factory):
    root = tmp_path_factory.mktemp("fortnight")
    (root / "home").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=96m", "tmpfs", root / "home"]
    own_disk = subprocess.run(mount, capture_output=True).returncode == 0
    try:
        with Dovecot() as server, pytest.MonkeyPatch.context() as patch:
            story = Fortnight(Installation(root), server, own_disk)
            story.installation.use_imap(server)
            story.installation.configure(disk__low_mb=3)
            patch.setattr(launch, "launch_brief", story.launch)
            story.live()
        yield story
    finally:
        if own_disk:
            subprocess.run(["umount", "--lazy", root / "home"], check=True)


def codes(publication):
    return {warning["code"].replace("disk_low", "disk_full") for warning in publication["warnings"]}


def test_every_urgent_message_reaches_a_brief_as_one_item_and_stays(fortnight):
    ids = {}
    for _, publication in fortnight.briefs:
        amounts = Counter(item["amount"] for item in publication["items"])
        assert set(amounts.values()) <= {1} and amounts.keys() >= ids.keys()
        for item in publication["items"]:
            assert (ids.setdefault(item["amount"], item["id"]), item["visibility"]) == (item["id"], "act")
    assert ids.keys() == fortnight.planted.keys()
    assert sum(publication["counts"]["note"] for _, publication in fortnight.briefs) == len(fortnight.planted)


@pytest.mark.parametrize("code", REPORTED_AS)
def test_each_fault_is_reported_when_it_happens_and_at_no_other_time(fortnight, code):
    told = {hour for hour, publication in fortnight.briefs if code in codes(publication)}
    assert told and told <= set(REPORTED_AS[code])


def test_two_days_down_cost_one_catch_up_run(fortnight):
    assert [hour for hour, _ in fortnight.briefs if MACHINE_OFF.start <= hour < MACHINE_OFF.stop + 3] == [
        MACHINE_OFF.stop
    ]


def test_coverage_is_never_claimed_while_the_password_is_rejected(fortnight):
    claims = {
        publication["coverage_confirmed"] for hour, publication in fortnight.briefs if hour in PASSWORD_STALE
    }
    assert claims == {False}


def test_it_ends_healthy_with_nothing_cleared_by_hand(fortnight):
    first_days = [publication for hour, publication in fortnight.briefs if hour < MACHINE_OFF.start]
    last_days = [publication for hour, publication in fortnight.briefs if hour >= DAGSTER_DELETED]
    assert len(last_days) == 7
    assert [(each["warnings"], each["coverage_confirmed"]) for each in first_days + last_days] == [
        ([], True)
    ] * 14
    problems = json.loads(fortnight.installation.cos("verify", "--json").stdout)["problems"]
    assert [problem["path"].rpartition("/")[2] for problem in problems] == ["envelopes.jsonl"]
