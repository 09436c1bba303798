"""One frame, from the JSON that a source wrote."""

from datetime import UTC, datetime, tzinfo
from typing import Any, NamedTuple

from rules.activity.frames import DAY, SECOND, Shot, View, to_millis
from rules.errors import InputError

_EARLIEST, _LATEST = (to_millis(datetime(year, 1, 1, tzinfo=UTC)) for year in (1990, 2200))
_POOR_TEXT = 40  # characters


class Capture(NamedTuple):
    """A frame as it came, before anything was taken out of it."""

    shot: Shot
    private: bool = False
    screenshot: str = ""  # a file's path, or a data: address

    @property
    def needs_reading(self) -> bool:
        return bool(self.screenshot) and len(self.shot.view.text.strip()) < _POOR_TEXT


def capture_of(fields: object, zone: tzinfo) -> Capture:
    """Raises `InputError`, whose text quotes nothing."""
    if not isinstance(fields, dict):
        raise _fault("it is not a JSON object")
    at = millis_of(fields.get("at"), zone)
    view = View(
        text_of(fields, "app"), text_of(fields, "title"), text_of(fields, "url"), text_of(fields, "text")
    )
    if not view.app.strip():
        raise _fault('it has no "app"')
    return Capture(
        Shot(at, at + length_of(fields.get("seconds")), view),
        is_set(fields.get("private")) or is_set(fields.get("incognito")),
        text_of(fields, "screenshot"),
    )


def millis_of(value: object, zone: tzinfo) -> int:
    """A time with no offset is the operator's own. A number counts seconds or milliseconds since 1970."""
    try:
        if isinstance(value, str):
            moment = datetime.fromisoformat(value.strip().upper())
            millis = to_millis(moment if moment.tzinfo else moment.replace(tzinfo=zone))
        elif isinstance(value, int | float):
            millis = round(value if value >= _EARLIEST else value * SECOND)
        else:
            millis = 0
    except (ValueError, OverflowError):
        millis = 0
    if not _EARLIEST <= millis < _LATEST:
        raise _fault("its time is not an instant such as 2026-07-29T17:30:00+10:00")
    return millis


def length_of(seconds: object) -> int:
    """No window is believed to stay for more than a day."""
    if not (seconds and isinstance(seconds, str | int | float)):
        return 0
    try:
        return max(0, min(round(float(seconds) * SECOND), DAY))
    except (ValueError, OverflowError):
        return 0


def text_of(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    if value is None or type(value) is str:
        return value or ""
    if isinstance(value, dict | list):
        raise _fault(f'its "{name}" is not text')
    return str(value)


def is_set(value: object) -> bool:
    return bool(value) and str(value).strip().lower() not in ("false", "no", "0")


def _fault(cause: str) -> InputError:
    return InputError(cause, "frame_invalid")
