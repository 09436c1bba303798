"""Turning a post into the envelope that mail would have given. The post itself is never stored."""

import re
from datetime import datetime
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime
from typing import Annotated

from pydantic import AwareDatetime, BeforeValidator, Field

from resources.drop import DropKind, add_drop, drop_key, parsed_body
from resources.home import Home
from resources.mail.headers import read_headers
from resources.mail.mime import parse_message
from resources.mail.normalizer import Normalizer, Origin
from resources.own_secrets import own_secret
from rules.contacts.book import address_in
from rules.email.boundary import Side, side_of
from rules.email.envelope import MailEnvelope, MailLocator
from rules.errors import InputError
from rules.plain_text import one_line
from rules.records.base import Record
from rules.records.settings import Settings

KIND = "webhook"
MOST_BYTES = 65_536
_MOST_KEPT = 5000
_MESSAGE_ID = re.compile(r"[\w.:@+=/#-]{1,200}", re.ASCII)


def _member(name: str) -> BeforeValidator:
    """For a value that may come bare, or as one member of an object."""
    return BeforeValidator(lambda value: value.get(name, "") if isinstance(value, dict) else value)


class _Post(Record):
    """Other members are ignored. In particular, a sender can't declare its own urgency."""

    message_id: str | int | None = None
    created_at: AwareDatetime | None = None
    sender: Annotated[str | None, _member("address")] = Field(None, alias="from")
    subject: str | None = None
    body: str | None = None
    attachments: Annotated[tuple[Annotated[str, _member("filename")], ...], Field(max_length=100)] = ()


class Posted(Record):
    """What waits in the drop folder. Work mail leaves no envelope."""

    envelope: MailEnvelope | None


def drop_kind(name: str) -> DropKind:
    return DropKind(f"webhooks/{name}", Posted.model_validate_json, most_waiting=_MOST_KEPT)


def accept_post(home: Home, settings: Settings, name: str, body: bytes, header_id: str, at: datetime) -> bool:
    """False if this sender has posted this message id before. The signature is the caller's to check."""
    post, sender = parsed_body(_Post, body), settings.sources[name].user.lower()
    message_id = header_id if post.message_id is None else str(post.message_id)
    if not _MESSAGE_ID.fullmatch(message_id):
        raise _refusal("message_id: give up to 200 letters, digits or any of . : @ + = / # - _")
    if post.sender and address_in(post.sender) != sender:
        raise _refusal(f"from: this key signs only for {sender}")
    if not (post.subject or post.body):
        raise _refusal("Give a subject, a body or both")
    kind = drop_kind(name)
    if any(home.drop(kind.name).glob(f"[!.]*-{drop_key(message_id)}.{kind.suffix}")):
        return False
    raw = parse_message(_as_mail(post, message_id, sender, settings, at), received_at=at)
    headers, envelope = read_headers(raw.header, raw.root), None
    if side_of(headers.correspondents, settings) is not Side.WORK:
        key = own_secret(home, "redaction").encode()
        normalizer = Normalizer(settings, Origin(KIND, name, "", at), key, home.rule_pack("email"))
        envelope = normalizer.envelope(raw, headers, MailLocator(mailbox=KIND), known=True)
    add_drop(home, kind, Posted(envelope=envelope).model_dump_json().encode(), at, message_id)
    return True


def _as_mail(post: _Post, message_id: str, sender: str, settings: Settings, at: datetime) -> bytes:
    mail = EmailMessage(policy.SMTPUTF8)
    mail.set_content(post.body or "", cte="base64")
    for name in post.attachments:
        mail.add_attachment(b"", "application", "octet-stream", filename=one_line(name) or "attachment")
    fields = {
        "From": sender,
        "To": ", ".join(settings.addresses[:1]),
        "Subject": post.subject or "",
        "Date": format_datetime(post.created_at or at.astimezone(settings.zone)),
        "Message-ID": f"<{message_id}>",
    }
    header = "".join(f"{name}: {one_line(value, 2000)}\r\n" for name, value in fields.items())
    return header.encode() + mail.as_bytes()


def _refusal(fault: str) -> InputError:
    return InputError(f"{fault}. Nothing was stored.", "drop_invalid")
