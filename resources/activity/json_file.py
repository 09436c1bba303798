"""A file of JSON, read a value at a time, so that memory follows its largest value and not its size."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

from resources.activity.json_text import whole_document

_CHUNK = 2**18
_DECODER = json.JSONDecoder(strict=False)
_VISIBLE = re.compile(r"[^ \t\r\n]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_MARGIN = 16  # a number, word or escape this near the end of what was read may go on


def records(path: Path) -> Iterator[bytes]:
    """Each element of a file that is one array, the whole of one that is one object, or else each line."""
    if _is_array(path):
        # With a line end, since an element is never half written.
        yield from (_encoded(text) + b"\n" for text in _Values(path).elements())
    elif sole_object(path) is not None:
        yield b"".join(_chunks(path))
    else:
        yield from _lines(path)


def sole_object(path: Path) -> object:
    """The one JSON object that all of the file is, or None, which is known by the second value."""
    values = _Values(path)
    with suppress(ValueError, RecursionError):
        if values.peek() == "{":
            value, text = values.take()
            if not values.peek():
                return whole_document(_encoded(text)) if _STRAY_BYTE.search(text) else value
    return None


def _is_array(path: Path) -> bool:
    try:
        for _ in _Values(path).elements():
            pass
    except (ValueError, RecursionError):
        return False
    return True


def _lines(path: Path) -> Iterator[bytes]:
    begun: list[bytes] = []
    for chunk in _chunks(path):
        *ended, rest = chunk.split(b"\n")
        for line in ended:
            yield b"".join([*begun, line, b"\n"])
            begun = []
        begun.append(rest)
    if any(begun):
        yield b"".join(begun)


def _chunks(path: Path) -> Iterator[bytes]:
    """What `in_utf8` makes of a whole file. Its line ends are told by its start."""
    with path.open("rb") as file:
        start = file.read(_CHUNK)
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            with path.open(encoding="utf-16", errors="replace") as text:
                yield from map(str.encode, iter(partial(text.read, _CHUNK), ""))
            return
        has_bare_returns = b"\r" in start[:-1] and b"\n" not in start
        for chunk in chain([start.removeprefix(codecs.BOM_UTF8)], iter(partial(file.read, _CHUNK), b"")):
            yield chunk.replace(b"\r", b"\n") if has_bare_returns else chunk


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


class _Values:
    """Raises `ValueError` at what is not JSON. Bytes that are not UTF-8 pass through, for `parsed_line`."""

    def __init__(self, path: Path) -> None:
        self._pieces = codecs.iterdecode(_chunks(path), "utf-8", "surrogateescape")
        self._text, self._at = "", 0

    def elements(self) -> Iterator[str]:
        """The text of each, in a file that is one array."""
        self._pass("[")
        if self.peek() != "]":
            yield self.take()[1]
        while self.peek() != "]":
            self._pass(",")
            yield self.take()[1]
        self._pass("]")
        self._pass("")

    def peek(self) -> str:
        """The next character that is no space, or nothing at the end."""
        while not (found := _VISIBLE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_on():
                return ""
        self._at = found.start()
        return found[0]

    def take(self) -> tuple[object, str]:
        """The next value, and its text."""
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                ran_out = error.pos > len(self._text) - _MARGIN or error.msg.startswith("Unterminated string")
                if not (ran_out and self._read_on()):
                    raise
            else:
                if end <= len(self._text) - _MARGIN or not self._read_on():
                    text, self._at = self._text[self._at : end], end
                    return value, text

    def _pass(self, mark: str) -> None:
        if self.peek() != mark:
            raise ValueError
        self._at += len(mark)

    def _read_on(self) -> bool:
        """Doubles what is held, so that a long value is not parsed again for every chunk."""
        more, wanted = [], len(self._text) - self._at
        for piece in self._pieces:
            more.append(piece)
            if (wanted := wanted - len(piece)) < 0:
                break
        if more:
            self._text, self._at = "".join([self._text[self._at :], *more]), 0
        return bool(more)
