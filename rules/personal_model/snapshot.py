"""The personal model as its readers get it. It is a function of the deltas and the corrections alone."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from pydantic import Field

from rules.memory.fact import typed_id
from rules.personal_model.vocabulary import Feed, Kind
from rules.records.base import Instant, Record, sha256


class Source(Record):
    feed: Feed
    source_id: str  # of a message, a fact, a contact, a memo or a frame
    at: Instant
    quote: str
    model: str = ""  # the language model that read this into the quote, if one did


class Element(Record):
    id: str
    label: str
    summary: str = ""
    domain: str = ""
    draws_on: tuple[str, ...] = ()  # every feed and domain behind it
    inferred: bool = False  # no source states it outright
    corrected: bool = False  # some of its words are the operator's
    confidence: float = 1.0
    support: int = 0  # how many windows stand behind it
    first_seen: Instant | None = None
    last_seen: Instant | None = None
    sources: tuple[Source, ...] = ()  # the newest few

    @property
    def level(self) -> str:
        return type(self).__name__.lower()

    @property
    def parts(self) -> tuple[str, ...]:
        """The ids of the elements that it is made of."""
        return ()


class Point(Element):
    kind: Kind
    state: Literal["current", "past"] = "current"
    addresses: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()  # the ids of what was merged into it


class Line(Element):
    subject: str
    predicate: str
    object: str
    state: Literal["current", "past"] = "current"

    @property
    def parts(self) -> tuple[str, ...]:
        return self.subject, self.object


class Pattern(Element):
    kind: str
    members: tuple[str, ...]

    @property
    def parts(self) -> tuple[str, ...]:
        return self.members


class Face(Pattern):
    """A stable pattern in one domain. Its members are points."""


class Volume(Pattern):
    """A pattern across domains. Its members are faces and points."""


class Root(Pattern):
    """Its members are the volumes, faces and points that it speaks of."""

    carried: bool = False  # a degraded build kept it from the build before


class Snapshot(Record):
    schema_name: str = Field("personal-model/v1", alias="schema")
    schema_version: int = 1
    digest: str = ""  # of all the rest
    as_of: Instant | None = None  # the newest evidence
    redacted: bool = False
    withheld: int = 0  # points that this view leaves out
    points: tuple[Point, ...] = ()
    lines: tuple[Line, ...] = ()
    faces: tuple[Face, ...] = ()
    volumes: tuple[Volume, ...] = ()
    root: Root | None = None

    @property
    def counts(self) -> dict[str, int]:
        levels = {"point": self.points, "line": self.lines, "face": self.faces, "volume": self.volumes}
        return {level: len(elements) for level, elements in levels.items()} | {"root": int(bool(self.root))}

    def elements(self) -> Iterator[Element]:
        yield from filter(None, (self.root, *self.volumes, *self.faces, *self.points, *self.lines))

    def element(self, element_id: str) -> Element | None:
        return self._by_id.get(typed_id(element_id))

    def sealed(self) -> "Snapshot":
        fields = {name: getattr(self, name) for name in Snapshot.model_fields}
        return Snapshot(**fields | {"digest": sha256(self.model_dump_json(exclude={"digest"}))})

    @cached_property
    def _by_id(self) -> dict[str, Element]:
        merged: dict[str, Element] = {alias: point for point in self.points for alias in point.aliases}
        return merged | {element.id: element for element in self.elements()}


class Evidence(Record):
    """One element, a step down to what it is made of, and a step up to what it is part of."""

    level: str
    element: Point | Line | Face | Volume | Root
    sources: tuple[Source, ...]  # newest first
    parts: tuple[Point | Face | Volume, ...]
    lines: tuple[Line, ...]
    part_of: tuple[Face | Volume | Root, ...]


def evidence_in(snapshot: Snapshot, element_id: str) -> Evidence | None:
    element = snapshot.element(element_id)
    if element is None:
        return None
    patterns = filter(None, (*snapshot.faces, *snapshot.volumes, snapshot.root))
    return Evidence.model_validate(
        {
            "level": element.level,
            "element": element,
            "sources": element.sources,
            "parts": list(filter(None, map(snapshot.element, element.parts))),
            "lines": [line for line in snapshot.lines if element.id in line.parts],
            "part_of": [pattern for pattern in patterns if element.id in pattern.members],
        }
    )
