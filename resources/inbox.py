"""The one way in for whatever asks for the operator's attention, and the one record of what was read."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime

from resources.files import write_atomically
from resources.home import Home
from resources.ledger import Ledger
from rules.errors import InputError
from rules.inbox import new_warnings
from rules.items.evidence import ALPHABET
from rules.plain_text import one_line
from rules.records.base import Notice
from rules.records.inbox import Ack, EntryKind, InboxEntry, Unread

_ID_LENGTH = 6  # longer than an item's, so that the two are not confused


class Inbox:
    def __init__(self, home: Home) -> None:
        self._home = home
        # One file holds both. Each view passes over the other's lines.
        self._entries = Ledger(home.ledger("inbox"), InboxEntry)
        self._acks = Ledger(home.ledger("inbox"), Ack)

    def newest_first(self) -> Iterator[InboxEntry]:
        return self._entries.newest_first()

    def read_ids(self) -> set[str]:
        return {ack.acked for ack in self._acks}

    def unread(self) -> list[InboxEntry]:
        """Newest first."""
        read = self.read_ids()
        return [entry for entry in self.newest_first() if entry.entry_id not in read]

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
            if key and any(each.key == key for each in self.newest_first()):
                return None
            return self._append([entry])[0]

    def take_warnings(self, at: datetime, warnings: Iterable[Notice], before: Iterable[Notice]) -> None:
        """A brief's warnings. `before` are the previous brief's: one that still stands is entered once."""
        with self._changing():
            news = new_warnings(warnings, before, list(self._entries), self.read_ids())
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
        entries, named = {entry.entry_id: entry for entry in self._entries}, []
        for typed in typed_ids:
            if (entry := entries.get(typed.strip().strip("[]()#.,:").lower())) is None:
                raise InputError(
                    f'The inbox has no entry "{one_line(typed, 40)}". Nothing was changed. '
                    "To list them, run: cos inbox list --all"
                )
            named.append(entry)
        return named

    def _append(self, unnamed: Sequence[InboxEntry]) -> list[InboxEntry]:
        taken, named = {entry.entry_id for entry in self._entries} | {""}, []
        for entry in unnamed:
            entry_id = ""
            while entry_id in taken:
                entry_id = "".join(secrets.choice(ALPHABET) for _ in range(_ID_LENGTH))
            taken.add(entry_id)
            named.append(entry.model_copy(update={"entry_id": entry_id}))
        self._entries.append(*named)
        return named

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
