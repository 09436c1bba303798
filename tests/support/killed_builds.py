"""Run as a program: copies a home again and again, and kills a model build in each copy one write later."""

import itertools
import os
import shutil
import signal
import sys
from datetime import datetime
from functools import partial
from pathlib import Path

from cos_assets import activity
from cos_assets.personal_model.building import build_model
from resources.apart import last_run
from resources.home import Home
from rules.activity.records import ACTIVITY
from tests.support.installation import in_this_process


def _die_at(limit):
    """Every file of a build appears by a rename, or else is a ledger that is appended to."""
    count = itertools.count()

    def audit(event, arguments):
        is_write = event == "os.rename" or (event == "open" and arguments[2] & os.O_APPEND)
        if is_write and next(count) == limit:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(audit)


def main(original, copies, at):
    activity.take_in = partial(activity.take_in, launch=in_this_process)  # so that its stages die too
    os.fsync = lambda descriptor: None
    build_model(Home(shutil.copytree(original, copies / "whole")), at)
    limit = 0
    while True:
        root = shutil.copytree(original, copies / f"killed-{limit:03}")
        if os.fork() == 0:
            _die_at(limit)
            build_model(Home(root), at)
            os._exit(0)
        if not os.WIFSIGNALED(os.wait()[1]):
            return
        # The four stages that take in frames write alike, so every third of their writes is enough.
        limit += 3 if (run := last_run(Home(root), ACTIVITY)) and run.problems else 1
        build_model(Home(root), at)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), datetime.fromisoformat(sys.argv[3]))
