"""Frames posted to the drop endpoint. They pass the gate before they reach the drop folder."""

from resources.activity.gate import Gate
from resources.activity.json_text import as_lines, in_utf8, parsed_line, whole_document
from resources.config import load_config
from resources.home import Home
from rules.activity.frames import SECOND, to_instant
from rules.activity.parsing import Capture, capture_of
from rules.errors import InputError
from rules.records.settings import Settings

MOST_SCREENSHOTS = 5  # in one post, as the sender waits while they are read


def cleaned_frames(home: Home, body: bytes) -> bytes:
    """JSON Lines of what may be stored of a frame, an array of frames, or lines of them."""
    settings = load_config(home).settings
    captures, gate = _captures(in_utf8(body), settings), Gate(home, settings)
    if not captures:
        raise InputError("The body holds no frame. Nothing was stored.", "drop_invalid")
    if sum(capture.needs_reading for capture in captures) > MOST_SCREENSHOTS:
        raise InputError(
            f"Post at most {MOST_SCREENSHOTS} screenshots at a time. Nothing was stored.", "drop_invalid"
        )
    frames = (
        {"at": to_instant(at).isoformat(), "seconds": (until - at) / SECOND, **view._asdict()}
        for capture in captures
        for at, until, view in gate.admitted(capture)
    )
    return as_lines(list(frames))


def _captures(body: bytes, settings: Settings) -> list[Capture]:
    document = whole_document(body)
    lines = filter(bytes.strip, (body if document is None else as_lines(document)).split(b"\n"))
    captures = []
    for number, line in enumerate(lines, 1):
        try:
            captures.append(capture_of(parsed_line(line), settings.zone))
        except InputError as error:
            raise InputError(f"Frame {number}: {error}. Nothing was stored.", "drop_invalid") from None
    return captures
