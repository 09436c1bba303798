"""JSON and JSON Lines as programs and people save them."""

import json

from resources.config import typed_text
from rules.errors import InputError

_DECODER = json.JSONDecoder(strict=False)
_MARK = b"\xef\xbb\xbf"


def in_utf8(data: bytes) -> bytes:
    """Anything else in a line is seen to when that line is read."""
    is_odd = data[:2] in (b"\xff\xfe", b"\xfe\xff") or (b"\r" in data and b"\n" not in data)
    return typed_text(data).encode() if is_odd else data.removeprefix(_MARK)


def parsed_line(line: bytes) -> object:
    try:
        return _DECODER.decode(line.decode() if line.isascii() else typed_text(line))
    except (ValueError, RecursionError):
        raise InputError("it is not JSON", "frame_invalid") from None


def whole_document(data: bytes) -> object:
    """The one JSON value that all of it is, or None if it is several lines of them, or none."""
    try:
        return parsed_line(data)
    except InputError:
        return None


def as_lines(document: object) -> bytes:
    """An array of frames, or one frame, as JSON Lines."""
    frames = document if isinstance(document, list) else [document]
    return "".join(json.dumps(frame) + "\n" for frame in frames).encode()
