"""Running the operator's own script: no shell, no input, and a bound on its time and its output."""

import os
import selectors
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from resources.mail.charsets import decode_text
from rules.errors import CosError
from rules.records.base import Record

_KEPT = 20_000  # bytes of each stream; the rest is read and dropped
_POLL = 0.05


class ScriptRun(Record):
    status: int | None  # None if its time ran out
    output: str
    errors: str
    exposed: bool = False  # this host could not hide the secret files from it


def run_script(command: Sequence[str], seconds: float, folder: Path) -> ScriptRun:
    """Call within `leaving_nothing`, which ends whatever the script left running."""
    try:
        script = subprocess.Popen(
            [os.path.expanduser(command[0]), *command[1:]],  # noqa: PTH111 (pathlib drops a leading ./)
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except OSError as error:
        raise CosError(
            f"Its script could not be started: {(error.strerror or 'unknown cause').lower()}. "
            "Check that it exists, is executable and starts with a #! line.",
            "script_not_started",
        ) from None
    assert script.stdout and script.stderr
    output, errors, deadline = bytearray(), bytearray(), time.monotonic() + seconds
    with selectors.DefaultSelector() as streams:
        streams.register(script.stdout, selectors.EVENT_READ, output)
        streams.register(script.stderr, selectors.EVENT_READ, errors)
        # Its exit ends the wait, and not the end of its output, which a background process may hold open.
        while (status := script.poll()) is None and time.monotonic() < deadline:
            _drain(streams, _POLL)
        _drain(streams, 0)
    script.kill()
    script.wait()
    return ScriptRun(status=status, output=_text(output), errors=_text(errors))


def _drain(streams: selectors.BaseSelector, seconds: float) -> None:
    for key, _ in streams.select(seconds):
        if chunk := os.read(key.fd, 1 << 16):
            key.data.extend(chunk[: _KEPT + 1 - len(key.data)])
        else:
            streams.unregister(key.fileobj)


def _text(data: bytearray) -> str:
    cut = len(data) > _KEPT
    return decode_text(bytes(data), cut=cut) + "\n(cut short)" * cut
