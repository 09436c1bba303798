"""Starting the fork server, and running a child through it."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

_READY_SECONDS = 30
_ENDING_SECONDS = 2


class ForkServer:
    """It ends when this process does, however that happens, or when it has been idle for a while."""

    def __init__(self, modules: Sequence[str], environment: Mapping[str, str]) -> None:
        self.modules, self.environment = modules, environment
        self._lifelines: set[socket.socket] = set()
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.server", str(theirs.fileno()), *modules],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=environment,
                pass_fds=(theirs.fileno(),),
            )

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def has_retired(self) -> bool:
        """One that crashed or hung has not, and is not worth starting again."""
        return self._process.poll() == 0

    def end_children(self) -> None:
        """Those that other threads still wait for. The server would outstay `stop` for them."""
        for lifeline in list(self._lifelines):
            with suppress(OSError):
                lifeline.shutdown(socket.SHUT_RDWR)

    def stop(self) -> None:
        self._socket.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_ENDING_SECONDS)
        self._process.kill()
        self._process.wait()

    def run(
        self,
        module: str,
        arguments: Sequence[str],
        environment: Mapping[str, str],
        request: bytes,
        seconds: float,
    ) -> subprocess.CompletedProcess[bytes] | None:
        """As `subprocess.run` would. None means that no child was started, so starting another is safe."""
        with ExitStack() as stack:
            control, their_control = map(stack.enter_context, socket.socketpair())
            streams, their_streams = map(stack.enter_context, socket.socketpair())
            lifeline, their_lifeline = map(stack.enter_context, socket.socketpair())
            self._lifelines.add(lifeline)
            stack.callback(self._lifelines.discard, lifeline)
            try:
                order = {"module": module, "arguments": arguments, "environment": environment}
                told = json.dumps(order | {"folder": str(Path.cwd())}).encode()
                self._hand_over(control, their_control, their_streams, their_lifeline)
                _send(control, told, _READY_SECONDS)
            except OSError:
                return None
            by = time.monotonic() + seconds
            try:
                with suppress(ConnectionError):  # it ended without reading, and its status says how
                    _send(streams, request, seconds)
                output, status = _receive(streams, by), _receive(control, by)
            except TimeoutError:
                raise subprocess.TimeoutExpired(module, seconds) from None
            finally:
                # This kills the child if it still runs. It must be gone before the next one starts.
                lifeline.close()
                with suppress(TimeoutError):
                    _receive(control, time.monotonic() + _ENDING_SECONDS)
        return subprocess.CompletedProcess(module, int(status or os.EX_SOFTWARE), output)

    def _hand_over(self, control: socket.socket, *theirs: socket.socket) -> None:
        socket.send_fds(self._socket, [b"\n"], [each.fileno() for each in theirs])
        for each in theirs:
            each.close()
        control.settimeout(_READY_SECONDS)
        try:
            if not control.recv(1):
                raise ConnectionResetError
        except TimeoutError:
            self._process.kill()
            raise


def _send(channel: socket.socket, data: bytes, seconds: float) -> None:
    channel.settimeout(seconds)
    channel.sendall(data)
    channel.shutdown(socket.SHUT_WR)


def _receive(channel: socket.socket, by: float) -> bytes:
    pieces = []
    with suppress(ConnectionError):
        while True:
            channel.settimeout(max(by - time.monotonic(), 0.001))
            pieces.append(channel.recv(1 << 16))
            if not pieces[-1]:
                break
    return b"".join(pieces)
