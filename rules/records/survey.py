"""What the rules make of all that a domain holds, where no single record tells the story."""

from datetime import date, time
from decimal import Decimal
from typing import Literal

from pydantic import Field

from rules.records.base import Notice, Record
from rules.records.finding import Finding, Kind, Payment
from rules.records.run import ArtefactRef


class Bulletin(Record):
    """Lines for the brief that ask for nothing, such as today's events or last month's totals."""

    key: str
    heading: str
    lines: tuple[str, ...]
    first_day: date
    last_day: date
    once: bool = False  # only in the briefs of the first of those days that has one; its key says which


class Witness(Record):
    """A bank line or a calendar event. It raises nothing, and becomes evidence if it bears on an item."""

    source_id: str  # the same in every survey, also when an event moves
    kind: Literal[Kind.PAYMENT, Kind.APPOINTMENT]
    text: str
    place: str  # the account or the calendar, as the operator knows it
    day: date
    starts: time | None = None  # in the operator's zone
    amount: Decimal | None = None  # never negative
    currency: str | None = None
    payment: Payment | None = None


class Survey(Record):
    """The whole truth on its day: a finding of the last survey that this one lacks is withdrawn."""

    schema_name: str = Field("survey/v1", alias="schema")
    day: date
    findings: tuple[Finding, ...] = ()  # each has a `series`
    bulletins: tuple[Bulletin, ...] = ()
    reserved: tuple[str, ...] = ()  # lines for a bulletin whose occasion only another domain can tell of
    questions: tuple[Notice, ...] = ()
    witnesses: tuple[Witness, ...] = ()
    diary_through: date | None = None  # up to this day, every event of the operator's is a witness
    spent: tuple[str, ...] = ()  # source ids of the envelopes that no later survey needs


class Holding(Record):
    """The envelopes of one source artefact that the next survey will need."""

    artefact: ArtefactRef
    source_ids: tuple[str, ...]
