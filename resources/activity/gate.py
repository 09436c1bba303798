"""The one way in. Every frame of every source passes here before any of it is written."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from resources.activity.guarding import pauses, privacy
from resources.activity.ocr import screenshot_text
from resources.home import Home
from resources.processes import Failure
from resources.sources import Assignment, Intake
from rules.activity.frames import Shot, enveloped
from rules.activity.parsing import Capture
from rules.plain_text import counted
from rules.records.base import Notice
from rules.records.settings import Settings


class Gate:
    def __init__(self, home: Home, settings: Settings) -> None:
        self._home, self._settings = home, settings
        self.privacy, self._pauses = privacy(settings), pauses(home)
        self._unread: Counter[str] = Counter()

    def admitted(self, capture: Capture, folder: Path | None = None) -> list[Shot]:
        """What may be stored of one frame. `folder` is where its screenshot may lie."""
        parts = [] if capture.private else list(self._pauses.outside(capture.shot))
        view = capture.shot.view
        if parts and capture.needs_reading and not self.privacy.bars(view):
            text = screenshot_text(self._home, self._settings, capture.screenshot, folder)
            if isinstance(text, Failure):
                self._unread[text.cause] += 1
            else:
                view = view._replace(text=f"{view.text}\n{text}")
        kept = self.privacy.kept(view) if parts else None
        return [Shot(at, until, kept) for at, until, _ in parts] if kept else []

    def warnings(self) -> Iterator[Notice]:
        for cause, count in self._unread.items():
            text = f"No text was read from {counted(count, 'screenshot')}: {cause}. The frames were kept."
            yield Notice(code="screenshot_unread", text=text)


def store(shots: list[Shot], job: Assignment, intake: Intake) -> None:
    for envelope in enveloped(shots, job.name, job.run_id, job.at):
        intake.store(envelope, envelope.source_id, "", 1)
