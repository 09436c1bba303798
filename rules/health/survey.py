"""Refill dates, the saved questions before a visit, and last month's measurements."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import TYPE_CHECKING, ClassVar

from rules.day_wording import spelt, with_weekday
from rules.health.measurements import DailyValue, HealthEnvelope, series, spread
from rules.health.supplies import Supply, is_medication, supplies
from rules.health.visits import is_clinical, is_for, is_question, is_visit, visits, visits_among
from rules.life.overview import Line, Part, by_day, coming, monthly, months, parts
from rules.life.snapshot import Interest, Snapshot, SnapshotEnvelope
from rules.life.surveyor import SnapshotSurveyor, fact_citation
from rules.plain_text import one_line
from rules.records.finding import Finding, Kind
from rules.records.survey import Bulletin, Survey

if TYPE_CHECKING:
    from rules.items.folded import Folded

HEALTH = "health"
# A run stores only the facts, since the items and events that it could read are those of the last brief.
OWN_FACTS = Interest(HEALTH, ledgers=(HEALTH, "medical"))
INTEREST = replace(OWN_FACTS, item=is_visit, event=lambda event: is_clinical(event.text))

_BEFORE_A_VISIT = timedelta(days=3)
_LONG_GONE = timedelta(days=30)  # a supply that had ended this long before it was told is history
_SUMMED_UP = timedelta(days=30)


class HealthSurveyor(SnapshotSurveyor):
    domain = HEALTH
    version = "health-v1"
    rules: ClassVar[Mapping[str, str]] = {
        "refill": "The day on which a supply runs out, by the count and the rate that you gave."
    }

    def survey(self, envelopes: Sequence[SnapshotEnvelope], today: date) -> Survey:
        survey = super().survey(_snapshots(envelopes), today)
        measured = {each.source_id: value for each in envelopes if (value := _measured(each))}
        lines = series(measured.values())
        # Each measure's last value stays, however old, for `cos health` to show.
        oldest, last = _month_before(today) - _SUMMED_UP, {each[-1] for each in lines}
        spent = (key for key, value in measured.items() if value.day < oldest and value not in last)
        bulletins = (*survey.bulletins, *_last_month(lines, today))
        return survey.model_copy(update={"bulletins": bulletins, "spent": (*survey.spent, *spent)})

    def audit(self, survey: Survey, envelopes: Sequence[SnapshotEnvelope]) -> list[str]:
        return super().audit(survey, _snapshots(envelopes))

    def look(self, envelope: SnapshotEnvelope, today: date) -> Survey:
        refills = (self._refill(envelope, each, today) for each in self._supplies(envelope.content))
        questions = _saved_questions(envelope.content)
        bulletins = tuple(_to_ask(questions, visits(envelope.content, today), {}))
        return Survey(day=today, findings=tuple(refills), bulletins=bulletins, reserved=questions)

    def overview(self, snapshot: Snapshot, today: date) -> list[Part]:
        booked = visits(snapshot, today)
        ending = [
            Line(text=_runs_out(each), day=each.runs_out, id=each.fact.fact_id)
            for each in self._supplies(snapshot)
        ]
        told = {each.id for each in booked}
        dated = [each for each in coming(snapshot.facts, today) if each.id not in told]
        told |= {each.id for each in dated}
        notes: dict[str, list[Line]] = {"Questions to ask": [], "Medication": [], "Other facts": []}
        for fact in snapshot.facts:
            heading = "Medication" if is_medication(fact) else "Other facts"
            heading = "Questions to ask" if is_question(fact) else heading
            if heading != "Other facts" or fact.fact_id not in told:
                notes[heading].append(Line(text=fact.statement, id=fact.fact_id))
        return parts({"Visits": booked, "Refills and other dates": by_day([*ending, *dated]), **notes})

    def _supplies(self, snapshot: Snapshot) -> list[Supply]:
        found = supplies((each for each in snapshot.facts if not is_question(each)), self.settings.zone)
        return [each for each in found if each.runs_out >= self.noted_on(each.fact) - _LONG_GONE]

    def _refill(self, envelope: SnapshotEnvelope, supply: Supply, today: date) -> Finding:
        fact = supply.fact
        return self.finding(
            envelope,
            f"refill {fact.first_id or fact.fact_id} {supply.starts}",
            "refill",
            Kind.TASK,
            _runs_out(supply),
            today,
            due=supply.runs_out,
            remarks=(f"Counted from {spelt(supply.starts)}.",),
            sentence=fact.statement,
            citation=fact_citation(fact),
        )


def measurement_lines(envelopes: Sequence[SnapshotEnvelope]) -> list[Line]:
    """Each measure's last value, and the thirty days that end with it."""
    lines = []
    for days in series(filter(None, map(_measured, envelopes))):
        recent = [each for each in days if each.day > days[-1].day - _SUMMED_UP]
        lines.append(Line(text=f"{days[-1]}" + f" ({spread(recent)})" * (len(recent) > 1), day=days[-1].day))
    return lines


def _measured(envelope: SnapshotEnvelope) -> DailyValue | None:
    return envelope.measured if isinstance(envelope, HealthEnvelope) else None


def _snapshots(envelopes: Sequence[SnapshotEnvelope]) -> list[SnapshotEnvelope]:
    return [each for each in envelopes if _measured(each) is None]


def _runs_out(supply: Supply) -> str:
    name = supply.name or "your medicine"
    return f"Refill {name}: the supply runs out"


def questions_to_ask(folded: "Folded") -> Iterator[Bulletin]:
    """For the visits that other domains tell of, so that the brief that learns of one has its questions."""
    survey = folded.survey
    if survey.reserved:
        booked = by_day(each for each in visits_among(folded.items, folded.witnesses) if each.day)
        yield from _to_ask(survey.reserved, booked, {each.key: each.lines for each in survey.bulletins})


def _saved_questions(snapshot: Snapshot) -> tuple[str, ...]:
    """No question is cut or left out, since this is the list to take along."""
    return tuple(
        f"{one_line(each.statement, 2000)} ({each.fact_id})" for each in snapshot.facts if is_question(each)
    )


def _to_ask(
    questions: Sequence[str], booked: Sequence[Line], listed: Mapping[str, Sequence[str]]
) -> Iterator[Bulletin]:
    """One for each day with a visit. It keeps what is `listed` under its key, for another visit that day."""
    for day in dict.fromkeys(each.day for each in booked if each.day):
        key, same_day = f"{HEALTH} questions {day}", [each for each in booked if each.day == day]
        lines = [
            each
            for each in questions
            if each in listed.get(key, ()) or any(is_for(each, visit) for visit in same_day)
        ]
        if lines:
            yield Bulletin(
                key=key,
                heading=f"To ask at your visit on {with_weekday(day)}",
                lines=(*lines, "Once one is answered: cos memory forget ID"),
                first_day=day - _BEFORE_A_VISIT,
                last_day=day,
            )


def _month_before(day: date) -> date:
    return (day.replace(day=1) - timedelta(days=1)).replace(day=1)


def _last_month(measures: Sequence[Sequence[DailyValue]], today: date) -> Iterator[Bulletin]:
    for first in months(today):
        start = _month_before(first)
        within = ([each for each in days if start <= each.day < first] for days in measures)
        if lines := [f"{days[0].name}: {spread(days)}" for days in within if days]:
            yield monthly(HEALTH, f"Measurements in {start:%B}", lines, first)
