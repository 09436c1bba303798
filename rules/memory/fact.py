"""A fact is never rewritten. A later record supersedes, contradicts or retracts it."""

from collections.abc import Iterable
from datetime import date
from enum import StrEnum
from typing import Literal

from pydantic import Field

from rules.day_wording import spelt as spelt
from rules.items.evidence import ALPHABET
from rules.records.base import Instant, Record, sha256

MEMORY = "memory"  # the domain that turns facts into items, and the name of its one source
FOLLOWS = "fact:"  # starts the source of a fact that follows another up; the other's first id completes it


class Role(StrEnum):
    DEADLINE = "deadline"  # open until the operator closes it
    OCCASION = "occasion"  # over once its day has passed
    YEARLY = "yearly"
    REVIEW = "review"  # of a decision; that domain prompts for it, until an outcome is recorded
    PAST = "past"  # only recorded


class FactDate(Record):
    text: str  # as it stands in the statement
    role: Role
    days: tuple[date, ...] = Field(min_length=1)  # in order; two when it is ambiguous
    assumption: str = ""

    @property
    def is_ambiguous(self) -> bool:
        return len(self.days) > 1 and self.role is not Role.PAST


class Document(Record):
    name: str
    location: str


class Provenance(Record):
    kind: Literal["operator_statement", "email", "calendar", "derived"] = "operator_statement"
    source_id: str  # "cli", "mcp", or the question that was answered
    observed_at: Instant


class Fact(Record):
    schema_name: str = Field("memory-fact/v1", alias="schema")
    fact_id: str
    domain: str
    recorded_at: Instant
    effective_at: Instant
    statement: str  # empty in a retraction
    source: Provenance
    confidence_basis: str = "direct_operator_statement"
    supersedes: tuple[str, ...] = ()
    contradicts: tuple[str, ...] = ()
    retracts: tuple[str, ...] = ()
    sensitivity: tuple[str, ...] = ("personal",)
    document_references: tuple[Document, ...] = ()
    subject: str = ""  # the statement without its date and place
    dates: tuple[FactDate, ...] = ()
    first_id: str = ""  # of the fact that it amends, however many amendments back
    reminds: bool = True  # False if its dates raise nothing here: its source did, or they were only mentioned

    @property
    def ends(self) -> tuple[str, ...]:
        return (*self.supersedes, *self.retracts)

    @property
    def is_legal(self) -> bool:
        return "legal" in self.sensitivity


class Testimony(Record):
    """The operator's own words, met in a record of another domain, and worth remembering."""

    text: str
    domain: str
    said_at: Instant  # relative dates count from it
    source_id: str  # the record, and the place in it
    basis: str
    reminds: bool = False


class Facts:
    """Records in ledger order, and which of them still stand. Their instants order nothing."""

    def __init__(self, records: Iterable[Fact]) -> None:
        self.records = {fact.fact_id: fact for fact in records}
        self.ended_by = {ended: fact for fact in self.records.values() for ended in fact.ends}

    def stands(self, fact_id: str) -> bool:
        fact = self.records.get(fact_id)
        return fact is not None and not fact.retracts and fact_id not in self.ended_by

    @property
    def standing(self) -> list[Fact]:
        return [fact for fact_id, fact in self.records.items() if self.stands(fact_id)]

    def state(self, fact: Fact) -> str:
        if fact.retracts:
            return "retraction"
        if ender := self.ended_by.get(fact.fact_id):
            return "forgotten" if ender.retracts else "superseded"
        return "current"

    def chain(self, fact_id: str) -> list[Fact]:
        """Every record that is linked to this one, at any distance."""
        links = [{key, *fact.ends, *fact.contradicts} for key, fact in self.records.items()]
        chain, size = {fact_id}, 0
        while size != len(chain):
            size = len(chain)
            chain = chain.union(*(link for link in links if not link.isdisjoint(chain)))
        return [fact for key, fact in self.records.items() if key in chain]


def short_id(prefix: str, seed: str, length: int = 6) -> str:
    number, base = int(sha256(seed), 16), len(ALPHABET)
    return prefix + "".join(ALPHABET[number // base**place % base] for place in range(length))


def typed_id(text: str) -> str:
    """An id as it is pasted from a brief or a listing."""
    return text.strip().strip("[]()#.,:").lower()
