"""One run of one task: what it is told, and the ways in which it may report."""

import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from resources.backups.contents import secrets_named_by
from resources.confinement import Confinement
from resources.credentials import CREDENTIALS_VARIABLE
from resources.home import Home
from resources.inbox import Inbox
from resources.tasks.store import results
from rules.plain_text import one_line
from rules.records.base import Notice, Visibility
from rules.records.inbox import EntryKind
from rules.records.settings import Settings, TaskKind, TaskSettings
from rules.tasks.records import TASKS, Ending, TaskResult, TaskState, Tick
from rules.tasks.wording import storable


@dataclass
class Outing:
    home: Home
    settings: Settings
    name: str
    task: TaskSettings
    at: datetime
    state: TaskState  # saved once the task has ended

    def remember(self, **changes: object) -> None:
        self.state = self.state.model_copy(update=changes)

    def tick(self, outcome: Ending, text: str = "", details: Sequence[str] = ()) -> Tick:
        return Tick(task=self.name, outcome=outcome, text=text, details=tuple(details))

    def report(self, origin: str, lines: Sequence[str], *, park: bool = True) -> Tick:
        """The next brief makes an item of it. With `park`, it enters the inbox at once."""
        kept = storable(lines, self.settings.work)
        result = TaskResult(
            result_id=secrets.token_hex(8),
            task=self.name,
            kind=self.task.kind,
            at=self.at,
            level=Visibility(self.task.level),
            origin=one_line(origin, 60),
            summary=one_line(kept[0]),
            lines=kept,
        )
        results(self.home).append(result)
        if park:
            kind = EntryKind.WATCH if self.task.kind is TaskKind.WATCH else EntryKind.TASK
            notice = Notice(code=f"{self.task.kind}_result", text=f"{self.name}: {result.summary}")
            details = kept[1:] if kept[0] == result.summary else kept
            Inbox(self.home).deliver(self.at, kind, notice, details, domain=TASKS)
        return self.tick(Ending.FOUND, kept[0], kept[1:])

    def without_secrets(self) -> Confinement:
        """Any network, and no password, key or token."""
        hidden = {*secrets_named_by(self.home), self.home.secrets}
        hidden |= {Path(folder) for folder in [os.environ.get(CREDENTIALS_VARIABLE)] if folder}
        return Confinement(
            foreign=True,
            hidden=tuple(sorted(path for path in hidden if "\0" not in str(path))),
            written=self.home.written_by_stages,
        )
