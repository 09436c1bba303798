"""The one way in for whatever asks for the operator's attention, and the one record of what was read."""

import secrets
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import TypeVar

from resources.files import write_atomically
from resources.home import Home
from resources.ledger import Ledger
from resources.ledger_index import AMONG, LedgerIndex, follow, listed
from rules.errors import InputError
from rules.inbox import new_warnings
from rules.items.evidence import ALPHABET
from rules.plain_text import one_line
from rules.records.base import Notice
from rules.records.inbox import Ack, EntryKind, InboxEntry, Unread

T = TypeVar("T")

_ID_LENGTH = 6  # longer than an item's, so that the two are not confused
_SCHEMA = """
CREATE TABLE entries (place INTEGER PRIMARY KEY, id TEXT, kind TEXT, code TEXT, key TEXT, urgent_at REAL);
CREATE INDEX by_id ON entries (id);
CREATE TABLE acks (id TEXT PRIMARY KEY) WITHOUT ROWID;
"""


class Inbox:
    def __init__(self, home: Home) -> None:
        self._home = home
        # One file holds both. Each view passes over the other's lines.
        self._entries = Ledger(home.ledger("inbox"), InboxEntry)
        self._acks = Ledger(home.ledger("inbox"), Ack)
        self._index = LedgerIndex(home.index("inbox"), _SCHEMA)

    def newest_first(self) -> Iterator[InboxEntry]:
        return self._entries.newest_first()

    def read_ids(self) -> set[str]:
        return self._ids("acks")

    def unread(self) -> list[InboxEntry]:
        """Newest first."""
        return self._where("id NOT IN acks")[::-1]

    def after(self, entry_id: str, kind: EntryKind) -> list[InboxEntry]:
        """Oldest first, read or not. An id that the inbox lacks gives all of that kind."""
        start = "SELECT coalesce(max(place), -1) FROM entries WHERE id = ?"
        return self._where(f"place > ({start}) AND kind = ?", entry_id, kind.value)

    def last_urgent(self, by: datetime) -> InboxEntry | None:
        last = self._where("place = (SELECT max(place) FROM entries WHERE urgent_at <= ?)", by.timestamp())
        return next(iter(last), None)

    def entry(self, typed_id: str) -> InboxEntry:
        return self._named([typed_id])[0]

    def deliver(
        self,
        at: datetime,
        kind: EntryKind,
        notice: Notice,
        details: Sequence[str] = (),
        *,
        key: str = "",
        unless: str = "",
        domain: str = "",
        urgent: bool = False,
    ) -> InboxEntry | None:
        """None, and nothing is added, if an entry with this `key` was ever delivered."""
        entry = InboxEntry(
            entry_id="",
            at=at,
            kind=kind,
            notice=notice,
            details=tuple(details),
            key=key,
            unless=unless,
            domain=domain,
            urgent=urgent,
        )
        with self._changing():
            if key and self._where("key = ?", key):
                return None
            return self._append([entry])[0]

    def take_warnings(self, at: datetime, warnings: Iterable[Notice], before: Iterable[Notice]) -> None:
        """A brief's warnings. `before` are the previous brief's: one that still stands is entered once."""
        with self._changing():
            given = list(warnings)
            alike = self._where(f"code {AMONG}", listed(warning.code for warning in given))
            news = new_warnings(given, before, alike, self.read_ids())
            self._append([InboxEntry(entry_id="", at=at, kind=EntryKind.WARNING, notice=n) for n in news])

    def ack(self, typed_ids: Iterable[str], at: datetime, via: str = "cli") -> list[str]:
        """Returns the ids that were unread until now. With an unknown id among them, nothing changes."""
        with self._changing():
            read = self.read_ids()
            ids = dict.fromkeys(entry.entry_id for entry in self._named(typed_ids))
            fresh = [entry_id for entry_id in ids if entry_id not in read]
            self._acks.append(*(Ack(acked=entry_id, at=at, via=via) for entry_id in fresh))
        return fresh

    def _named(self, typed_ids: Iterable[str]) -> list[InboxEntry]:
        wanted = {typed: typed.strip().strip("[]()#.,:").lower() for typed in typed_ids}
        entries = {entry.entry_id: entry for entry in self._where(f"id {AMONG}", listed(wanted.values()))}
        named = []
        for typed, entry_id in wanted.items():
            if (entry := entries.get(entry_id)) is None:
                raise InputError(
                    f'The inbox has no entry "{one_line(typed, 40)}". Nothing was changed. '
                    "To list them, run: cos inbox list --all"
                )
            named.append(entry)
        return named

    def _append(self, unnamed: Sequence[InboxEntry]) -> list[InboxEntry]:
        taken, named = self._ids("entries") | {""}, []
        for entry in unnamed:
            entry_id = ""
            while entry_id in taken:
                entry_id = "".join(secrets.choice(ALPHABET) for _ in range(_ID_LENGTH))
            taken.add(entry_id)
            named.append(entry.model_copy(update={"entry_id": entry_id}))
        self._entries.append(*named)
        return named

    def _where(self, condition: str, *values: object) -> list[InboxEntry]:
        query = f"SELECT place FROM entries WHERE {condition} ORDER BY place"
        return self._look(lambda index: self._entries.at(row[0] for row in index.execute(query, values)))

    def _ids(self, table: str) -> set[str]:
        return set(self._look(lambda index: [row[0] for row in index.execute(f"SELECT id FROM {table}")]))

    def _look(self, work: Callable[[sqlite3.Connection], list[T]]) -> list[T]:
        def caught_up(index: sqlite3.Connection) -> list[T]:
            for place, entry in follow(index, self._entries, lambda: index.execute("DELETE FROM entries")):
                marks = (entry.entry_id, entry.kind.value, entry.notice.code, entry.key)
                urgent_at = entry.at.timestamp() if entry.urgent else None
                index.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", (place, *marks, urgent_at))
            for _, ack in follow(index, self._acks, lambda: index.execute("DELETE FROM acks")):
                index.execute("REPLACE INTO acks VALUES (?)", [ack.acked])
            return work(index)

        return self._index.use(caught_up) if self._entries.path.exists() else []

    @contextmanager
    def _changing(self) -> Iterator[None]:
        from filelock import FileLock

        with FileLock(self._home.lock("inbox"), mode=0o600):
            yield
            with suppress(OSError):  # the ledger has the change, and the next brief writes this copy again
                self._export()

    def _export(self) -> None:
        path = self._home.exported_inbox
        content = Unread(unread=tuple(entry.row() for entry in self.unread())).model_dump_json().encode()
        if path.read_bytes() != content if path.exists() else self._entries.path.exists():
            write_atomically(path, content)
