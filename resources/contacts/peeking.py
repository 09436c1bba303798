"""A quick look at who has written since the last collection. It reads headers alone, and stores nothing."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from resources.credentials import read_password
from resources.imap.connection import Connection, RefusedError
from resources.imap.cursor import AccountCursor, FolderCursor
from resources.imap.folders import Folder, folders_to_read
from resources.imap.login import log_in
from resources.imap.problems import Problems
from resources.imap.syntax import Fields, number
from resources.imap.wire import Patience
from resources.mail.headers import Headers, read_headers
from resources.mail.mail_intake import MailIntake
from resources.mail.structure import HEADER_FIELDS
from resources.mail_folder.folder_names import roles_of
from resources.mail_folder.layout import list_mail
from resources.mail_folder.reader import mail_root
from resources.sources import Assignment, Cursor, Intake
from resources.webhooks.posting import KIND
from resources.webhooks.reader import WebhookReader, key_of
from rules.email.envelope import FolderRole

_SECONDS = 30  # for all the accounts together
_NEWEST = 200  # of each folder; more than that between two looks can wait for the brief
_HEADING = f"RFC822.SIZE BODY.PEEK[HEADER.FIELDS ({' '.join(HEADER_FIELDS)})]"


def _imap(assignment: Assignment, cursor: Cursor | None, intake: Intake) -> Iterator[Headers]:
    if not cursor:
        return
    name, source, known = assignment.name, assignment.source, AccountCursor.model_validate(cursor).folders
    share = _SECONDS / sum(each.kind == source.kind for each in assignment.settings.sources.values())
    patience = Patience(silence=share / 2, deadline=time.monotonic() + share)
    mail = MailIntake(assignment, intake)
    connection = log_in(source, read_password(name, source), patience, Problems(name, source))
    try:
        for folder in folders_to_read(connection, source.skip_folders):
            if folder.role is FolderRole.MAIL and folder.key in known:
                for uid, header, size in _above(connection, folder, known[folder.key]):
                    # A message that was only moved has a new UID too.
                    if mail.wants(header, size, f"{folder.key}/{uid}", folder.role):
                        yield read_headers(header)
    finally:
        connection.close(politely=True)


def _above(connection: Connection, folder: Folder, cursor: FolderCursor) -> Iterator[tuple[int, bytes, int]]:
    answers: dict[int, Fields] = {}
    with suppress(RefusedError):
        examined = connection.examine(folder.wire_name)
        if cursor.numbers_hold(examined) and examined.uid_next != cursor.last_uid + 1:
            above = sorted(connection.search(f"UID {cursor.last_uid + 1}:*"))
            # "UID n:*" always matches the last message, even when its UID is below n.
            if new := [uid for uid in above if uid > cursor.last_uid][-_NEWEST:]:
                connection.fetch(new, _HEADING, answers)
    for uid, fields in answers.items():
        if isinstance(header := fields.get("BODY[HEADER.FIELDS]"), bytes):
            yield uid, header, number(fields.get("RFC822.SIZE"))


def _mail_folder(assignment: Assignment, cursor: Cursor | None, intake: Intake) -> Iterator[Headers]:
    if not cursor:
        return
    root = mail_root(assignment.source)
    listing = list_mail(root)
    roles = roles_of(listing.places, root)
    known = {*cursor.get("older_keys", ()), *intake.located(entry.key for entry in listing.entries)}
    for entry in listing.entries:
        if entry.key not in known and (entry.labelled or roles[entry.place]) is FolderRole.MAIL:
            with suppress(OSError):
                yield read_headers(entry.header())


def _webhook(assignment: Assignment, cursor: Cursor | None, intake: Intake) -> Iterator[Headers]:
    for path in WebhookReader(assignment).waiting(intake):
        yield read_headers(f"From: {assignment.source.user}\nMessage-ID: <{key_of(path)}>\n".encode())


PEEKS: dict[str, Callable[[Assignment, Cursor | None, Intake], Iterator[Headers]]] = {
    "imap": _imap,
    "mail-folder": _mail_folder,
    KIND: _webhook,
}
