"""The reader for `webhook` sources: one sender's drop folder."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import ValidationError

from resources.drop import drop_stamp
from resources.mail.mail_intake import MailIntake
from resources.sources import Assignment, Cursor, Intake
from resources.webhooks.posting import KIND, Posted, drop_kind
from resources.webhooks.signing import has_key
from rules.email.envelope import MailLocator
from rules.email.guards import work_breach
from rules.records.base import Notice
from rules.records.coverage import Outcome, Proof, SourceReport, Tally

_KEPT_FOR = timedelta(days=30)  # so that a collection which turns out damaged can be made again
_ATTEMPTS = 3  # a post may land between the two counts
_RANK = 1


class WebhookReader:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._folder = assignment.home.drop(drop_kind(assignment.name).name)

    def describe_capabilities(self) -> dict[str, bool]:
        return {"read_messages": True, "read_headers": True, "fetch_attachment_bodies": False, "send": False}

    def probe(self) -> SourceReport:
        name = self._assignment.name
        try:
            self._second_count()
        except OSError as error:
            return self._unreadable(error)
        return SourceReport(source=name, probe="opened the drop folder", warnings=tuple(self._obstacles()))

    def collect(self, cursor: Cursor | None, intake: Intake) -> tuple[SourceReport, Cursor | None]:
        report = self.probe()
        if report.problems:
            return report, None
        try:
            self._clear_old(intake)
            for _ in range(_ATTEMPTS):
                for path in self.waiting(intake):
                    self._take(path, intake)
                first = Tally.of("posts accounted for", intake.located(map(key_of, self._files())))
                second = Tally.of("second listing of the folder", self._second_count())
                if first.digest == second.digest:
                    break
        except OSError as error:
            return self._unreadable(error), None
        return report.model_copy(update={"proofs": (Proof(place=KIND, first=first, second=second),)}), None

    def collect_history(self, start: datetime, end: datetime, intake: Intake) -> SourceReport:
        """A live run takes every post, however old, so there is no history."""
        nothing = Tally.of("posts that a live run leaves", ())
        proofs = (Proof(place=KIND, first=nothing, second=nothing),)
        return self.probe().model_copy(update={"proofs": proofs, "warnings": ()})

    def waiting(self, intake: Intake) -> Iterator[Path]:
        return (path for path in self._files() if not intake.located([key_of(path)]))

    def _obstacles(self) -> Iterator[Notice]:
        assignment, name = self._assignment, self._assignment.name
        if not assignment.settings.phone.drop:
            text = f'"{name}" can\'t post, as the drop endpoint is off. Run: cos config set phone.drop true'
            yield Notice(code="drop_endpoint_off", text=text)
        if not has_key(assignment.home, name):
            fix = f"cos source add webhook {name} --from {assignment.source.user}"
            text = f'"{name}" can\'t post, as its key is missing. For a new one, run: {fix}'
            yield Notice(code="webhook_key_missing", text=text)

    def _take(self, path: Path, intake: Intake) -> None:
        assignment, key = self._assignment, key_of(path)
        try:
            envelope = Posted.model_validate_json(path.read_bytes()).envelope
        except ValidationError:
            header = f"From: {assignment.source.user}\r\nMessage-ID: <{key}>\r\n\r\n".encode(errors="replace")
            MailIntake(assignment, intake).take_unreadable(header, key, MailLocator(mailbox=KIND), None)
            return
        # The work boundary may have been drawn wider since the post came.
        if envelope is None or work_breach(envelope, assignment.settings):
            intake.pass_over(Outcome.WORK, key, "", _RANK)
            return
        envelope = envelope.model_copy(
            update={"collection_id": assignment.run_id, "observed_at": assignment.at}
        )
        intake.store(envelope, key, envelope.source_id, _RANK)

    def _clear_old(self, intake: Intake) -> None:
        """Before anything is taken, so only what an earlier run has stored can go. Its id stays known."""
        oldest_kept = drop_stamp(self._assignment.at - _KEPT_FOR)
        for path in self._files():
            if path.name < oldest_kept and intake.located([key_of(path)]):
                with suppress(OSError):
                    path.unlink()

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob("[!.]*.json"))

    def _second_count(self) -> set[str]:
        try:
            with os.scandir(self._folder) as entries:
                names = [entry.name for entry in entries if not entry.name.startswith(".")]
        except FileNotFoundError:  # nothing has been posted yet
            return set()
        return {name.removesuffix(".json").rpartition("-")[2] for name in names if name.endswith(".json")}

    def _unreadable(self, error: OSError) -> SourceReport:
        name, folder = self._assignment.name, self._assignment.home.relative(self._folder)
        text = f'Posts from "{name}" were not read ({error.strerror}). They wait in {folder}. Run: cos doctor'
        return SourceReport(source=name, problems=(Notice(code="source_unreadable", text=text),))


def key_of(path: Path) -> str:
    """The hash of the post's message id."""
    return path.stem.rpartition("-")[2]
