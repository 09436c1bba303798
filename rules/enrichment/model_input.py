"""All that a model is shown of one message. The verifier builds it again, and checks claims against it."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from rules.email.envelope import FolderRole, MailEnvelope
from rules.email.guards import secret_breach, work_breach
from rules.email.own_words import own_words
from rules.email.sentences import Sentences
from rules.plain_text import one_line
from rules.records.settings import Settings

ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]++@[\w-]++(?:\.[\w-]++)*+")

# With the instructions and a reply, this fits the 4,096 tokens that small local servers start with.
_MOST_CHARACTERS = 2400
_MOST_SENTENCES = 40


class ModelInput(NamedTuple):
    source_id: str
    sender: str  # a name and a domain, never an address
    sent_on: date
    subject: str
    body: tuple[str, ...]  # its sentences
    bulk: bool = False  # decides its turn, and is not sent

    @property
    def sentences(self) -> tuple[str, ...]:
        """What may be quoted."""
        return (self.subject, *self.body) if self.subject else self.body

    def fields(self) -> dict[str, str]:
        return {
            "sender": self.sender,
            "date": self.sent_on.isoformat(),
            "subject": self.subject,
            "text": "\n".join(self.body),
        }


def mail_input(envelope: MailEnvelope, settings: Settings) -> ModelInput | None:
    """None for mail that no model may see. The collector's guards are asked again, in case it erred."""
    content = envelope.content
    if (
        envelope.source_locator.role is not FolderRole.MAIL
        or envelope.sensitivity != ("personal",)
        or content.withheld
        or content.identity
        or work_breach(envelope, settings)
        or secret_breach(envelope)
    ):
        return None
    words = own_words(content.subject, content.text)
    shown = ModelInput(
        source_id=envelope.source_id,
        sender=f"{_masked(content.sender_name, 80)} ({one_line(content.sender.rpartition('@')[2], 80)})",
        sent_on=(envelope.source_time or envelope.received_at.astimezone(settings.zone)).date(),
        subject=_masked(words.subject, 300),
        body=tuple(_first_sentences(words.body)),
        bulk=bool(content.list_headers),
    )
    return shown if shown.sentences else None


def _first_sentences(body: str) -> Iterator[str]:
    text = f"subject\n{body}"  # the splitter takes a first line for the subject
    sentences, at, room, count = Sentences(text), text.index("\n") + 1, _MOST_CHARACTERS, 0
    while at < len(text) and count < _MOST_SENTENCES:
        end = sentences.at(at)[1]
        sentence = _masked(text[at:end], _MOST_CHARACTERS)
        if len(sentence) > room:
            return
        if any(map(str.isalnum, sentence)):
            room, count = room - len(sentence), count + 1
            yield sentence
        at = end


def _masked(text: str, limit: int) -> str:
    return one_line(ADDRESS.sub("[address]", text), limit)
