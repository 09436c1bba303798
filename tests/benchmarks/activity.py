"""A month of frames, from source to sessions: python -m tests.benchmarks.activity [FRAMES] [--all-new]"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from resources.home import Home
from resources.new_home import create_home
from tests.support.generated_frames import START, generated_frames, write_frames


@contextmanager
def measured(what):
    """CPU time counts the stages' own processes."""
    cpu, wall = sum(os.times()[:4]), time.monotonic()
    yield
    print(f"{what}: {sum(os.times()[:4]) - cpu:.1f} CPU-seconds, {time.monotonic() - wall:.1f} s")


def main(count, all_new):
    frames = generated_frames(count)
    if all_new:
        frames = (
            each | {"text": f"{each.get('text', '')}\nLine {n} of the page"} for n, each in enumerate(frames)
        )
    with tempfile.TemporaryDirectory() as scratch:
        home, folder = Home(Path(scratch, "home")), write_frames(Path(scratch, "frames"), frames)
        source = {"kind": "activity", "path": str(folder)}
        create_home(home, {"timezone": "UTC", "work.domains": ["employer.example"], "sources.laptop": source})
        at = START + timedelta(days=31)

        def step(what):
            command = [
                Path(sys.executable).with_name("cos"),
                "activity",
                "sessions",
                "--json",
                "--at",
                at.isoformat(),
            ]
            with measured(what):
                done = subprocess.run(
                    command, env=os.environ | {"COS_HOME": str(home.root)}, capture_output=True
                )
            assert not done.stderr, done.stderr
            print(f"  {len(json.loads(done.stdout)):,} sessions")

        step(f"{count:,} frames")
        step("nothing new")
        write_frames(folder, generated_frames(300, days=1, start=START + timedelta(days=30)))
        step("300 more")
        write_frames(folder, generated_frames(300, days=1, seed=1, start=START + timedelta(days=3)))
        step("300 that are four weeks late")
        size = sum(path.stat().st_size for path in home.root.rglob("*") if path.is_file())
        print(f"data home: {size / 1e6:.0f} MB")


if __name__ == "__main__":
    main(int(next((each for each in sys.argv[1:] if each.isdigit()), 200_000)), "--all-new" in sys.argv)
