"""Runs Dagster's daemon or UI as `python -m` would, but has it look at the code server less often.

Each opens a new connection every second to ask whether the code has changed, which is a third of all that
`cos up` does at rest, and no setting slows it. When the definitions change, `cos up` restarts both.
"""

import runpy
import sys

from dagster._grpc import server_watcher

_WATCH_SECONDS = 15

if __name__ == "__main__":
    server_watcher.WATCH_INTERVAL = _WATCH_SECONDS
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
