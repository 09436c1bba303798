"""What must never be in a stored envelope. Each reason is in our own words, and quotes nothing."""

from functools import lru_cache

from rules.email.boundary import holds_work, is_work
from rules.email.envelope import MailEnvelope, Withheld
from rules.email.redaction import first_secret
from rules.records.settings import Settings

_first_secret_recalled = lru_cache(maxsize=2048)(first_secret)


def work_breach(envelope: MailEnvelope, settings: Settings) -> str | None:
    content = envelope.content
    for address in (content.sender, *content.to, *content.cc):
        if is_work(address, settings.work):
            return "it has a work correspondent"
    if content.withheld is Withheld.MIXED_WORK and (
        content.text or content.subject or content.attachment_references or content.identity
    ):
        return "it is a mixed work thread that kept its content"
    if holds_work(content, settings.work):
        return "it quotes work mail or uses a work term"
    return None


def secret_breach(envelope: MailEnvelope) -> str | None:
    content = envelope.content
    is_identity = (
        content.withheld is Withheld.IDENTITY
        or content.identity is not None
        or "identity" in envelope.sensitivity
    )
    if is_identity and content.text:
        return "it is identity mail that kept its body"
    for place, text in (("its subject", content.subject), ("its text", content.text)):
        if text and (kind := first_secret(text)):
            return f"{place} holds {kind}"
    recurring = [
        ("its sender's name", content.sender_name),
        ("its authentication results", content.authentication_results),
        *(("an attachment's name", attachment.filename) for attachment in content.attachment_references),
        *(("a list header", value) for value in content.list_headers.values()),
    ]
    for place, text in recurring:
        if text and (kind := _first_secret_recalled(text)):
            return f"{place} holds {kind}"
    return None
