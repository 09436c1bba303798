import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from resources.workers import head_start, map_lines
from tests.support.waiting import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="there are workers only on Linux")

LINES = [b"%d" % number for number in range(1500)]


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})


def test_long_work_is_shared_and_comes_back_in_order():
    lines, pids = zip(*map_lines(lambda line: (line, os.getpid()), LINES), strict=True)
    assert list(lines) == LINES
    workers = set(pids) - {os.getpid()}
    assert len(workers) == 2
    assert not any(Path(f"/proc/{pid}").exists() for pid in workers)


def test_short_work_starts_no_process():
    assert set(map_lines(lambda _: os.getpid(), LINES[:274])) == {os.getpid()}


def test_only_a_few_batches_are_read_ahead():
    unread = iter(LINES * 100)
    results = map_lines(int, unread)
    assert [next(results) for _ in range(200)] == list(range(200))
    assert len(list(unread)) > len(LINES) * 99


def test_a_slow_batch_holds_up_no_other_worker_and_keeps_its_place(tmp_path):
    def work(line):
        if line == b"25":
            wait_for((tmp_path / "fourth batch begun").exists)
        if line == b"775":
            (tmp_path / "fourth batch begun").touch()
        return line, os.getpid()

    lines, pids = zip(*map_lines(work, LINES), strict=True)
    assert list(lines) == LINES
    assert len({pids[25], pids[775], os.getpid()}) == 3


def test_a_killed_worker_loses_nothing():
    parent = os.getpid()

    def work(line):
        if line in (b"400", b"700") and os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)
        return line

    assert list(map_lines(work, LINES)) == LINES


def test_a_refused_fork_loses_nothing(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert list(map_lines(bytes, LINES)) == LINES


def test_an_error_in_a_worker_is_raised_in_the_parent():
    with pytest.raises(ZeroDivisionError):
        list(map_lines(lambda line: 1 / (int(line) - 400), LINES))


def test_a_worker_holds_none_of_its_parents_files(tmp_path):
    with (tmp_path / "lock").open("w") as held:
        path = Path(f"/proc/self/fd/{held.fileno()}")
        holders = {pid for pid, holds in map_lines(lambda _: (os.getpid(), path.exists()), LINES) if holds}
    assert holders == {os.getpid()}


def test_a_stuck_worker_ends_with_its_parent():
    program = """
import os, time
from resources.workers import map_lines
os.sched_getaffinity = lambda _: {0, 1}
def work(line):
    if line == b"stuck":
        print("stuck", flush=True)
        time.sleep(600)
list(map_lines(work, [b""] * 200 + [b"stuck"] + [b""] * 200))
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"stuck\n"
        parent.kill()
        parent.communicate(timeout=60)  # which waits until the worker's copy of the pipe has closed too


def test_a_head_start_is_made_in_another_process(tmp_path):
    is_finished = head_start(lambda: (tmp_path / str(os.getpid())).touch())
    assert is_finished()
    (pid,) = (int(path.name) for path in tmp_path.iterdir())
    assert pid != os.getpid() and not Path(f"/proc/{pid}").exists()


def test_a_head_start_that_fails_or_has_no_spare_core_says_so(monkeypatch):
    assert not head_start(lambda: 1 / 0)()
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0})
    assert not head_start(lambda: None)()
