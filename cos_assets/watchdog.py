"""The last resort for a run that hangs: a process that waits beside it, and kills it when time is up.

A timer inside the run would hang with it. This module imports nothing of ours until it has to act, so
that the wait costs a bare interpreter.
"""

import os
import select
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

_RECORDING_SECONDS = 20
_INHERITED = ("HOME", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONUSERBASE")


@contextmanager
def watchdog(seconds: float, task_json: str) -> Iterator[None]:
    """Kill this process, and record the task's run as failed, unless the block ends within `seconds`."""
    with ExitStack() as stack:
        with suppress(OSError):  # better a run with no watchdog than no run
            lifeline, held = os.pipe()
            stack.callback(os.close, held)
            stack.callback(os.close, lifeline)
            watcher = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(lifeline), str(os.getpid()), str(seconds)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                env={name: os.environ[name] for name in _INHERITED if name in os.environ},
                pass_fds=(lifeline,),
                process_group=0,  # so that it keeps time while the run is suspended from a terminal
            )
            stack.callback(watcher.wait)
            stack.callback(watcher.kill)
            assert watcher.stdin
            with watcher.stdin:
                watcher.stdin.write(task_json.encode())
        yield


def _watch(lifeline: int, parent: int, seconds: float) -> None:
    task_json = sys.stdin.read()
    if select.select([lifeline], [], [], seconds)[0] or os.getppid() != parent:
        return  # the run was killed by someone else
    # The disk may be what hangs, and then the kill must not wait for the record.
    recording = threading.Thread(target=_record, args=(task_json,), daemon=True)
    recording.start()
    recording.join(_RECORDING_SECONDS)
    if os.getppid() == parent:
        os.kill(parent, signal.SIGKILL)


def _record(task_json: str) -> None:
    from cos_assets.children.task import Task
    from resources.run_ledger import record_event
    from rules.deadline import overrun_notice
    from rules.records.run import Result
    from rules.retries import WHOLE_RUN

    task = Task.model_validate_json(task_json)
    notice = overrun_notice(task.settings)
    with suppress(OSError):
        record_event(task.home, task.run, WHOLE_RUN, Result.FAILED, errors=(notice.code,), warning=notice)
    with suppress(OSError):
        print(f"{notice.text} Nothing was lost, and the next brief reports it.", file=sys.stderr)


if __name__ == "__main__":
    _watch(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]))
