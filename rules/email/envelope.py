"""The stored form of one message."""

import datetime as dt
from decimal import Decimal
from enum import StrEnum
from typing import Literal

from pydantic import Field

from rules.records.base import Instant, Record
from rules.records.envelope import Citation, Envelope


class FolderRole(StrEnum):
    MAIL = "mail"
    SENT = "sent"
    DRAFTS = "drafts"
    JUNK = "junk"
    TRASH = "trash"


class Withheld(StrEnum):
    """Why an envelope has no text."""

    IDENTITY = "identity"
    MIXED_WORK = "mixed_work"
    UNREADABLE = "unreadable"


class MailLocator(Record):
    """Where the message was first seen. It locates the message, and is no part of its identity."""

    mailbox: str
    role: FolderRole = FolderRole.MAIL
    uidvalidity: int | None = None
    uid: int | None = None
    file: str | None = None


class Attachment(Record):
    filename: str
    mime_type: str
    provider_locator: str = ""


class AccountMark(Record):
    """Stands for a redacted card or account number, so that two mentions of it can be matched."""

    last_four: str
    keyed_hash: str


DateRole = Literal["expiry", "deadline", "appointment", "hearing", "other"]


class RoleDate(Record):
    role: DateRole
    date: dt.date | None
    candidates: tuple[dt.date, ...] = ()


class IdentityDigest(Record):
    """All that is kept of the body of identity mail: no free text, yet enough to judge it again."""

    signals: tuple[str, ...] = ()
    dates: tuple[RoleDate, ...] = ()
    amount: Decimal | None = None
    currency: str | None = None


class MailContent(Record):
    """Decoded and redacted. Addresses are bare and in lower case; message ids have no angle brackets."""

    sender: str = Field("", alias="from")
    sender_name: str = ""
    to: tuple[str, ...] = ()
    cc: tuple[str, ...] = ()
    to_operator: bool = True
    subject: str = ""
    text: str = ""
    text_cut: bool = False
    attachment_references: tuple[Attachment, ...] = ()
    accounts: tuple[AccountMark, ...] = ()
    message_id: str = ""
    references: tuple[str, ...] = ()  # References, then In-Reply-To
    list_headers: dict[str, str] = Field(default_factory=dict)  # List-*, Precedence, Auto-Submitted
    authentication_results: str = ""  # the top header alone: a sender can forge those below it
    flags: tuple[str, ...] = ()
    withheld: Withheld | None = None
    identity: IdentityDigest | None = None


class MailEnvelope(Envelope):
    source_locator: MailLocator
    content: MailContent
    received_at: Instant
    known_sender: bool = False  # seen before outside Junk and Trash, or written to by the operator
    normalizer_version: int = 1

    def quotable(self) -> str:
        return f"{self.content.subject}\n{self.content.text}"

    def citation(self) -> Citation:
        return Citation(
            source_id=self.source_id,
            subject=self.content.subject,
            sender=self.content.sender,
            sender_name=self.content.sender_name,
            received_at=self.received_at,
            sent_at=self.source_time,
            account=self.account_alias,
            folder=self.source_locator.mailbox,
        )


def with_known_sender(line: bytes) -> bytes:
    """A `MailEnvelope`'s line with `known_sender` set, without parsing it. No text follows that field."""
    before, found, after = line.rpartition(b',"known_sender":false')
    return b'%b,"known_sender":true%b' % (before, after) if found else line
