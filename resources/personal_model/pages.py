"""The files under model/. They are the operator's: an edit is taken in before a page is written again."""

from contextlib import suppress
from functools import cached_property

from filelock import FileLock

from resources.config import read_typed_text
from resources.files import write_atomically
from resources.home import Home
from rules.personal_model.corrections import Action, Correction, read_corrections, with_corrections
from rules.personal_model.pages import PAGES, edits, render
from rules.personal_model.snapshot import Snapshot

CORRECTIONS = "corrections"


class Pages:
    """As they were when first read."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._is_recorded = False

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {name: self._read(name) for name in PAGES}

    def match(self, stamp: str) -> bool:
        """Whether all were written from the snapshot with this stamp, and have not been edited since."""
        return not self._edits and all(f"<!-- written {stamp[:12]}:" in text for text in self._texts.values())

    @cached_property
    def _edits(self) -> list[Correction]:
        return edits(self._texts.values())

    def corrections(self) -> list[Correction]:
        """With the edits that no build has taken in yet."""
        pending = [] if self._is_recorded else self._edits
        return read_corrections(with_corrections(self._read(CORRECTIONS), pending))[0]

    def unreadable_lines(self) -> list[int]:
        return read_corrections(self._read(CORRECTIONS))[1]

    def record(self, day: str, *added: Correction) -> int:
        """Moves the pages' edits into corrections.md, and then `added`. Returns how many edits there were."""
        edited = [each._replace(target=day) if each.action is Action.NOTE else each for each in self._edits]
        with FileLock(self._home.lock("model-corrections"), mode=0o600):
            before = self._read(CORRECTIONS)
            after = with_corrections(with_corrections(before, edited), added)
            if after != before:
                write_atomically(self._home.model_page(CORRECTIONS), after)
        self._is_recorded = True
        return len(edited)

    def write(self, snapshot: Snapshot, stamp: str) -> None:
        """Never over an edit that has not been recorded, be it one that was saved a moment ago."""
        if self._edits and not self._is_recorded:
            return
        for name, text in render(snapshot, stamp[:12]).items():
            if text != self._texts[name] == self._read(name):
                write_atomically(self._home.model_page(name), text)

    def _read(self, name: str) -> str:
        with suppress(FileNotFoundError):
            return read_typed_text(self._home.model_page(name))
        return ""
