"""A window of evidence, what it claims, and the stored delta that holds the claims that passed the gates."""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from pydantic import Field

from rules.personal_model.vocabulary import Feed, Kind
from rules.plain_text import one_line
from rules.records.base import Instant, Record, sha256

LONGEST_NAME = 80
LONGEST_QUOTE = 300


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


class Entity(NamedTuple):
    """The key says how it was identified: by "address:", "domain:", "fact:", or merely by a name."""

    kind: Kind
    key: str
    name: str

    @classmethod
    def named(cls, kind: Kind, name: str) -> "Entity":
        space = "topic" if kind in (Kind.PROJECT, Kind.PLACE) else kind.value
        name = one_line(name, LONGEST_NAME)
        return cls(kind, f"{space}:{' '.join(words_of(name))}", name)


YOU = Entity(Kind.SELF, "self:", "You")


@dataclass(frozen=True, slots=True)
class Claim:
    subject: Entity
    predicate: str
    object: Entity
    quote: str
    domain: str
    role: str = ""  # "sister", for related_to
    confidence: float = 1.0
    inferred: bool = False
    source_id: str = ""  # where the window holds several records
    at: Instant | None = None  # likewise


@dataclass(frozen=True)
class Window:
    """One message, fact, contact, memo or session."""

    id: str
    feed: Feed
    source_id: str
    at: datetime
    lines: tuple[str, ...]  # all that may be quoted
    parties: frozenset[str] = frozenset()  # the keys that its own headers vouch for
    askable: tuple[str, ...] = ()  # the lines that a language model may be shown
    domain: str = ""  # where the operator filed it
    past: bool = False
    same: tuple[str, ...] = ()  # keys that belong to one person, the chief one first


class Gate(StrEnum):
    VOCABULARY = "vocabulary"
    CONFIDENCE = "confidence"
    EVIDENCE = "evidence"
    IDENTITY = "identity"
    PRIVACY = "privacy"


class Delta(Record):
    """A window has one from the rules and at most one from a model. A newer one replaces the older."""

    schema_name: str = Field("memory-delta/v1", alias="schema")
    window: str
    feed: Feed
    source_id: str
    at: Instant
    claims: tuple[Claim, ...] = ()
    rejected: dict[Gate, int] = Field(default_factory=dict)  # counts alone: what failed a gate is not kept
    digest: str = ""  # of a session, so that an unchanged one is not read again
    model: str = ""  # empty when the rules made it
    answers: str = ""  # a model's delta holds while this is the `question` of the rules' delta
    askable: tuple[str, ...] = ()
    domain: str = ""
    past: bool = False
    same: tuple[str, ...] = ()

    @property
    def question(self) -> str:
        return sha256("\n".join(self.askable))[:16]
