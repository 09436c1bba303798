"""Patterns across domains, and the one Root above them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import tzinfo

from rules.personal_model.elements import Writer, listed, spoken
from rules.personal_model.faces import WEEKDAYS, usual_weekday
from rules.personal_model.graph import Mention, Node
from rules.personal_model.identity import YOUR_ID, element_id
from rules.personal_model.snapshot import Face, Root, Volume
from rules.personal_model.vocabulary import GENERAL, Kind, Predicate

_MOST_VOLUMES = 12
_INFERRED = {"inferred": True, "confidence": 0.7}
_THREADS = {
    **dict.fromkeys((Kind.PERSON, Kind.ORGANISATION, Kind.PROJECT, Kind.PLACE), "{} comes up in {}"),
    Kind.APP: "You use {} for {}",
}
_SENTENCES = {
    Kind.PERSON: "The people in it include {}.",
    Kind.ORGANISATION: "You deal with {}.",
    Kind.PROJECT: "You have {} in hand.",
}


def volumes(writer: Writer, faces: Sequence[Face], zone: tzinfo) -> tuple[Volume, ...]:
    found = [*_threads(writer, faces), *_days(writer, faces, zone)]
    kept = (each for each in found if each.id not in writer.graph.forgotten)
    return tuple(sorted(kept, key=lambda each: (-each.support, each.id))[:_MOST_VOLUMES])


def _threads(writer: Writer, faces: Sequence[Face]) -> Iterator[Volume]:
    """One person, project or app that has a part in several areas."""
    areas = {face.domain: face for face in faces if face.kind == "area" and face.domain not in GENERAL}
    for node in writer.graph.nodes.values():
        if node.kind not in _THREADS or writer.state(node.mentions) == "past":
            continue
        mentions = [each for each in node.mentions if each.claim.domain in areas]
        domains = sorted({each.claim.domain for each in mentions})
        if len(domains) > 1:
            own = [face.id for face in faces if face.kind != "area" and node.id in face.members]
            yield Volume(
                id=element_id("volume", f"thread {node.id}"),
                kind="thread",
                label=_THREADS[node.kind].format(node.label, listed(domains, 4)),
                members=(*(areas[domain].id for domain in domains), *own, node.id),
                **writer.backing(mentions) | _INFERRED,
            )


def _days(writer: Writer, faces: Sequence[Face], zone: tzinfo) -> Iterator[Volume]:
    """Routines of different domains that fall on one day of the week."""
    routines: defaultdict[str | None, list[tuple[Face, Node]]] = defaultdict(list)
    for face in faces:
        if face.kind in ("project", "routine"):
            node = writer.graph.nodes[face.members[0]]
            days = sorted({each.at.astimezone(zone).date() for each in node.mentions})
            routines[usual_weekday(days)].append((face, node))
    for weekday in WEEKDAYS:
        if len({face.domain for face, _ in routines[weekday]}) > 1:
            nodes = [node for _, node in routines[weekday]]
            yield Volume(
                id=element_id("volume", f"day {weekday}"),
                kind="day",
                label=f"{weekday} are for {listed([spoken(node) for node in nodes])}",
                members=tuple(face.id for face, _ in routines[weekday]),
                **writer.backing([each for node in nodes for each in node.mentions]) | _INFERRED,
            )


def root(writer: Writer, faces: Sequence[Face], volumes: Sequence[Volume]) -> Root | None:
    """None when there is nobody and nothing to speak of."""
    root_id = element_id("root", "")
    current = [node for node in writer.graph.nodes.values() if writer.state(node.mentions) == "current"]
    current.sort(key=lambda node: (not _is_personal(node), -len(node.mentions), node.id))
    areas = [face for face in faces if face.kind == "area" and face.domain not in GENERAL]
    areas = sorted(areas, key=lambda face: (-face.support, face.id))[:5]
    sentences = [f"What you share covers {listed([face.domain for face in areas], 5)}."] if areas else []
    members = [each.id for each in (*volumes, *areas)]
    mentions: list[Mention] = [
        each for face in areas for member in face.members for each in writer.graph.nodes[member].mentions
    ]
    for kind, form in _SENTENCES.items():
        # In the order of the alphabet, so that it reads as no ranking.
        nodes = sorted([node for node in current if node.kind is kind][:4], key=lambda node: node.label)
        sentences += [form.format(listed([node.label for node in nodes], 4))] * bool(nodes)
        members += [node.id for node in nodes]
        mentions += [each for node in nodes for each in node.mentions]
    sentences += [f"{volume.label}." for volume in volumes[:2]]
    if not mentions or root_id in writer.graph.forgotten:
        return None
    return Root(
        id=root_id,
        kind="root",
        label="Your life, in outline",
        summary=" ".join(sentences),
        members=tuple(members),
        **writer.backing(mentions) | _INFERRED,
    )


def _is_personal(node: Node) -> bool:
    """The operator has had a hand in it, which a stranger who merely keeps writing can't bring about."""
    return node.id != YOUR_ID and any(
        each.claim.subject.kind is Kind.SELF or each.claim.predicate == Predicate.RELATED_TO
        for each in node.mentions
    )
