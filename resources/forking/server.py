"""The fork server: it imports some modules once, and forks a process for each child that is asked of it.

It only ever receives descriptors. What a child is told is read after the fork, so that nothing of one
child's can be found in the memory of the next.
"""

import gc
import importlib
import json
import os
import runpy
import select
import signal
import socket
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from typing import NoReturn

from rules.records.base import Record

_IDLE_SECONDS = 120  # so that a long-lived parent does not keep our memory in use


def _prepare(modules: list[str]) -> None:
    gc.disable()
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"  # one would be shown every record
    for module in modules:
        with suppress(Exception):  # the child that needs it fails by itself, and says why
            importlib.import_module(module)
    for record in set(_descendants(Record)):
        with suppress(Exception):
            record.model_rebuild()
    # Or each child's first collection would copy every page that it shares with us.
    gc.freeze()
    gc.enable()


def _descendants(record: type[Record]) -> Iterator[type[Record]]:
    for each in record.__subclasses__():
        yield each
        yield from _descendants(each)


def _serve(parent: socket.socket) -> None:
    while (asked := select.select([parent], [], [], _IDLE_SECONDS)[0]) or _reap(os.WNOHANG):
        if not asked:
            continue
        _, descriptors, *_ = socket.recv_fds(parent, 1, 3)
        if not descriptors:
            break
        _fork(partial(_mind, *descriptors), without=parent)
        for descriptor in descriptors:
            os.close(descriptor)
        _reap(os.WNOHANG)
    parent.close()
    _reap(0)


def _reap(options: int) -> bool:
    """Whether any child still runs."""
    try:
        while os.waitpid(-1, options)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _fork(life: Callable[[], int], without: socket.socket) -> int:
    if pid := os.fork():
        return pid
    status = 1
    try:
        without.close()
        status = life()
    finally:
        os._exit(status)


def _mind(control: int, streams: int, lifeline: int) -> int:
    """Be one child's parent: only a parent learns how a process ended, and can kill it with no race."""
    parent = socket.socket(fileno=control)
    parent.sendall(b"\n")
    with parent.makefile("rb") as orders:
        order = json.load(orders)
    child = _fork(partial(_become, streams, lifeline, **order), without=parent)
    os.close(streams)
    threading.Thread(target=_kill_when_cut, args=(lifeline, child), daemon=True).start()
    parent.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    return 0


def _kill_when_cut(lifeline: int, child: int) -> None:
    os.read(lifeline, 1)
    os.kill(child, signal.SIGKILL)


def _become(
    streams: int, lifeline: int, module: str, arguments: list[str], environment: dict[str, str], folder: str
) -> int:
    """Do what `python -m module` would."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for standard in (0, 1):
        os.dup2(streams, standard)
    os.close(streams)
    os.chdir(folder)
    os.environ.update(environment)
    if "TMPDIR" in environment:
        _move_temporary_files(environment["TMPDIR"])
    sys.argv = [module, str(lifeline), *arguments]
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    except SystemExit as leaving:
        return 1 if leaving.code else 0
    finally:
        sys.stdout.flush()
    return 0


def _move_temporary_files(folder: str) -> None:
    tempfile.tempdir = None
    if sqlite := sys.modules.get("sqlite3"):  # it read the variable as it was imported
        quoted = folder.replace("'", "''")
        with suppress(sqlite.Error, UnicodeError), closing(sqlite.connect(":memory:")) as database:
            database.execute(f"PRAGMA temp_store_directory = '{quoted}'")


def _main() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on
    _prepare(sys.argv[2:])
    _serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)


if __name__ == "__main__":
    _main()
