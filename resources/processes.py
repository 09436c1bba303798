"""Running a piece of work in a process of its own, which can outlive neither its parent nor its time."""

import os
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from resources.files import make_private
from rules.errors import CosError
from rules.records.base import Record

R = TypeVar("R", bound=Record)

# What Python needs in order to start and to find our code. Nothing else is inherited.
_INHERITED = ("HOME", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH", "PATH", "PYTHONPATH", "PYTHONUSERBASE")


class Failure(Record):
    """Why work stopped, without the exception's text, which may quote mail."""

    code: str
    cause: str
    frames: tuple[str, ...] = ()

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        stack = traceback.extract_tb(error.__traceback__)
        frames = tuple(f"{Path(frame.filename).name}:{frame.lineno} {frame.name}" for frame in stack)
        if isinstance(error, CosError):
            return cls(code=error.code, cause=str(error).rstrip("."), frames=frames)
        if isinstance(error, OSError) and error.errno:
            return cls(code="system_error", cause=os.strerror(error.errno).lower(), frames=frames)
        return cls(code="crashed", cause=f"it crashed with {type(error).__name__}", frames=frames)


def run_child(
    module: str, request: Record, seconds: float, also_inherit: Iterable[str] = ()
) -> Failure | None:
    """Run `module`, whose main calls `serve`, and wait for it."""
    environment = {name: os.environ[name] for name in (*_INHERITED, *also_inherit) if name in os.environ}
    # Nothing is written to this pipe. The kernel closes it if we are killed, and the child then exits.
    lifeline, held = os.pipe()
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", module, str(lifeline)],
            input=request.model_dump_json().encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            pass_fds=(lifeline,),
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        return Failure(code="timed_out", cause=f"it was ended after {seconds:g} seconds")
    except OSError as error:
        return Failure.of(error)
    finally:
        os.close(lifeline)
        os.close(held)
    if child.returncode == 0:
        return None
    try:
        return Failure.model_validate_json(child.stdout)
    except ValidationError:
        how = f"signal {-child.returncode}" if child.returncode < 0 else f"status {child.returncode}"
        return Failure(code="crashed", cause=f"it ended with {how}")


def serve(request_type: type[R], work: Callable[[R], object]) -> None:
    """The child's side of `run_child`."""
    make_private()
    try:
        request = request_type.model_validate_json(sys.stdin.buffer.read())
        threading.Thread(target=_exit_with_parent, args=(int(sys.argv[1]),), daemon=True).start()
        work(request)
    except Exception as error:
        print(Failure.of(error).model_dump_json())
        sys.exit(1)


def _exit_with_parent(lifeline: int) -> None:
    os.read(lifeline, 1)
    os._exit(1)
