"""From what a reader fetched to the envelope that may be stored."""

import hmac
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property, lru_cache
from pathlib import Path

from resources.mail.body_text import body_text
from resources.mail.encodings import decode_parameter
from resources.mail.headers import Headers
from resources.mail.structure import Part, RawMail, attachments, is_cut, text_parts
from resources.mail.tidy_text import tidy_line
from rules.email.boundary import Side, holds_work, is_operator, side_of, without_work
from rules.email.envelope import (
    AccountMark,
    Attachment,
    IdentityDigest,
    MailContent,
    MailEnvelope,
    MailLocator,
    Withheld,
)
from rules.email.redaction import Redacted, redact, redact_identity_line
from rules.records.base import sha256
from rules.records.settings import Settings

MAX_TEXT = 20_000

_MAX_LINE = 1_000
_MAX_RECIPIENTS = 100
_MAX_ATTACHMENTS = 100
_MBOX_QUOTING = re.compile(r"^>+(?=From )", re.M)


@dataclass(frozen=True)
class Origin:
    provider: str
    account: str
    run_id: str
    at: datetime


class Normalizer:
    """Never raises over a message. `key` keys the hashes of account numbers; without one, none is kept."""

    def __init__(
        self, settings: Settings, origin: Origin, key: bytes = b"", rule_pack: Path | None = None
    ) -> None:
        self._settings = settings
        self._origin = origin
        self._key = key
        self._rule_pack = rule_pack

    def envelope(self, raw: RawMail, headers: Headers, locator: MailLocator, known: bool) -> MailEnvelope:
        return self.storable(raw, headers, locator, known, self.text(raw, headers))

    def unreadable(self, raw: RawMail, headers: Headers, locator: MailLocator, known: bool) -> MailEnvelope:
        return self.storable(raw, headers, locator, known, None)

    def preview(self, raw: RawMail, headers: Headers, locator: MailLocator) -> MailEnvelope:
        """Redacted, with nothing withheld: for showing to the operator, never for storing."""
        content = self._content(raw, headers, locator, self.text(raw, headers))
        content = content.model_copy(update={"to_operator": True})
        return self._wrap(content, self._source_id(content, headers, locator), raw, headers, locator, False)

    def text(self, raw: RawMail, headers: Headers) -> str | None:
        """The first half of `envelope`: not yet redacted, and None if it can't be read."""
        if headers.is_empty:
            return None
        try:
            return body_text(raw, self._settings.zone)
        except Exception:  # whatever a sender can provoke in a parser, the other messages go on
            return None

    def storable(
        self, raw: RawMail, headers: Headers, locator: MailLocator, known: bool, text: str | None
    ) -> MailEnvelope:
        content = self._content(raw, headers, locator, text)
        source_id = self._source_id(content, headers, locator)
        work = self._settings.work
        mixed = side_of(headers.correspondents, self._settings) is not Side.PERSONAL
        if mixed or holds_work(content, work):
            content = without_work(content, work).model_copy(update={"withheld": Withheld.MIXED_WORK})
        else:
            sent_on = (headers.date or raw.received_at or self._origin.at).date()
            content = self._without_identity(content, headers.subject, text, sent_on)
        return self._wrap(content, source_id, raw, headers, locator, known)

    @cached_property
    def _identity_digest(self) -> Callable[[MailContent, date], IdentityDigest | None]:
        from resources.rule_packs import email_judge

        return email_judge(self._settings, self._rule_pack)[0].identity_digest

    def _without_identity(
        self, content: MailContent, subject: str, text: str | None, sent_on: date
    ) -> MailContent:
        evidence = content
        if "[id]" in content.text or "[id]" in content.subject:
            with_ids = {
                "subject": redact(subject[:_MAX_LINE], keep_ids=True).text,
                "text": redact((text or "")[: 5 * MAX_TEXT], keep_ids=True).text[:MAX_TEXT],
            }
            evidence = content.model_copy(update=with_ids)
        judge = self._identity_digest
        try:
            digest = judge(evidence, sent_on)
        except Exception:  # text that can't be shown to be harmless is not kept
            return content.model_copy(update={"text": "", "accounts": (), "withheld": Withheld.UNREADABLE})
        if digest is None:
            return content
        files = tuple(
            file.model_copy(update={"filename": redact_identity_line(file.filename, sent_on)})
            for file in content.attachment_references
        )
        kept: dict[str, object] = {"attachment_references": files}
        kept["subject"] = redact_identity_line(content.subject, sent_on)
        if text is not None:
            kept |= {"text": "", "accounts": (), "withheld": Withheld.IDENTITY, "identity": digest}
        return content.model_copy(update=kept)

    def _content(self, raw: RawMail, headers: Headers, locator: MailLocator, text: str | None) -> MailContent:
        body = redact(text or "", limit=MAX_TEXT, beside=headers.subject[:_MAX_LINE])
        subject = redact(headers.subject, limit=_MAX_LINE, codes=body.codes)
        recipients = headers.to + headers.cc
        return MailContent(
            sender=headers.sender,
            sender_name=_line(headers.sender_name),
            to=headers.to[:_MAX_RECIPIENTS],
            cc=headers.cc[:_MAX_RECIPIENTS],
            to_operator=not self._settings.addresses
            or any(is_operator(address, self._settings) for address in recipients),
            subject=subject.text,
            text=body.text,
            text_cut=text is not None and (body.cut or is_cut(raw.root)),
            attachment_references=_attachments(raw.root, locator),
            accounts=self._marks(subject, body),
            message_id=headers.message_id,
            references=headers.references,
            list_headers={name: _line(value) for name, value in headers.list_headers.items()},
            authentication_results=_line(headers.authentication_results, 2 * _MAX_LINE),
            flags=tuple(map(tidy_line, raw.flags)),
            withheld=Withheld.UNREADABLE if text is None else None,
        )

    def _marks(self, *places: Redacted) -> tuple[AccountMark, ...]:
        numbers = dict.fromkeys(number for place in places for number in place.accounts if self._key)
        return tuple(
            AccountMark(last_four=number[-4:], keyed_hash=account_hash(number, self._key))
            for number in numbers
        )

    def _source_id(self, content: MailContent, headers: Headers, locator: MailLocator) -> str:
        """Hashes the redacted text: from a hash of the original, a card's hidden digits could be guessed."""
        text = _MBOX_QUOTING.sub("", content.text) if ">From " in content.text else content.text
        sent = str(int(headers.date.timestamp())) if headers.date else ""
        facts = [content.message_id, content.sender, sent, content.subject, text]
        if not content.message_id:
            facts += [*content.to, *(file.filename for file in content.attachment_references)]
            if content.withheld:
                facts += [self._origin.account, locator.model_dump_json()]
        return f"email:{sha256(chr(0).join(facts))[:24]}"

    def _wrap(
        self,
        content: MailContent,
        source_id: str,
        raw: RawMail,
        headers: Headers,
        locator: MailLocator,
        known: bool,
    ) -> MailEnvelope:
        origin = self._origin
        if locator.file:
            # A saved message is usually named after its subject.
            is_private = content.withheld in (Withheld.MIXED_WORK, Withheld.IDENTITY)
            locator = locator.model_copy(update={"file": None if is_private else _line(locator.file)})
        return MailEnvelope(
            source_id=source_id,
            provider=origin.provider,
            account_alias=origin.account,
            observed_at=origin.at,
            source_time=headers.date,
            content_hash=f"sha256:{sha256(content.model_dump_json())}",
            collection_id=origin.run_id,
            sensitivity=("personal", "identity") if content.identity else ("personal",),
            source_locator=locator,
            content=content,
            received_at=raw.received_at or headers.date or origin.at,
            known_sender=known,
        )


def account_hash(number: str, key: bytes) -> str:
    """The same for every spelling of one card or account number."""
    compact = "".join(filter(str.isalnum, number)).upper()
    return hmac.digest(key, compact.encode(), "sha256").hex()[:32]


@lru_cache(maxsize=1024)  # a sender's name and list headers come with each of their messages
def _line(text: str, limit: int = _MAX_LINE) -> str:
    return redact(text, limit=limit).text if text else ""


def _attachments(root: Part, locator: MailLocator) -> tuple[Attachment, ...]:
    files = attachments(root)[:_MAX_ATTACHMENTS]
    charset = next((part.params.get("charset", "") for part in text_parts(root)), "") if files else ""
    place = locator.mailbox if locator.uid is None else f"{locator.mailbox}/{locator.uid}"
    references = []
    for part in files:
        name = decode_parameter(part.disposition_params, "filename", charset) or decode_parameter(
            part.params, "name", charset
        )
        if name := _line(tidy_line(name)):
            references.append(
                Attachment(
                    filename=name,
                    mime_type=tidy_line(part.mime_type)[:100],
                    provider_locator=f"{place}/{part.number}",
                )
            )
    return tuple(references)
