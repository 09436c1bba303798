"""From facts to the envelopes of the memory domain: one for each date that is, or was, to be kept."""

from collections.abc import Iterator
from datetime import date

from rules.day_wording import day_and_month
from rules.memory.dating import next_yearly
from rules.memory.fact import MEMORY, Fact, FactDate, Facts, Role
from rules.records.base import Instant, Record, sha256
from rules.records.envelope import Citation, Envelope
from rules.records.finding import Kind

# A birthday that has just passed should not be announced again at once.
_YEARLY_NOTICE = 45  # days


class Reminder(Record):
    """With no date, it withdraws its series, and holds none of the fact's words."""

    fact_id: str
    domain: str
    recorded_at: Instant
    series: str  # the same through every amendment, so the item keeps its id
    kind: Kind = Kind.NOTE
    statement: str = ""
    subject: str = ""
    date: FactDate | None = None

    @property
    def source_id(self) -> str:
        return f"{MEMORY}:{self.domain}:{self.fact_id}:{sha256(self.series)[:8]}"


def cited_fact(source_id: str) -> tuple[str, str] | None:
    """The domain and id of the fact behind a source id, if it is a reminder's."""
    origin, *parts = source_id.split(":")
    return (parts[0], parts[1]) if origin == MEMORY and len(parts) == 3 else None


class FactEnvelope(Envelope):
    content: Reminder

    def quotable(self) -> str:
        return self.content.statement

    def citation(self) -> Citation:
        reminder = self.content
        return Citation(
            source_id=self.source_id,
            subject=reminder.statement or "(withdrawn)",
            sender="",
            sender_name=f"your fact {reminder.fact_id}",
            received_at=reminder.recorded_at,
            account=MEMORY,
            folder=reminder.domain,
        )


def reminders(facts: Facts, today: date) -> list[Reminder]:
    """The last word on every series. What was amended before a run read it is never copied anywhere."""
    last: dict[str, Reminder] = {}
    for fact in facts.records.values():
        if ender := facts.ended_by.get(fact.fact_id):
            cause = {"fact_id": ender.fact_id, "domain": ender.domain, "recorded_at": ender.recorded_at}
            last |= {each.series: Reminder(series=each.series, **cause) for each in _of(fact, today)}
    last |= {each.series: each for fact in facts.standing for each in _of(fact, today)}
    return list(last.values())


def _of(fact: Fact, today: date) -> Iterator[Reminder]:
    if not fact.reminds:
        return
    for place, dated in enumerate(each for each in fact.dates if each.role not in (Role.PAST, Role.REVIEW)):
        kind = Kind.APPOINTMENT
        if dated.role is Role.DEADLINE:
            kind = Kind.LEGAL if fact.is_legal else Kind.TASK
        series = f"{fact.first_id or fact.fact_id} {kind} {place}"
        for suffix, occurrence in _occurrences(dated, today):
            yield Reminder(
                fact_id=fact.fact_id,
                domain=fact.domain,
                recorded_at=fact.recorded_at,
                series=series + suffix,
                kind=kind,
                statement=fact.statement,
                subject=fact.subject or fact.statement,
                date=occurrence,
            )


def _occurrences(dated: FactDate, today: date) -> Iterator[tuple[str, FactDate]]:
    """An occasion ends with its day, so each reading of an ambiguous one needs a reminder of its own."""
    if dated.role is Role.DEADLINE:
        yield "", dated
        return
    for reading, day in enumerate(dated.days):
        other = " or ".join(map(day_and_month, dated.days))
        said = f'"{dated.text}" may be {other}.' if dated.is_ambiguous else dated.assumption
        coming = next_yearly(day, today) if dated.role is Role.YEARLY else day
        if coming == day or (coming - today).days <= _YEARLY_NOTICE:
            year = f" {coming.year}" if dated.role is Role.YEARLY else ""
            yield f" {reading}{year}", dated.model_copy(update={"days": (coming,), "assumption": said})
