"""What the operator promised in mail that they sent, and the later mail that keeps it."""

import re
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from rules.dates import DateReader, FoundDate
from rules.email.envelope import FolderRole, MailEnvelope
from rules.email.own_words import own_words
from rules.email.sentences import Sentences
from rules.horizons import standing
from rules.life.wording import any_of, choices
from rules.plain_text import one_line
from rules.records.base import Visibility
from rules.records.finding import Finding, Kind
from rules.records.settings import Settings
from rules.relationships.keeping import KEPT, PROMISE, RELATIONSHIPS
from rules.surveyor import plain_finding

_VERSION = "promises-v1"
_HANDING_OVER = "send"
_READ = 6000  # characters at the head of a message
_MOST = 5  # promises in one message
_FURTHEST = timedelta(days=366)
_QUOTED = re.compile(r'"[^"\n]{1,400}"|“[^”\n]{1,400}”|„[^“”\n]{1,400}[“”]|«[^»\n]{1,400}»')
_CLAUSE = re.compile(r"[;–—]| - |,? (?:but|so|aber|sondern|mais|donc|pero|así que) ", re.IGNORECASE)


class _Language:
    def __init__(self, code: str, pack: Mapping[str, Any]) -> None:
        self.code, self._pack = code, pack

    def _listed(self, key: str) -> str:
        return choices(self._pack.get(key, ""))

    def has(self, key: str, text: str) -> bool:
        return bool(any_of(self._pack[key]).search(text))

    def is_about(self, before: str) -> bool:
        return bool(
            re.search(rf"\b{self._listed('about')} (?:the |den |dem |el |le )?$", before, re.IGNORECASE)
        )

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        listed, joint = self._listed, r"(?:\s|(?<=['’]))"
        verb = f"(?:(?P<sends>{listed('sends')})|(?P<does>{listed('does')}))"
        late = f"(?:(?P<sends>{listed('late_sends')})|(?P<does>{listed('late_verbs')}))"
        fillers = f"(?:{listed('fillers')}{joint}){{0,{self._pack.get('gap', 0)}}}"
        forms = [
            f"(?:{listed('opens')}|^{listed('opens_sentence')}){joint}{fillers}{verb}",
            f"{listed('opens_late')} .{{0,120}}? {late}",
            f"(?:(?P<sends>{listed('sends_alone')})|(?P<does>{listed('does_alone')}))",
            *[f"{verb} {listed('opens')}"] * bool(self._pack.get("inverts")),
        ]
        return [re.compile(rf"(?<![\w'’]){each}(?!\w)", re.IGNORECASE) for each in forms]

    def undertaking(self, clause: str) -> re.Match[str] | None:
        return next(filter(None, (each.search(clause) for each in self._patterns)), None)


class PromiseReader:
    """`packs` holds each language's parsed promises.toml, by code."""

    def __init__(self, packs: Mapping[str, Mapping[str, Any]], dates: DateReader) -> None:
        self._languages = [_Language(code, pack) for code, pack in packs.items()]
        self._dates = dates

    def findings(self, envelope: MailEnvelope, settings: Settings, today: date) -> Iterator[Finding]:
        mail = envelope.content
        others = tuple(each for each in (*mail.to, *mail.cc) if each not in settings.addresses)
        if envelope.source_locator.role is not FolderRole.SENT or not others:
            return
        words = own_words(mail.subject, mail.text[:_READ])
        text = own_words("", words.covering_note).body if words.forwarded else words.body
        shared: dict[str, Any] = {
            "from_operator": True,
            "recipients": others,
            "message_id": mail.message_id,
            "replies_to": mail.references,
        }
        written = (envelope.source_time or envelope.received_at.astimezone(settings.zone)).date()
        hands_over = bool(mail.attachment_references) or any(
            each.has("delivers", text) for each in self._languages
        )
        # "Ich schicke dir heute die Fotos", with the photos attached, is no promise.
        promises = [
            (sentence, deed, found)
            for sentence, deed, found in self._promises(text, written, settings)
            if not (hands_over and deed == _HANDING_OVER and found.date == written)
        ]
        for number, (sentence, deed, found) in enumerate(promises[:_MOST]):
            day = found.date or min(found.candidates)
            level = standing(Kind.TASK, day, today, settings.horizons, urgent=False, capped=False)
            yield plain_finding(
                envelope,
                RELATIONSHIPS,
                _VERSION,
                PROMISE,
                Kind.TASK,
                f'You promised {others[0]}: "{one_line(sentence, 100)}"',
                part=f"{PROMISE} {number}",
                sentence=sentence,
                visibility=level or Visibility.REVIEW,
                due=found.date,
                due_text=found.text,
                due_candidates=found.candidates,
                remarks=(found.assumption,) * bool(found.assumption),
                references=(deed,),
                **shared,
            )
        if hands_over and all(deed != _HANDING_OVER for _, deed, _ in promises):
            yield plain_finding(
                envelope,
                RELATIONSHIPS,
                _VERSION,
                KEPT,
                Kind.RECORD,
                "",
                part=KEPT,
                references=(_HANDING_OVER,),
                **shared,
            )

    def _promises(self, text: str, written: date, settings: Settings) -> Iterator[tuple[str, str, FoundDate]]:
        """Each one's sentence, what was promised, and its day."""
        for sentence in _sentences(
            _QUOTED.sub(lambda quoted: "…" if quoted[0].count(" ") > 2 else quoted[0], text)
        ):
            for language, clause in (
                (each, part) for part in _CLAUSE.split(sentence) for each in self._languages
            ):
                said = language.undertaking(clause)
                if not said or "?" in clause or language.has("doubts", sentence):
                    continue
                # "Don't worry, I'll send it" denies nothing of the promise.
                own = clause[clause.rfind(",", 0, said.start()) + 1 :]
                if language.has("denies", own[: (own + ",").index(",")]):
                    continue
                if day := self._day(clause, said.start(), language, written, settings):
                    yield sentence, _HANDING_OVER if said["sends"] else said["does"].lower(), day

    def _day(
        self, clause: str, start: int, language: _Language, written: date, settings: Settings
    ) -> FoundDate | None:
        """The first after the promise; or else the last before it, as in "On Friday I'll send it"."""
        found = [
            each
            for each in self._dates.find(
                clause, today=written, order=settings.date_order, language=language.code
            )
            if written <= (each.date or max(each.candidates)) <= written + _FURTHEST
            and not language.is_about(clause[: each.start])
        ]
        ahead = [each for each in found if each.start >= start]
        leading = [each for each in found if len(clause[each.end : start].split()) <= 1]
        return next(iter(ahead or leading[-1:]), None)


def _sentences(text: str) -> Iterator[str]:
    sentences, at = Sentences(f"\n{text}"), 1
    while at <= len(text):
        start, at = sentences.at(at)
        yield " ".join(text[max(start - 1, 0) : at - 1].split())
