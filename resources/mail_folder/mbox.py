"""Splits an mbox of any size, holding one message at a time."""

import re
from collections.abc import Iterator
from typing import BinaryIO

# Not every writer escapes a body's "From " lines, so a separator must also have a time or a lone address,
# and a header field below it.
SEPARATOR = re.compile(
    rb"(?:\xef\xbb\xbf)?From (?:[^\n]{0,200}?[0-9]:[0-9]{2}[^\n]{0,40}|\S{0,200}[ \r]*)\n>?[!-9;-~]{1,80}:"
)

_CHUNK = 1 << 20
_LOOK_AHEAD = 400
_ESCAPED = re.compile(rb"\n>(>*From )")


def starts_an_mbox(start: bytes) -> bool:
    return bool(SEPARATOR.match(start.lstrip()))


def spans(file: BinaryIO) -> list[tuple[int, int]]:
    """Where each message starts and ends, its separator included."""
    file.seek(0)
    head = file.read(2 * _LOOK_AHEAD)
    first = len(head) - len(head.lstrip())
    starts = [first, *(offset for offset in _separators(file) if offset > first)]
    return list(zip(starts, [*starts[1:], file.tell()], strict=True)) if head.strip() else []


def unescaped(message: bytes) -> bytes:
    """Without the ">" that the writer put before "From " lines, and the blank line that it added."""
    if message.endswith((b"\n\n", b"\n\r\n")):
        message = message[:-1].removesuffix(b"\r")
    return _ESCAPED.sub(rb"\n\1", message) if b">From " in message else message


def _separators(file: BinaryIO) -> Iterator[int]:
    file.seek(0)
    offset, held = 0, b""
    while True:
        chunk = file.read(_CHUNK)
        held += chunk
        settled = max(len(held) - _LOOK_AHEAD, 0) if chunk else len(held)
        position = held.find(b"\nFrom ")
        while 0 <= position < settled:
            if SEPARATOR.match(held, position + 1):
                yield offset + position + 1
            position = held.find(b"\nFrom ", position + 1)
        if not chunk:
            return
        offset, held = offset + settled, held[settled:]
