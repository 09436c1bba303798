"""Questions, folded from their events. A question is told once, and then waits without blocking anything."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from pydantic import Field

from rules.day_wording import spelt
from rules.memory.fact import Fact, Facts, short_id
from rules.plain_text import one_line
from rules.records.base import Instant, Notice, Record
from rules.records.publication import PublishedQuestion

IN_A_BRIEF = 3
AMBIGUOUS_DATE = "ambiguous_date"
CONTRADICTION = "contradiction"
# These describe a fault. Every run asks them again while it lasts, and they lapse with it.
WHILE_IT_LASTS = frozenset({"credential"})


class DomainNotice(Notice):
    """A survey's question. Whoever may not see its domain may not see it."""

    domain: str


class Question(Record):
    id: str
    code: str
    text: str
    domain: str = ""  # of the facts that it is about
    about: tuple[str, ...] = ()  # it lapses once one of these facts no longer stands
    choices: tuple[str, ...] = ()

    @classmethod
    def of(cls, notice: Notice) -> "Question":
        domain = notice.domain if isinstance(notice, DomainNotice) else ""
        question_id = short_id("q", f"{notice.code} {notice.text}", 5)
        return cls(id=question_id, code=notice.code, text=notice.text, domain=domain)

    def published(self) -> PublishedQuestion:
        return PublishedQuestion(id=self.id, code=self.code, text=self.text)


class Status(StrEnum):
    ASKED = "asked"
    TOLD = "told"  # a brief has carried it
    ANSWERED = "answered"
    DISMISSED = "dismissed"
    LAPSED = "lapsed"


class QuestionEvent(Record):
    schema_name: str = Field("question-event/v1", alias="schema")
    question_id: str
    status: Status
    at: Instant
    question: Question | None = None  # when it is asked
    fact_id: str = ""  # the answer


@dataclass(frozen=True)
class Asked:
    question: Question
    at: datetime
    status: Status
    fact_id: str = ""

    @property
    def is_open(self) -> bool:
        return self.status in (Status.ASKED, Status.TOLD)


def fold_questions(events: Iterable[QuestionEvent]) -> dict[str, Asked]:
    """What the operator has answered or dismissed is never asked again."""
    asked: dict[str, Asked] = {}
    for event in events:
        known = asked.get(event.question_id)
        if known and known.status in (Status.ANSWERED, Status.DISMISSED):
            continue
        if event.question:
            asked[event.question_id] = Asked(event.question, event.at, event.status)
        elif known:
            asked[event.question_id] = replace(known, status=event.status, fact_id=event.fact_id)
    return asked


def next_to_tell(asked: Iterable[Asked]) -> list[Question]:
    """A fault first, then a doubt about a date, then the rest in the order of their asking."""
    waiting = [each.question for each in asked if each.status is Status.ASKED]
    return sorted(waiting, key=lambda each: (each.code not in WHILE_IT_LASTS, not each.about))[:IN_A_BRIEF]


def doubts(fact: Fact, facts: Facts) -> Iterator[Question]:
    """Only one date is asked about at a time, since the answer makes a new fact with doubts of its own."""
    if dated := next((each for each in fact.dates if each.is_ambiguous), None):
        first, second = map(spelt, dated.days[:2])
        text = f'In "{one_line(fact.statement, 100)}", is "{dated.text}" (1) {first} or (2) {second}?'
        yield _about(AMBIGUOUS_DATE, text, (fact,), (first, second))
    for other in (facts.records[each] for each in fact.contradicts if facts.stands(each)):
        text = (
            f'Which holds: (1) "{one_line(other.statement, 100)}" or (2) "{one_line(fact.statement, 100)}"?'
        )
        yield _about(CONTRADICTION, text, (other, fact), (other.statement, fact.statement))


def _about(code: str, text: str, facts: tuple[Fact, ...], choices: tuple[str, ...]) -> Question:
    about = tuple(fact.fact_id for fact in facts)
    return Question(
        id=short_id("q", " ".join((code, *about)), 5),
        code=code,
        text=text,
        domain=facts[0].domain,
        about=about,
        choices=choices,
    )
