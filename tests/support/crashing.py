"""Run as a program: copies a home again and again, and kills a run in each copy one write later."""

import itertools
import os
import shutil
import signal
import sys
from datetime import datetime
from pathlib import Path

from cos_assets import stages
from resources.home import Home
from tests.support.installation import in_this_process

_WRITING = os.O_WRONLY | os.O_RDWR


def _die_at(limit):
    count = itertools.count()

    def step():
        if next(count) == limit:
            os.kill(os.getpid(), signal.SIGKILL)

    def audit(event, arguments):
        if event in ("os.rename", "sqlite3.connect") or (event == "open" and arguments[2] & _WRITING):
            step()

    sys.addaudithook(audit)
    os.fsync = lambda descriptor: step()


def _run(root, at):
    with stages.begin(Home(root), at) as task:
        stages.run_directly(task, in_this_process)


def main(original, copies, at):
    _run(shutil.copytree(original, copies / "warm-up"), at)
    shutil.rmtree(copies / "warm-up")
    for limit in itertools.count():
        root = shutil.copytree(original, copies / f"{limit:04}")
        if os.fork() == 0:
            _die_at(limit)
            _run(root, at)
            os._exit(0)
        if not os.WIFSIGNALED(os.wait()[1]):
            return


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), datetime.fromisoformat(sys.argv[3]))
