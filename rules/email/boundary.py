"""Which side of the line between work and personal life a message is on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import TYPE_CHECKING

from rules.records.envelope import Envelope
from rules.records.settings import Settings, Work

if TYPE_CHECKING:
    from rules.email.envelope import MailContent

_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]++@[\w.-]++")
_QUOTED_FIELD = re.compile(
    r"[>\s*]*+(?:from|to|cc|bcc|reply-to|sender|von|an|kopie|de|à|a|pour|para|copie)\s?\*?\s?:", re.I
)
_ATTRIBUTION = re.compile(r"\b(?:wrote|writes|schrieb|a\sécrit|escribió)\b", re.I)
_REACH = 100


class Side(Enum):
    PERSONAL = "personal"
    MIXED = "mixed"
    WORK = "work"


@dataclass(frozen=True)
class Correspondents:
    sender: str
    recipients: tuple[str, ...] = ()
    relays: tuple[str, ...] = ()  # who sent it on, where it was delivered, and where replies go


def is_work(address: str, work: Work) -> bool:
    if not (work.domains or work.addresses):
        return False
    domain = address.rpartition("@")[2]
    return _is_among(address, work.addresses) or any(
        domain == name or domain.endswith(f".{name}") for name in work.domains
    )


def is_operator(address: str, settings: Settings) -> bool:
    return _is_among(address, settings.addresses)


def side_of(people: Correspondents, settings: Settings) -> Side:
    """What the addresses alone show. Mail is work when nobody personal takes part but the operator."""
    work = settings.work
    if not (work.domains or work.addresses):
        return Side.PERSONAL
    if not any(is_work(address, work) for address in (people.sender, *people.recipients, *people.relays)):
        return Side.PERSONAL
    personal = {address for address in people.recipients if not is_work(address, work)}
    others = {address for address in personal if not is_operator(address, settings)}
    if is_work(people.sender, work):
        # It reached this mailbox, so a lone unknown recipient is an alias of the operator's.
        alone = not others or len(personal) == 1
        return Side.WORK if alone else Side.MIXED
    only_to_work = any(is_work(address, work) for address in people.recipients) and not (
        others if is_operator(people.sender, settings) else personal
    )
    return Side.WORK if only_to_work else Side.MIXED


def holds_work(content: "MailContent", work: Work) -> bool:
    """Whether the words quote work mail or use a work term. Merely naming a work address is neither."""
    if not (work.domains or work.addresses or work.terms):
        return False
    names = [attachment.filename for attachment in content.attachment_references]
    words = "\n".join([content.subject, content.sender_name, *names, content.text])
    return _has_term(words, work.terms) or _quotes_work(content.text, work)


def mentions_work(text: str, work: Work) -> bool:
    """The same test, for text that is not mail."""
    return _has_term(text, work.terms) or _quotes_work(text, work)


def wording_breach(envelope: Envelope, settings: Settings) -> str | None:
    """The work guard of a domain whose records have words and no correspondents."""
    return "it uses a work term" if mentions_work(envelope.quotable(), settings.work) else None


def without_work(content: "MailContent", work: Work) -> "MailContent":
    """What a mixed thread may keep: its personal correspondents, and its flags."""
    name = content.sender_name
    is_personal = not is_work(content.sender, work)
    name_is_safe = is_personal and "@" not in name and not _has_term(name, work.terms)
    return type(content)(
        sender=content.sender if is_personal else "",
        sender_name=name if name_is_safe else "",
        to=tuple(address for address in content.to if not is_work(address, work)),
        cc=tuple(address for address in content.cc if not is_work(address, work)),
        to_operator=content.to_operator,
        flags=content.flags,
    )


def _is_among(address: str, known: Iterable[str]) -> bool:
    local, _, domain = address.rpartition("@")
    return address in known or f"{local.partition('+')[0]}@{domain}" in known


@lru_cache(maxsize=8)
def _term_pattern(terms: tuple[str, ...]) -> re.Pattern[str] | None:
    phrases = [
        r"[\s>_-]+".join(map(re.escape, words)) for term in terms if (words := term.casefold().split())
    ]
    return re.compile(rf"(?:{'|'.join(phrases)})(?![^\W_])") if phrases else None


def _has_term(text: str, terms: tuple[str, ...]) -> bool:
    pattern = _term_pattern(terms)
    if pattern is None:
        return False
    folded = text.casefold()
    return any(not folded[max(m.start() - 1, 0) : m.start()].isalnum() for m in pattern.finditer(folded))


def _quotes_work(text: str, work: Work) -> bool:
    lower = text.lower() if "@" in text else ""
    if not any(name.rpartition("@")[2] in lower for name in (*work.domains, *work.addresses)):
        return False
    for found in _ADDRESS.finditer(lower):
        if not is_work(found[0].strip(".'"), work):
            continue
        # A long list of recipients wraps, so the field's name may be on the line above.
        *above, line = lower[max(found.start() - 4 * _REACH, 0) : found.start()].split("\n")
        wrapped = above and above[-1].endswith((",", ";", "<")) and _QUOTED_FIELD.match(above[-1])
        around = lower[max(found.start() - _REACH, 0) : found.end() + _REACH]
        if wrapped or _QUOTED_FIELD.match(line) or _ATTRIBUTION.search(around):
            return True
    return False
