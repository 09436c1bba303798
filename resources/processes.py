"""Running a piece of work in a process of its own, which can outlive neither its parent nor its time."""

import atexit
import gc
import os
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from resources.confinement import Confinement, confine
from resources.files import make_private
from resources.forking.client import ForkServer
from rules.errors import CosError
from rules.records.base import Record

R = TypeVar("R", bound=Record)

# What Python needs in order to start and to find our code. Nothing else is inherited.
_INHERITED = ("HOME", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH", "PATH", "PYTHONPATH", "PYTHONUSERBASE")

_server: ForkServer | None = None
_replacing_server = threading.Lock()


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


def keep_ready(modules: Sequence[str]) -> None:
    """From now on, fork these children from one process that imports them now. Any other starts afresh."""
    global _server
    if sys.platform != "linux":  # on macOS, the system's own libraries may not be used after a fork
        return
    environment = _environment()
    with _replacing_server, suppress(OSError):
        if (
            _server
            and not _server.has_retired
            and (_server.modules, _server.environment) == (modules, environment)
        ):
            return
        _stop_server()
        _server = ForkServer(modules, environment)


@atexit.register
def _leave_nothing_behind() -> None:
    if _server:
        _server.end_children()
    _stop_server()


def _stop_server() -> None:
    global _server
    if _server:
        _server.stop()
    _server = None


def run_child(
    module: str,
    request: Record,
    seconds: float,
    also_inherit: Iterable[str] = (),
    confinement: Confinement | None = None,
) -> Failure | None:
    """Run `module`, whose main calls `serve`, and wait for it."""
    outcome = _run(module, request, seconds, also_inherit, confinement)
    return outcome if isinstance(outcome, Failure) else None


def ask_child(
    module: str,
    request: Record,
    reply_type: type[R],
    seconds: float,
    also_inherit: Iterable[str] = (),
    confinement: Confinement | None = None,
) -> R | Failure:
    """Like `run_child`, for work that returns a record."""
    outcome = _run(module, request, seconds, also_inherit, confinement)
    try:
        return outcome if isinstance(outcome, Failure) else reply_type.model_validate_json(outcome)
    except ValidationError:
        return Failure(code="crashed", cause="it gave no answer")


def _run(
    module: str, request: Record, seconds: float, also_inherit: Iterable[str], confinement: Confinement | None
) -> bytes | Failure:
    environment = _environment(also_inherit)
    if confinement and confinement.scratch:
        # A hidden file under /tmp puts new files there out of reach. SQLite reads this as it is imported.
        with suppress(OSError):
            confinement.scratch.mkdir(parents=True, exist_ok=True)
            environment["TMPDIR"] = str(confinement.scratch)
    terms = [confinement.model_dump_json()] if confinement else []
    order, server, child = (
        (module, terms, environment, request.model_dump_json().encode(), seconds),
        _server,
        None,
    )
    try:
        if server and module in server.modules and server.environment == _environment():
            child = server.run(*order)
        child = child or _start_afresh(*order)
    except subprocess.TimeoutExpired:
        return Failure(code="timed_out", cause=f"it was ended after {seconds:g} seconds")
    except OSError as error:
        return Failure.of(error)
    if child.returncode == 0:
        return child.stdout
    try:
        return Failure.model_validate_json(child.stdout)
    except ValidationError:
        how = f"signal {-child.returncode}" if child.returncode < 0 else f"status {child.returncode}"
        return Failure(code="crashed", cause=f"it ended with {how}")


def _environment(also_inherit: Iterable[str] = ()) -> dict[str, str]:
    return {name: os.environ[name] for name in (*_INHERITED, *also_inherit) if name in os.environ}


def _start_afresh(
    module: str, arguments: Sequence[str], environment: dict[str, str], request: bytes, seconds: float
) -> subprocess.CompletedProcess[bytes]:
    # Nothing is written to this pipe. The kernel closes it if we are killed, and the child then exits.
    lifeline, held = os.pipe()
    try:
        return subprocess.run(
            [sys.executable, "-P", "-m", module, str(lifeline), *arguments],
            input=request,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            pass_fds=(lifeline,),
            timeout=seconds,
        )
    finally:
        os.close(lifeline)
        os.close(held)


def serve(request_type: type[R], work: Callable[[R], object]) -> None:
    """The child's side of `run_child`."""
    make_private()
    gc.set_threshold(100_000)  # a stage makes many records, and few cycles
    try:
        for terms in sys.argv[2:]:
            confine(Confinement.model_validate_json(terms))
        request = request_type.model_validate_json(sys.stdin.buffer.read())
        threading.Thread(target=_exit_with_parent, args=(int(sys.argv[1]),), daemon=True).start()
        if isinstance(reply := work(request), Record):
            print(reply.model_dump_json())
    except Exception as error:
        print(Failure.of(error).model_dump_json())
        sys.exit(1)


def _exit_with_parent(lifeline: int) -> None:
    os.read(lifeline, 1)
    os._exit(1)
