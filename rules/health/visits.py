"""Visits to a clinician, whichever source tells of them, and the questions saved for each."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from typing import TYPE_CHECKING

from rules.life.overview import Line, by_day
from rules.life.snapshot import Snapshot
from rules.life.wording import any_of
from rules.memory.fact import MEMORY, Fact, Role
from rules.records.envelope import Citation
from rules.records.finding import Kind
from rules.records.publication import PublishedItem
from rules.records.survey import Witness

if TYPE_CHECKING:
    from rules.items.item import Item

_FIELDS = {
    "teeth": any_of("dentist*, dental, orthodont*, hygienist, zahnarzt*, zahnärzt*"),
    "eyes": any_of("optometr*, optician*, ophthalm*, eye test, eye exam, eye doctor, augenarzt*"),
    "body": any_of("physio*, osteopath*, chiropract*, podiatr*, kiné*, fisio*"),
    "mind": any_of("therapist, psycholog*, psychiatr*, counsel*ing, counsellor, psychother*"),
    "medicine": any_of(
        """doctor*, gp, physician, specialist, surgeon, nurse, midwife, hospital, cardiolog*, dermatolog*,
        oncolog*, neurolog*, gynaecolog*, gynecolog*, endocrinolog*, urolog*, rheumatolog*, paediatric*,
        pediatric*, obstetric*, gastroenterolog*, arzt*, ärzt*, hausarzt*, médecin, médico, médica"""
    ),
}
_CARE = any_of(
    """dr, clinic*, medical, health, check-up, checkup, blood test, mri, x-ray, ultrasound, mammogram,
    colonoscopy, vaccination, telehealth, klinik*, praxis, clinique, hôpital, clínica, docteur"""
)
_ANIMALS = any_of("vet, vets, veterinar*, tierarzt*, vétérinaire")
_BOOKED = any_of("appointment, appt, visit, consult*, scan, surgery, follow-up, termin, rendez-vous, cita")
_ASKS = any_of("ask, question*, mention, bring up, discuss, frag*, demander, preguntar, pregunta")
_DOCTOR = re.compile(r"\b[Dd]r\.? ((?:[A-Z][\w'’-]+ ?)+)")


def is_clinical(text: str) -> bool:
    return bool(_CARE.search(text) or _fields(text)) and not _ANIMALS.search(text)


def is_visit(item: PublishedItem) -> bool:
    return _is_visit(item, item.sources)


def visits_among(items: Iterable["Item"], witnesses: Iterable[Witness]) -> Iterator[Line]:
    """Those that mail, a memo or a calendar tells of."""
    for item in items:
        if item.is_live and _is_visit(item, (piece.finding.source_citation for piece in item.evidence)):
            day = item.happens_on or item.due or min(item.due_candidates, default=None)
            yield Line(text=item.title, day=day, id=item.id)
    for each in witnesses:
        if each.kind is Kind.APPOINTMENT and is_clinical(each.text):
            yield Line(text=each.text, day=each.day)


def _is_visit(item: "Item | PublishedItem", sources: Iterable[Citation]) -> bool:
    booked = item.kind is Kind.APPOINTMENT or "appointment_change" in item.reasons
    cited = (f"{each.sender_name} {each.subject}" for each in sources)
    return booked and item.domain != MEMORY and is_clinical(" ".join([item.title, *cited]))


def is_question(fact: Fact) -> bool:
    return "?" in fact.statement or bool(_ASKS.search(fact.statement))


def visits(snapshot: Snapshot, today: date) -> list[Line]:
    """From today on. Two sources may tell of one visit, so it may stand twice."""
    told = (
        Line(text=fact.subject or fact.statement, day=day, id=fact.fact_id)
        for fact in snapshot.facts
        for day in _booked(fact)
    )
    mailed = (Line(text=each.title, day=each.happens_on or each.due, id=each.id) for each in snapshot.items)
    planned = (Line(text=each.text, day=each.day) for each in snapshot.events)
    return by_day(each for each in {*told, *mailed, *planned} if each.day and each.day >= today)


def suits(question: Fact, visit: Line) -> bool:
    return is_for(question.statement, visit)


def is_for(question: str, visit: Line) -> bool:
    """A question that is missed costs more than one too many, so only a plain mismatch leaves it out."""
    pairs = ((read(question), read(visit.text)) for read in (_fields, _doctors))
    return not any(asked and seen and asked.isdisjoint(seen) for asked, seen in pairs)


def _booked(fact: Fact) -> Iterator[date]:
    if is_clinical(fact.statement) or _BOOKED.search(fact.statement):
        yield from (day for each in fact.dates if each.role is Role.OCCASION for day in each.days)


def _fields(text: str) -> set[str]:
    return {name for name, words in _FIELDS.items() if words.search(text)}


def _doctors(text: str) -> set[str]:
    return {word.casefold() for name in _DOCTOR.findall(text) for word in re.findall(r"\w{2,}", name)}
