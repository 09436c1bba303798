"""Contacts' birthdays and anniversaries. One that a fact gives too is left to the memory domain."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import ClassVar

from rules.day_wording import day_and_month
from rules.life.overview import Line, Part, by_day, coming, parts
from rules.life.snapshot import Interest, Person, Snapshot, SnapshotEnvelope
from rules.life.surveyor import SnapshotSurveyor
from rules.life.wording import any_of, words_of
from rules.memory.dating import next_yearly
from rules.memory.fact import Fact, Role
from rules.records.base import Notice
from rules.records.finding import Finding, Kind
from rules.records.publication import PublishedItem
from rules.records.survey import Survey
from rules.relationships.keeping import KEPT, PROMISE, RELATIONSHIPS

_NOTICE = 97  # days: the 90 of `cos upcoming`, and the week for which the domain rests
_LEAP_YEAR = 2000
_OCCASIONS = {
    "birthday": any_of("birthday, bday, born, geburtstag, anniversaire, cumpleaños"),
    "anniversary": any_of("anniversary, wedding, hochzeitstag, anniversaire de mariage, aniversario"),
}


def _is_yearly(fact: Fact) -> bool:
    return any(each.role is Role.YEARLY for each in fact.dates)


def is_promise(item: PublishedItem) -> bool:
    return PROMISE in item.reasons


INTEREST = Interest(
    RELATIONSHIPS,
    ledgers=(RELATIONSHIPS, "admin"),
    fact=lambda fact: fact.domain == RELATIONSHIPS or (_is_yearly(fact) and any(_kinds(fact))),
    people=True,
    item=is_promise,
)


@dataclass(frozen=True)
class _Occasion:
    people: tuple[Person, ...]
    kind: str
    day: date  # in a leap year, so that every day exists
    year: int | None

    @property
    def names(self) -> str:
        return " and ".join(each.name for each in self.people)

    def title(self, day: date) -> str:
        years = day.year - self.year if self.year else 0
        age = f" (turns {years})" if self.kind == "birthday" else f" ({years} years)"
        return f"{self.names}: {self.kind}" + age * (years > 1)


class RelationshipSurveyor(SnapshotSurveyor):
    domain = RELATIONSHIPS
    version = "relationships-v1"
    rules: ClassVar[Mapping[str, str]] = {
        "birthday": "The birthday that your contacts give for this person.",
        "anniversary": "The anniversary that your contacts give for this person.",
        PROMISE: "In mail that you sent, you said that you would do something by a day.",
        KEPT: "Later in the thread you attached something, or said that it was there.",
        "spoken_promise": "In a memo, you said that you promised someone something.",
    }

    def look(self, envelope: SnapshotEnvelope, today: date) -> Survey:
        snapshot = envelope.content
        near = (each for each in _untold(snapshot) if (next_yearly(each.day, today) - today).days <= _NOTICE)
        return Survey(
            day=today,
            findings=tuple(self._finding(envelope, each, today) for each in near),
            questions=tuple(_disagreements(snapshot)),
        )

    def overview(self, snapshot: Snapshot, today: date) -> list[Part]:
        carded = (
            Line(text=each.title(day), day=day)
            for each in _untold(snapshot)
            for day in [next_yearly(each.day, today)]
        )
        told = (
            Line(text=fact.subject or fact.statement, day=next_yearly(dated.days[0], today), id=fact.fact_id)
            for fact in snapshot.facts
            for dated in fact.dates
            if dated.role is Role.YEARLY
        )
        return parts(
            {
                "Promises": by_day(
                    Line(text=each.title, day=each.day, id=each.id) for each in snapshot.items
                ),
                "Dates": by_day([*carded, *told, *coming(snapshot.facts, today)]),
                "Notes": (
                    Line(text=each.statement, id=each.fact_id) for each in snapshot.facts if not each.dates
                ),
            }
        )

    def _finding(self, envelope: SnapshotEnvelope, occasion: _Occasion, today: date) -> Finding:
        day, contact_id = next_yearly(occasion.day, today), occasion.people[0].contact_id
        cited = {
            "source_id": f"contact:{contact_id}",
            "subject": f"{occasion.names}: {occasion.kind} on {day_and_month(occasion.day)}",
            "sender_name": "your contacts",
        }
        return self.finding(
            envelope,
            f"{contact_id} {occasion.kind} {day.year}",
            occasion.kind,
            Kind.APPOINTMENT,
            occasion.title(day),
            today,
            happens_on=day,
            remarks=("It is on 29 February, which this year lacks.",) * (day.day != occasion.day.day),
            citation=envelope.citation().model_copy(update=cited),
        )


def _occasions(people: Iterable[Person]) -> list[_Occasion]:
    """Two cards of one person make one birthday, and those of a couple one anniversary."""
    found: dict[tuple[object, ...], _Occasion] = {}
    for person in people:
        name = frozenset(words_of(person.name))
        for kind, written in (("birthday", person.birthday), ("anniversary", person.anniversary)):
            if not written:
                continue
            day = date.fromisoformat(f"{_LEAP_YEAR}{written[-6:]}")
            year = int(written[:4]) if written[0].isdigit() else None
            key = (kind, day, year if kind == "anniversary" and year else name)
            known = found.setdefault(key, _Occasion((person,), kind, day, year))
            is_new = all(name != frozenset(words_of(each.name)) for each in known.people)
            found[key] = replace(known, people=known.people + (person,) * is_new, year=known.year or year)
    return list(found.values())


def _kinds(fact: Fact) -> Iterator[str]:
    return (kind for kind, words in _OCCASIONS.items() if words.search(fact.statement))


def _days(fact: Fact, kind: str) -> list[date]:
    yearly = (each for each in fact.dates if each.role is Role.YEARLY and kind in _kinds(fact))
    return [day.replace(year=_LEAP_YEAR) for each in yearly for day in each.days]


def _untold(snapshot: Snapshot) -> Iterator[_Occasion]:
    for occasion in _occasions(snapshot.people):
        same_day = [fact for fact in snapshot.facts if occasion.day in _days(fact, occasion.kind)]
        if not any(_is_about(fact, occasion) for fact in same_day):
            yield occasion


def _is_about(fact: Fact, occasion: _Occasion) -> bool:
    """Given the same day, a first name is enough; "our anniversary" needs none."""
    said = words_of(fact.statement)
    ours = occasion.kind == "anniversary" and said[0] in ("our", "my", "wedding", "anniversary")
    firsts = (name[0] for each in occasion.people if (name := words_of(each.name)))
    return ours or any(first in said or f"{first}s" in said for first in firsts)


def _disagreements(snapshot: Snapshot) -> Iterator[Notice]:
    """Only a whole name shows that two different days are about one person."""
    for occasion in _occasions(snapshot.people):
        for fact in snapshot.facts:
            days = _days(fact, occasion.kind)
            if len(days) == 1 and occasion.day not in days and _names_in_full(fact, occasion.people):
                text = (
                    f"Is the {occasion.kind} of {occasion.names} on {day_and_month(occasion.day)}, as your "
                    f"contacts say, or on {day_and_month(days[0])}, as {fact.fact_id} says? "
                    "You are reminded of both."
                )
                yield Notice(code="relationships_two_dates", text=text)


def _names_in_full(fact: Fact, people: Sequence[Person]) -> bool:
    said = set(words_of(fact.statement))
    return any(len(name := set(words_of(each.name))) > 1 and name <= said for each in people)
