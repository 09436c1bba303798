"""What the inbox holds: entries, and the tombstones that mark them read."""

from enum import StrEnum

from pydantic import Field

from rules.records.base import Instant, Notice, Record


class EntryKind(StrEnum):
    WARNING = "warning"  # a brief had it at its top
    ALERT = "alert"  # raised outside a run; the next brief carries it once
    DIGEST = "digest"
    PROPOSAL = "proposal"
    TASK = "task"
    WATCH = "watch"
    HEARTBEAT = "heartbeat"


class InboxEntry(Record):
    schema_name: str = Field("inbox-entry/v1", alias="schema")
    entry_id: str
    at: Instant
    kind: EntryKind
    notice: Notice
    details: tuple[str, ...] = ()
    key: str = ""  # no second entry with this key is ever taken
    unless: str = ""  # the code of a brief's own warning that would say the same
    domain: str = ""  # whose records it quotes, if any
    urgent: bool = False  # it is worth a brief of its own

    def row(self) -> "InboxRow":
        code, text = self.notice.code, self.notice.text
        return InboxRow(
            id=self.entry_id, at=self.at, kind=self.kind, code=code, text=text, details=self.details
        )


class Ack(Record):
    schema_name: str = Field("inbox-ack/v1", alias="schema")
    acked: str
    at: Instant
    via: str


class InboxRow(Record):
    """An entry as the command line, the page and MCP all show it."""

    id: str
    at: Instant
    kind: EntryKind
    code: str
    text: str
    details: tuple[str, ...] = ()


class Unread(Record):
    """export/inbox.json, newest first."""

    schema_name: str = Field("inbox/v1", alias="schema")
    unread: tuple[InboxRow, ...] = ()
