"""Keeping long-lived processes running, and taking all of them down together."""

import logging
import os
import re
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

_STOP_SECONDS = 5
_LONGEST_PAUSE = 300
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_STEADY_SECONDS = 120  # a part that lived this long starts its back-off afresh

# The keeper leads a part's process group and reads a pipe that only we hold. However we end, even by
# SIGKILL, the kernel closes the pipe, and the keeper ends the part with all that the part started.
_KEEPER = f"trap '' TERM HUP; echo; read _; kill -TERM 0; sleep {_STOP_SECONDS}; kill -KILL 0"

log = logging.getLogger("cos.up")


@dataclass(frozen=True)
class Part:
    name: str
    command: Sequence[str]
    echo: Callable[[str], None] | None = None  # for a part whose output is meant for the operator
    may_start: Callable[[], bool] = lambda: True


@dataclass(frozen=True)
class Death:
    part: Part
    status: int
    in_a_row: int

    @property
    def pause(self) -> int:
        return int(min(2 ** min(self.in_a_row - 1, 16), _LONGEST_PAUSE))


class _Group:
    """One start of a part."""

    def __init__(self, part: Part, environment: Mapping[str, str]) -> None:
        self._keeper = subprocess.Popen(
            ["/bin/sh", "-c", _KEEPER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        assert self._keeper.stdout
        self._keeper.stdout.readline()  # its trap is set
        try:
            self.process = subprocess.Popen(
                part.command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=environment,
                process_group=self._keeper.pid,
            )
        except OSError:
            self._keeper.kill()
            self._keeper.communicate()
            raise
        threading.Thread(target=_relay, args=(part, self.process.stdout), daemon=True).start()

    def ask_to_end(self) -> None:
        self._signal(signal.SIGTERM)

    def end(self, by: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(max(0, by - time.monotonic()))
        self._signal(signal.SIGKILL)
        self.process.wait()
        self._keeper.communicate()

    def _signal(self, number: int) -> None:
        # The keeper is not yet reaped, so the group's id can't have passed to a stranger.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._keeper.pid, number)


def _relay(part: Part, output: IO[bytes]) -> None:
    with output:
        while data := output.readline(4096):
            line = _COLOUR.sub("", data.decode(errors="replace")).rstrip()
            log.info("%s: %s", part.name, line)
            if part.echo:
                part.echo(line)


@dataclass
class _Watch:
    part: Part
    group: _Group | None = None
    start_at: float = 0
    deaths: int = 0


class Supervisor:
    def __init__(self, parts: Sequence[Part], environment: Mapping[str, str]) -> None:
        self._watches = [_Watch(part) for part in parts]
        self._environment = environment

    def tend(self, now: float) -> list[Death]:
        """Start the parts that are due, and return those found dead. `now` is on a monotonic clock."""
        deaths = []
        for watch in self._watches:
            status = self._tend(watch, now)
            if status is not None:
                watch.deaths = 1 if now - watch.start_at >= _STEADY_SECONDS else watch.deaths + 1
                deaths.append(Death(watch.part, status, watch.deaths))
                watch.start_at = now + deaths[-1].pause
        return deaths

    def stop(self, *names: str) -> None:
        """Stop the named parts, or all. The next `tend` starts them again."""
        watches = [watch for watch in self._watches if not names or watch.part.name in names]
        groups = [watch.group for watch in watches if watch.group]
        for group in groups:
            group.ask_to_end()
        by = time.monotonic() + _STOP_SECONDS
        for group in groups:
            group.end(by)
        for watch in watches:
            watch.group, watch.start_at, watch.deaths = None, 0, 0

    def _tend(self, watch: _Watch, now: float) -> int | None:
        if watch.group is None:
            if now >= watch.start_at and watch.part.may_start():
                watch.start_at = now
                try:
                    watch.group = _Group(watch.part, self._environment)
                except OSError as error:
                    log.info("%s: could not be started: %s", watch.part.name, error.strerror)
                    return 127  # as a shell would report it
            return None
        status = watch.group.process.poll()
        if status is not None:
            watch.group.end(by=0)
            watch.group = None
        return status
