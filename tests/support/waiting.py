"""Waiting for other processes, however slow the machine is."""

import subprocess
import time


def wait_for(condition, seconds=60, pause=0.02):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"it did not happen within {seconds} seconds"
        time.sleep(pause)
    return value


def is_alive(pid):
    """A zombie is not: in a container, nothing may ever reap it."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")
