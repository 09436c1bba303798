import os
import signal
import subprocess
import sys

import pytest

from cos_assets.supervisor import Part, Supervisor
from tests.support.waiting import is_alive, wait_for

# It ignores SIGTERM and starts a child that does too, then says who they are.
STUBBORN = "trap '' TERM; sleep 600 & echo $$ $!; wait"


@pytest.fixture
def supervise():
    made = []

    def make(script):
        lines = []
        made.append(Supervisor([Part("part", ["/bin/sh", "-c", script], lines.append)], os.environ))
        return made[-1], lines

    yield make
    for supervisor in made:
        supervisor.stop()


def test_a_part_that_keeps_dying_is_restarted_after_longer_and_longer_pauses(supervise):
    supervisor, starts = supervise("echo started; exit 3")
    now, pauses = 0, []
    for _ in range(11):
        (death,) = wait_for(lambda now=now: supervisor.tend(now))
        assert death.status == 3
        assert not supervisor.tend(now + death.pause - 0.5)
        pauses.append(death.pause)
        now += death.pause
    assert pauses == [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]
    wait_for(lambda: len(starts) == 11)


def test_a_part_that_ran_steadily_is_restarted_promptly_and_leaves_no_child(supervise):
    supervisor, lines = supervise("sleep 600 & echo $$ $!; wait")
    for start, now in enumerate((1000, 2000)):
        supervisor.tend(now)
        part, child = map(int, wait_for(lambda start=start: lines[start:])[0].split())
        os.kill(part, signal.SIGKILL)
        (death,) = wait_for(lambda now=now: supervisor.tend(now + 500))
        assert death.pause == 1
        wait_for(lambda child=child: not is_alive(child))


def test_a_program_that_is_missing_is_a_death_and_not_a_crash(tmp_path):
    (death,) = Supervisor([Part("part", [str(tmp_path / "missing")])], os.environ).tend(0)
    assert death.status == 127


def test_nothing_outlives_a_supervisor_that_is_killed():
    program = (
        "import os, time; from cos_assets.supervisor import *;"
        f"part = Part('part', ['/bin/sh', '-c', {STUBBORN!r}], lambda line: print(line, flush=True));"
        "supervisor = Supervisor([part], os.environ); supervisor.tend(0); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as supervisor:
        pids = [int(pid) for pid in supervisor.stdout.readline().split()]
        pids.append(os.getpgid(pids[0]))
        assert all(map(is_alive, pids))
        supervisor.kill()
    wait_for(lambda: not any(map(is_alive, pids)))
