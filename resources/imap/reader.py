"""The reader for `imap` sources: it turns a cursor into what to read, and what was read into a cursor."""

from datetime import datetime

from pydantic import ValidationError

from resources.allowance import Allowance
from resources.imap.allowlist import ALLOWED_COMMANDS
from resources.imap.connection import Examined
from resources.imap.cursor import AccountCursor, FolderCursor, Scope
from resources.imap.download import Destination
from resources.imap.folder_reading import Reading
from resources.imap.folders import Folder
from resources.imap.problems import Problems
from resources.imap.visit import Visit
from resources.mail.mail_intake import MailIntake
from resources.sources import FIRST_LOOK_BACK, Assignment, Cursor, Intake
from rules.history import PAUSED
from rules.records.base import Notice, sha256
from rules.records.coverage import SourceReport


class ImapReader:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._says = Problems(assignment.name, assignment.source)
        # Two Gmail accounts can share every UIDVALIDITY, and a source can be pointed at another account.
        self._login = sha256(assignment.source.user.lower())[:8]

    def describe_capabilities(self) -> dict[str, bool]:
        """Worked out from the allowlist, so that the two can't drift apart."""
        verbs = {command.removeprefix("UID ") for command in ALLOWED_COMMANDS}
        return {
            "read_messages": "FETCH" in verbs,
            "read_headers": "FETCH" in verbs,
            "read_flags": "FETCH" in verbs,
            "fetch_attachment_bodies": False,
            "write_flags": bool(verbs & {"STORE", "SELECT"}),
            "move": bool(verbs & {"MOVE", "RENAME"}),
            "copy": bool(verbs & {"COPY", "APPEND"}),
            "delete": bool(verbs & {"DELETE", "STORE"}),
            "expunge": bool(verbs & {"EXPUNGE", "CLOSE"}),
            "send": False,
        }

    def probe(self) -> SourceReport:
        visit = Visit(self._assignment)
        visit.probe()
        return visit.report()

    def collect(self, cursor: Cursor | None, intake: Intake) -> tuple[SourceReport, Cursor | None]:
        saved = _parsed(cursor)
        before = saved or AccountCursor(
            account_alias=self._assignment.name,
            look_back_from=self._assignment.at - FIRST_LOOK_BACK,
        )
        destination = Destination(intake, MailIntake(self._assignment, intake), before.undelivered)
        visit = Visit(self._assignment)
        visit.read(lambda folder, examined: self._plan(before, folder, examined), destination)
        if visit.listed is None:
            return visit.report(), cursor

        renumbered = [f.name for f, reading in visit.readings.items() if _renumbered(before, f, reading)]
        warnings = [self._says.renumbered(renumbered)] if renumbered else []
        if cursor and not saved:
            warnings.append(self._says.cursor_unreadable())
        questions = () if cursor else (self._says.history_question(),)
        report = visit.report().model_copy(update={"warnings": tuple(warnings), "questions": questions})
        return report, self._advanced(before, visit).model_dump(mode="json")

    def collect_history(self, start: datetime, end: datetime, intake: Intake) -> SourceReport:
        task = self._assignment
        allowance = Allowance(task.home, task.settings, task.name, task.at)
        if pause := allowance.pause():
            return SourceReport(source=task.name, problems=(Notice(code=PAUSED, text=pause.text),))
        destination = Destination(intake, MailIntake(task, intake))
        with allowance.metering(gives_way=task.lane > 0) as meter:
            visit = Visit(task, meter)
            visit.read(lambda folder, examined: (Scope(start, end), self._series(examined)), destination)
        return visit.report()

    def _series(self, examined: Examined) -> str:
        return f"{self._login}.{examined.uidvalidity}"

    def _plan(self, cursor: AccountCursor, folder: Folder, examined: Examined) -> tuple[Scope, str]:
        at, series = self._assignment.at, self._series(examined)
        known = cursor.folders.get(folder.key)
        if known is None:
            return cursor.scope_by_date(cursor, at), series
        if not known.series.startswith(self._login):
            return cursor.scope_by_date(known, at), series
        if known.numbers_hold(examined):
            return cursor.scope_above(known, at), known.series
        if known.uidvalidity == examined.uidvalidity:
            series = f"{known.series}+"
        return cursor.scope_by_date(known, at), series

    def _advanced(self, before: AccountCursor, visit: Visit) -> AccountCursor:
        at = self._assignment.at
        listed = {folder.key for folder in visit.listed or ()}
        folders = {key: f.model_copy(update={"listed": key in listed}) for key, f in before.folders.items()}
        for folder, reading in visit.readings.items():
            if reading.confirmed:
                folders[folder.key] = FolderCursor(
                    mailbox=folder.name,
                    uidvalidity=reading.examined.uidvalidity,
                    series=reading.series,
                    last_uid=max(reading.highest_uid, reading.scope.above_uid or 0),
                    uid_next=reading.examined.uid_next,
                    overlap_from=reading.scope.since,
                    confirmed_at=at,
                    newest_received=reading.newest_received,
                )
        # A run that was cut short may not have asked again for what earlier runs were denied.
        settled = tuple(f"{folder.key}/{reading.series}/" for folder, reading in visit.readings.items())
        unasked = {key: runs for key, runs in before.undelivered.items() if not key.startswith(settled)}
        changes: dict[str, object] = {"folders": folders, "undelivered": unasked | visit.undelivered}
        if visit.confirmed:
            received = [r.newest_received for r in visit.readings.values() if r.newest_received]
            changes |= {"confirmed_at": at, "newest_received": max(received, default=None), "undelivered": {}}
            if before.is_ahead_of(at):
                changes["look_back_from"] = at - FIRST_LOOK_BACK
        return before.model_copy(update=changes)


def _parsed(cursor: Cursor | None) -> AccountCursor | None:
    try:
        return AccountCursor.model_validate(cursor) if cursor else None
    except ValidationError:
        return None


def _renumbered(cursor: AccountCursor, folder: Folder, reading: Reading) -> bool:
    """Nothing was renumbered in a folder that was or is empty, or that was deleted and made again."""
    known = cursor.folders.get(folder.key)
    if not (known and known.listed and known.last_uid and reading.examined.exists):
        return False
    return known.series != reading.series
