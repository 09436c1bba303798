"""What may be kept of an occurrence. A description is looked at for work wording, and never stored."""

import re
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from rules.calendar.snapshot import CalendarEnvelope, Entry
from rules.email.boundary import Correspondents, Side, is_operator, is_work, mentions_work, side_of
from rules.email.redaction import first_secret_among, redact
from rules.plain_text import one_line
from rules.records.base import sha256
from rules.records.settings import Settings

if TYPE_CHECKING:
    from rules.calendar.event import Event, Occurrence

WORK_TITLE = "A work event"
_WAY_IN = re.compile(
    r"\b(?:pass ?code|password|passwort|kenncode|pwd?|pin|(?:meeting|conference|webinar) (?:id|number)|zoom"
    r"|(?:access|door|entry|gate|lockbox) code)\b(?: is)?[\s:=#]*(?=\S*\d{3})\S+(?: \d+)*"
    r"|\b(?:pass ?code|password|passwort|kenncode|pwd)\s*[:=]\s*\S+"
    r"|\bpass ?code \S+|,,[\d*#,]+"
    r"|\b[\w.-]{0,60}(?:zoom\.us|meet\.google\.com|meet\.jit\.si|teams\.\w+\.com|webex\.com|whereby\.com)/\S+",
    re.I,
)
# Outlook leaves a cancelled meeting in place under a new title, until it is removed by hand.
_CALLED_OFF = re.compile(r"\s*(?:cancell?ed(?: event)?|abgesagt|annulée?|cancelad[oa])\s?:", re.I)
_NUMBERED = re.compile(r"[a-z]{0,5}[-_]?\d{1,6}", re.I)


class _Words(NamedTuple):
    title: str
    location: str
    work: bool


class Keeper:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._words: dict[tuple[object, ...], _Words] = {}  # a series is judged once

    def entry(self, occurrence: "Occurrence", file: str) -> Entry | None:
        event, settings = occurrence.event, self._settings
        if _CALLED_OFF.match(event.title):
            return None
        key = (
            event.title,
            event.location,
            event.description,
            event.organizer,
            event.attendees,
            event.calendar_name,
        )
        if key not in self._words:
            self._words[key] = self._judged(event)
        first, last = occurrence.days(settings.zone)
        timed = isinstance(occurrence.start, datetime)
        return Entry(
            id=sha256(f"{series_key(event.series, file)} {occurrence.slot}")[:24],
            series=series_key(event.series, file),
            file=file,
            day=first,
            last_day=last,
            starts=occurrence.start if timed else None,
            ends=occurrence.end if timed else None,
            repeats=bool(occurrence.slot),
            task=event.is_task,
            free=event.free,
            declined=any(
                is_operator(address, settings) or address in settings.work.addresses
                for address in event.declined_by
            ),
            **self._words[key]._asdict(),
        )

    def _judged(self, event: "Event") -> _Words:
        work = self._settings.work
        people = Correspondents(event.organizer, event.attendees)
        title, location = _without_secrets(event.title, 100), _without_secrets(event.location, 60)
        texts = (event.title, event.location, event.description, event.calendar_name, title, location)
        if (
            side_of(people, self._settings) is not Side.PERSONAL
            or ("@" in event.calendar_name and is_work(event.calendar_name.strip().lower(), work))
            or any(mentions_work(text, work) for text in texts)
        ):
            return _Words(WORK_TITLE, "", True)
        return _Words(title or "(no title)", location, False)


def series_key(series: str, file: str) -> str:
    """Hashed, since a UID often holds an address. One that is a mere number means nothing in another file."""
    return sha256(f"{file} {series}" if _NUMBERED.fullmatch(series) else series)[:12]


def work_breach(envelope: CalendarEnvelope, settings: Settings) -> str | None:
    worded = any(
        each.work and (each.title != WORK_TITLE or each.location) for each in envelope.content.entries
    )
    if worded or any(mentions_work(text, settings.work) for text in envelope.wordings()):
        return "it holds the words of a work event"
    return None


def secret_breach(envelope: CalendarEnvelope) -> str | None:
    kind = first_secret_among(envelope.wordings())
    return f"an event's title or place holds {kind}" if kind else None


def _without_secrets(text: str, limit: int) -> str:
    return redact(_WAY_IN.sub("[code]", one_line(text, 2000)), limit=limit).text if text else ""
