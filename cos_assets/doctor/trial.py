"""A child that tries what it is asked to, and says what worked. It opens files, but reads none."""

import os
import socket
import stat
from contextlib import suppress
from pathlib import Path

from resources.processes import serve
from rules.records.base import Record

LOOPBACK = "127.0.0.1"


class Reach(Record):
    """What to try, and in the reply what was reached. The ports are on this machine's loopback."""

    tcp: tuple[int, ...] = ()
    udp: tuple[int, ...] = ()
    files: tuple[Path, ...] = ()


def attempt(asked: Reach) -> Reach:
    return Reach(
        tcp=tuple(port for port in asked.tcp if _connects(socket.SOCK_STREAM, port)),
        udp=tuple(port for port in asked.udp if _connects(socket.SOCK_DGRAM, port)),
        files=tuple(path for path in asked.files if _opens(path)),
    )


def _connects(kind: socket.SocketKind, port: int) -> bool:
    with suppress(OSError), socket.socket(type=kind) as caller:
        caller.settimeout(5)
        caller.connect((LOOPBACK, port))
        return True
    return False


def _opens(path: Path) -> bool:
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return False
    try:
        return stat.S_ISREG(os.fstat(descriptor).st_mode)  # a masked file is a device
    finally:
        os.close(descriptor)


if __name__ == "__main__":
    serve(Reach, attempt)
