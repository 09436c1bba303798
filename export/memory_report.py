"""Facts and questions as the commands print them."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import Any
from zoneinfo import ZoneInfo

from resources.memory.keeper import Kept
from rules.admin.recurrence import recurrence, recurs
from rules.admin.survey import INTEREST
from rules.day_wording import spelt
from rules.health.supplies import supplies
from rules.health.visits import is_question
from rules.memory.fact import Fact, FactDate, Role
from rules.memory.questions import Asked
from rules.records.settings import Horizons, Settings

_Stated = tuple[Fact, str]  # a record, and whether it is current, superseded or forgotten
_NO_FACTS = 'There are no facts. To add one, run: cos remember "passport expires 3 March 2027"'


def fact_row(fact: Fact, state: str) -> dict[str, Any]:
    return {"id": fact.fact_id, "state": state, **fact.model_dump(mode="json")}


def kept_row(kept: Kept) -> dict[str, Any]:
    return fact_row(kept.fact, "current") | {
        "is_new": kept.is_new,
        "redacted": kept.redacted,
        "questions": [each.published().model_dump() for each in kept.questions],
    }


def kept_text(kept: Kept, settings: Settings) -> str:
    fact = kept.fact
    opening = "Remembered as" if kept.is_new else "Already remembered as"
    lines = [f"{opening} {fact.fact_id}, under {fact.domain}: {fact.statement}"]
    lines += (f"  {line}" for line in _understood(kept, settings))
    if fact.domain not in settings.assistant.hidden_domains:
        lines.append(f"  An assistant on cos mcp can see {fact.domain}. If that is wrong, forget this fact.")
    return "\n".join(lines)


def _understood(kept: Kept, settings: Settings) -> Iterator[str]:
    fact, horizons = kept.fact, settings.horizons
    today = fact.recorded_at.astimezone(settings.zone).date()
    supply = next(supplies([fact], settings.zone), None) if fact.domain == "health" else None
    for dated in fact.dates:
        days = " or ".join(f"{day:%a} {spelt(day)} ({day})" for day in dated.days)
        yield f"Date: {days}. {dated.assumption}".rstrip()
        if dated.role is Role.DEADLINE and max(dated.days) < today:
            yield f"  That day has passed, so it is overdue. To correct it: cos memory amend {fact.fact_id}"
        elif not (supply and dated.role is Role.PAST):
            yield f"  {_what_follows(dated, fact, horizons)}"
    if fact.domain == "health" and is_question(fact):
        yield "It is in the brief in the days before a visit, until you forget it."
    elif supply:
        yield f"The supply runs out on {spelt(supply.runs_out)} ({supply.runs_out}). You are reminded."
    elif recurs(fact) and fact.domain in INTEREST.ledgers:
        yield _next_turn(fact, today)
    elif not fact.dates:
        yield "No date was found, so there will be no reminder. cos search finds it."
    yield from (f"Document: {each.name}. Place: {each.location}." for each in fact.document_references)
    if kept.redacted:
        yield "A secret, link or id number was taken out, and is stored nowhere."
    if fact.supersedes:
        yield f"It replaces {' and '.join(fact.supersedes)}."
    if fact.contradicts:
        yield f"It contradicts {' and '.join(fact.contradicts)}. Until you choose, all of them stand."
    for question in kept.questions:
        yield f"Question: {question.text}"
        yield f"  To settle it, run: cos answer {question.id} 1 (or 2)"


def _next_turn(fact: Fact, today: date) -> str:
    if not (rule := recurrence(fact, today)):
        return f"It recurs, but has no day to count from. To give one: cos memory amend {fact.fact_id}"
    day = next(day for day in rule.occurrences() if day >= today)
    return f"It recurs, and you are reminded each time. The next is {day:%a} {spelt(day)} ({day})."


def _what_follows(dated: FactDate, fact: Fact, horizons: Horizons) -> str:
    if dated.role is Role.REVIEW:
        return "From that day the brief asks you to review it, until you record an outcome."
    if dated.role is Role.PAST and min(dated.days) > fact.recorded_at.date():
        return "It is only recorded, so there will be no reminder."
    if dated.role is Role.PAST:
        return "That is past, so there will be no reminder."
    if dated.role is not Role.DEADLINE:
        again = ", every year" * (dated.role is Role.YEARLY) + ", for each reading" * dated.is_ambiguous
        return f"It is in the brief from {horizons.review} days before, until the day has passed{again}."
    day = "the earlier reading" if dated.is_ambiguous else "it"
    if fact.is_legal:
        early = " and ".join(map(str, horizons.legal_reminders))
        reminders = f"You are reminded {early} days before {day}. " * bool(early)
        return f"{reminders}It is at act from {horizons.legal_act} days before, until you close it."
    return f"It is at review from {horizons.review} days before {day}, and at act from {horizons.act}."


def fact_listing(facts: Sequence[_Stated]) -> str:
    lines = []
    for domain, own in groupby(facts, key=lambda each: each[0].domain):
        lines += ["", domain.upper()]
        for fact, state in own:
            days = (" or ".join(map(str, each.days)) for each in fact.dates if each.role is not Role.PAST)
            notes = "; ".join([*days, *[state] * (state != "current")])
            lines.append(f"  {fact.fact_id}  {fact.statement}" + f"  ({notes})" * bool(notes))
    return "\n".join(lines[1:]) or _NO_FACTS


def fact_history(chain: Sequence[_Stated], zone: ZoneInfo) -> str:
    lines = []
    for fact, state in chain:
        links = {"supersedes": fact.supersedes, "contradicts": fact.contradicts, "forgets": fact.retracts}
        notes = [f"{link} {', '.join(ids)}" for link, ids in links.items() if ids]
        notes += [f"from {fact.source.source_id}", state]
        lines.append(
            f"{fact.recorded_at.astimezone(zone):%Y-%m-%d %H:%M}  {fact.fact_id}  {'; '.join(notes)}"
        )
        lines += [f"    {fact.statement}"] * bool(fact.statement)
    return "\n".join(lines) or _NO_FACTS


def question_row(asked: Asked) -> dict[str, Any]:
    return asked.question.model_dump(mode="json") | {
        "status": asked.status.value,
        "asked_at": asked.at.isoformat(),
        "answer": asked.fact_id or None,
    }
