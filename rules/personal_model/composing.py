"""From the standing deltas and the corrections to a snapshot, level by level."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from functools import cached_property
from typing import TypeVar

from rules.personal_model.corrections import Action, Correction, wordings
from rules.personal_model.delta import Delta
from rules.personal_model.elements import NEWEST_SOURCES, Writer
from rules.personal_model.faces import faces
from rules.personal_model.graph import Graph
from rules.personal_model.identity import is_point_id
from rules.personal_model.lexicon import Lexicon
from rules.personal_model.linking import link, prune
from rules.personal_model.snapshot import Element, Face, Line, Point, Root, Snapshot, Volume
from rules.personal_model.volumes import root, volumes

E = TypeVar("E", bound=Element)


@dataclass(frozen=True)
class Composition:
    """Each level is worked out when it is first asked for, so a build can record each as a stage."""

    deltas: Sequence[Delta]
    corrections: Sequence[Correction]
    lexicon: Lexicon
    zone: tzinfo
    as_of: datetime
    most_sources: int | None = NEWEST_SOURCES
    masks: Mapping[str, str] = field(default_factory=dict)  # labels to show in place of the points' own

    def whole_graph(self) -> Graph:
        """With what came up only in passing."""
        return Graph(self.deltas, self.corrections, self.lexicon)

    @cached_property
    def writer(self) -> Writer:
        graph = self.whole_graph()
        prune(graph, self.as_of)
        link(graph, self.lexicon)
        for node in graph.nodes.values() if self.masks else ():
            node.label = self.masks.get(node.id, node.kind.capitalize())
        return Writer(graph, self.as_of, self.most_sources)

    @cached_property
    def points(self) -> tuple[Point, ...]:
        return self._corrected(self.writer.points())

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        return self._corrected(self.writer.lines())

    @cached_property
    def faces(self) -> tuple[Face, ...]:
        return self._corrected(faces(self.writer, self.zone))

    @cached_property
    def volumes(self) -> tuple[Volume, ...]:
        return self._corrected(volumes(self.writer, self.faces, self.zone))

    @cached_property
    def root(self) -> Root | None:
        made = root(self.writer, self.faces, self.volumes)
        return self._corrected([made])[0] if made else None

    def snapshot(self) -> Snapshot:
        return Snapshot(
            as_of=self.as_of if self.points else None,
            points=self.points,
            lines=self.lines,
            faces=self.faces,
            volumes=self.volumes,
            root=self.root,
        ).sealed()

    def without(self, hidden: frozenset[str], whole: Snapshot) -> "Composition":
        """As if the hidden feeds and domains had never been read, so that no summary can give them away."""
        deltas = []
        for delta in self.deltas:
            if not delta.past and hidden.isdisjoint((delta.feed, delta.domain)):
                claims = tuple(claim for claim in delta.claims if claim.domain not in hidden)
                deltas.append(
                    delta if claims == delta.claims else delta.model_copy(update={"claims": claims})
                )
        corrections = [each for each in self.corrections if self._is_open(each, hidden, whole)]
        return replace(self, deltas=deltas, corrections=corrections)

    def _is_open(self, correction: Correction, hidden: frozenset[str], whole: Snapshot) -> bool:
        """An edited summary began as ours, and may still hold what the hidden evidence put there."""
        if correction.action not in (Action.RENAME, Action.DESCRIBE):
            return True
        element = whole.element(correction.target)
        is_name = correction.action is Action.RENAME and isinstance(element, Point)
        return self.lexicon.domain(correction.text) not in hidden and (
            is_name or (element is not None and hidden.isdisjoint(element.draws_on))
        )

    def _corrected(self, elements: Iterable[E]) -> tuple[E, ...]:
        labels, summaries = (wordings(self.corrections, each) for each in (Action.RENAME, Action.DESCRIBE))
        corrected = []
        for element in elements:
            names = (*element.aliases, element.id) if isinstance(element, Point) else (element.id,)
            words: dict[str, object] = {}
            if described := [summaries[name] for name in names if name in summaries]:
                words["summary"] = described[-1]
            if element.id in labels and not isinstance(element, Point):  # the graph has renamed a point
                words["label"] = labels[element.id]
            corrected.append(element.model_copy(update=words | {"corrected": True}) if words else element)
        return tuple(corrected)


def has_lost_its_evidence(root: Root, points: Sequence[Point]) -> bool:
    held = {each for point in points for each in (point.id, *point.aliases)}
    return any(is_point_id(member) and member not in held for member in root.members)


def carried_root(before: Snapshot, made: Snapshot, withdrawn: bool) -> Root | None:
    """The last Root, for a degraded build that made none. Not if it may name what was since withdrawn."""
    root = before.root
    if root is None:
        return None
    has_shrunk = not all(made.element(point.id) for point in before.points)
    if withdrawn and (has_shrunk or has_lost_its_evidence(root, made.points)):
        return None
    members = tuple(each for each in root.members if is_point_id(each) or made.element(each))
    return root.model_copy(update={"carried": True, "members": members})
