"""The socket under imapclient: the one way out to the server, and bounded reading from it."""

import imaplib
import re
import socket
import ssl
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from resources.imap.allowlist import Allowlist

_MAX_BYTES_PER_COMMAND = 128 * 2**20
_SILENCES_PER_COMMAND = 5  # a server that trickles is as stuck as one that is silent
_FETCH = re.compile(rb"\* (\d+) FETCH (.+)\r\n")
_LITERAL = re.compile(rb"\{(\d+)\}$")


class DroppedError(Exception):
    """The connection can no longer be used."""


class StalledError(DroppedError):
    """The server took too long over one answer."""


class OutOfTimeError(Exception):
    """This account's share of the run is spent."""


@dataclass(frozen=True)
class Patience:
    silence: float  # seconds to wait for the next byte
    deadline: float  # on the monotonic clock
    meter: Callable[[int], None] | None = None  # told of what is received; it may raise to end the visit


class Wire(imaplib.IMAP4):
    """`send` is the only method through which imaplib and imapclient write."""

    def __init__(self, host: str, port: int, context: ssl.SSLContext | None, patience: Patience) -> None:
        self.allowlist = Allowlist()
        self.verdict = b""  # how the server ended the last command, or the connection
        self._context, self._patience = context, patience
        self._buffer = bytearray()
        self._buffered_from: socket.socket | None = None
        self._start_command()
        super().__init__(host, port)

    def send(self, data: Any) -> None:
        admitted = self.allowlist.admit(bytes(data), encrypted=isinstance(self.sock, ssl.SSLSocket))
        self._start_command()
        try:
            self.sock.sendall(admitted)
        except OSError:
            raise DroppedError from None

    def read(self, size: int) -> bytes:
        while len(self._unread()) < size:
            self._receive()
        return self._take(size)

    def readline(self) -> bytes:
        """Unlike imaplib's, it takes the megabytes that a SEARCH of a large folder puts on one line."""
        searched = 0
        while (end := self._unread().find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            self._receive()
        return self._take(end + 1)

    def _get_response(self) -> bytes | None:
        self._file_fetches()
        line: bytes | None = super()._get_response()  # type: ignore[misc]
        if line is None:
            self.allowlist.invite()
        elif not line.startswith(b"*") or line.startswith(b"* BYE"):
            self.verdict = line.partition(b" ")[2]
        return line

    def _file_fetches(self) -> None:
        """Files the FETCH responses that are waiting as imaplib would, in a fraction of its time."""
        while first_line := _FETCH.match(self._unread()):
            text = b"%b %b" % first_line.groups()
            del self._buffer[: first_line.end()]
            pieces = self.untagged_responses.setdefault("FETCH", [])
            while text.endswith(b"}") and (size := _LITERAL.search(text)):
                pieces.append((text, self.read(int(size[1]))))
                text = self._get_line()
            pieces.append(text)

    def _create_socket(self, timeout: float | None) -> socket.socket:
        plain = socket.create_connection((self.host, self.port), self._patience.silence)
        return self._context.wrap_socket(plain, server_hostname=self.host) if self._context else plain

    def _start_command(self) -> None:
        self.verdict = b""
        self._received = 0
        self._answer_by = time.monotonic() + self._patience.silence * _SILENCES_PER_COMMAND

    def _unread(self) -> bytearray:
        # Whatever came before STARTTLS's handshake could have been put there by anyone.
        if self._buffered_from is not self.sock:
            self._buffer, self._buffered_from = bytearray(), self.sock
        return self._buffer

    def _take(self, size: int) -> bytes:
        data = bytes(self._buffer[:size])
        del self._buffer[:size]
        return data

    def _receive(self) -> None:
        now = time.monotonic()
        if now > self._patience.deadline:
            raise OutOfTimeError
        if now > self._answer_by:
            raise StalledError
        try:
            data = self.sock.recv(2**16)
        except TimeoutError:
            raise StalledError from None
        except OSError:
            raise DroppedError from None
        self._received += len(data)
        if self._patience.meter:
            self._patience.meter(len(data))
        if not data or self._received > _MAX_BYTES_PER_COMMAND:
            raise DroppedError
        self._buffer += data
