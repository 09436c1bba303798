"""Reading the personal model. The docstrings are what the assistant is told of the tools."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from export.mcp.desk import Desk, not_found
from export.mcp.untrusted import marked
from resources.personal_model.store import Store, last_build
from rules.personal_model.composing import Composition
from rules.personal_model.questions import last_dealings, parties_named
from rules.personal_model.snapshot import Element, Evidence, Source, evidence_in
from rules.personal_model.vocabulary import Kind

Row = dict[str, Any]
_MOST_ROWS = 50
_WORDS = {"label", "summary", "addresses"}


@dataclass(frozen=True)
class ModelTools:
    desk: Desk

    def personal_model(
        self, kind: Kind | None = None, limit: Annotated[int, Field(ge=1, le=500)] = 30
    ) -> Row:
        """The operator's model: its root, the patterns across and within domains, and the latest points.

        `kind` chooses the points. What has `inferred` true is a guess: say so if you use it.
        `hidden` counts the points that you may not see.
        """
        composition, whole = self._shown()
        snapshot, build = composition.snapshot(), last_build(self.desk.home)
        points = [each for each in snapshot.points if kind in (None, each.kind)]
        points.sort(key=lambda point: point.last_seen or composition.as_of, reverse=True)
        return {
            "build": build.status if build else "never built",
            "as_of": snapshot.as_of,
            "root": _row(snapshot.root) if snapshot.root else None,
            "volumes": [_row(each) for each in snapshot.volumes],
            "faces": [_row(each) for each in snapshot.faces],
            "points": [_row(each) for each in points[:limit]],
            "more_points": len(points[limit:]),
            "hidden": max(0, whole - len(snapshot.points)),
        }

    def provenance(self, id: str) -> Row:
        """What stands behind an element of the personal model: its sources, its parts and its relations.

        For the whole of a message or a fact, pass its `source_id` to the evidence tool.
        """
        evidence = evidence_in(self._shown()[0].snapshot(), id)
        if evidence is None:
            raise not_found(id)
        return _evidence(evidence)

    def who_is(self, name: str) -> Row:
        """Who a person or an organisation is to the operator, by name, address or role, with evidence."""
        snapshot = self._shown()[0].snapshot()
        found = (evidence_in(snapshot, each.id) for each in parties_named(snapshot, name)[:5])
        return {"matches": [_evidence(each) for each in found if each]}

    def last_dealt_with(self, query: str) -> Row:
        """When a person or a matter last came up (`last`), and the operator last acted on it (`yours`)."""
        found = last_dealings(self._shown()[0], query)
        return {
            "last": _source(found.last) if found.last else None,
            "yours": _source(found.yours) if found.yours else None,
            "sources": [_source(each) for each in found.sources],
        }

    def _shown(self) -> tuple[Composition, int]:
        """With the number of points in the whole model."""
        hidden, store = self.desk.view().hidden, Store(self.desk.home)
        whole = store.snapshot()
        return store.composition.without(hidden, whole), len(whole.points)


def _row(element: Element) -> Row:
    """Any label may hold a sender's name or a subject, so every one is fenced."""
    ours = element.model_dump(mode="json", exclude={"sources", *_WORDS})
    return ours | marked(element.model_dump(mode="json", include=_WORDS))


def _source(source: Source) -> Row:
    return source.model_dump(mode="json") | marked({"quote": source.quote})


def _evidence(evidence: Evidence) -> Row:
    return {
        "level": evidence.level,
        "element": _row(evidence.element),
        "sources": [_source(each) for each in evidence.sources],
        "parts": [_row(each) for each in evidence.parts],
        "lines": [_row(each) for each in evidence.lines[:_MOST_ROWS]],
        "more_lines": len(evidence.lines[_MOST_ROWS:]),
        "part_of": [_row(each) for each in evidence.part_of],
    }
