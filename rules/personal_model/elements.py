"""Writing the graph down as points and lines, in words and with their sources."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any, Literal

from rules.personal_model.graph import Edge, Graph, Mention, Node, chief_domain
from rules.personal_model.identity import YOUR_ID
from rules.personal_model.snapshot import Line, Point, Source
from rules.personal_model.vocabulary import RELATIONS, Feed, Kind, Predicate
from rules.plain_text import one_line

NEWEST_SOURCES = 5
_PAST_AFTER = timedelta(days=400)  # longer than a year, so that a yearly renewal stays current
_TIMELESS = (Feed.CONTACTS, Feed.MEMORY, Feed.PROFILE)
_PARTIES = (Kind.PERSON, Kind.ORGANISATION)
_ORDER = {predicate: place for place, predicate in enumerate(RELATIONS)}


def listed(names: Sequence[str], most: int = 3) -> str:
    shown = [*names[:most], f"{len(names) - most} more"] if len(names) > most else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def spoken(node: Node) -> str:
    """Its name inside a sentence."""
    if node.kind is Kind.SELF:
        return "you"
    return f"“{one_line(node.label, 70)}”" if node.kind in (Kind.TOPIC, Kind.FACT) else node.label


def sources_of(mentions: Iterable[Mention], most: int | None) -> tuple[Source, ...]:
    """Newest first, and one for each window."""
    found: dict[tuple[Feed, str], Source] = {}
    for mention in sorted(mentions, key=lambda each: (each.at, not each.delta.model), reverse=True):
        delta, claim = mention
        if len(found) == most:
            break
        if (delta.feed, delta.window) not in found:
            found[delta.feed, delta.window] = Source(
                feed=delta.feed,
                source_id=claim.source_id or delta.source_id,
                at=mention.at,
                quote=claim.quote,
                model=delta.model,
            )
    return tuple(found.values())


class Writer:
    def __init__(self, graph: Graph, as_of: datetime, most_sources: int | None = NEWEST_SOURCES) -> None:
        self.graph, self.as_of, self._most_sources = graph, as_of, most_sources

    def backing(self, mentions: Sequence[Mention]) -> dict[str, Any]:
        """The fields that every element takes from its evidence."""
        times = [each.at for each in mentions]
        origins = {
            name for delta, claim in mentions for name in (delta.feed.value, delta.domain, claim.domain)
        }
        return {
            "draws_on": tuple(sorted(origins - {""})),
            "inferred": all(each.claim.inferred for each in mentions),
            "confidence": max(each.claim.confidence for each in mentions),
            "support": len({(each.delta.feed, each.delta.window) for each in mentions}),
            "first_seen": min(times),
            "last_seen": max(times),
            "sources": sources_of(mentions, self._most_sources),
        }

    def points(self) -> tuple[Point, ...]:
        touching: defaultdict[str, list[Edge]] = defaultdict(list)
        edges = self.graph.edges
        for edge in sorted(edges, key=lambda each: (_ORDER[each.predicate], -len(edges[each]), each)):
            if not all(each.delta.past for each in edges[edge]):
                touching[edge.subject].append(edge)
                touching[edge.object].append(edge)
        return tuple(
            Point(
                id=node.id,
                kind=node.kind,
                label=node.label,
                summary="" if node.kind in (Kind.SELF, Kind.FACT) else self._summary(node, touching[node.id]),
                domain=node.domain,
                state=self.state(node.mentions),
                corrected=node.renamed,
                addresses=tuple(node.addresses),
                aliases=tuple(node.aliases),
                **self.backing(node.mentions),
            )
            for node in self.graph.nodes.values()
        )

    def lines(self) -> tuple[Line, ...]:
        return tuple(
            Line(
                id=edge.id,
                label=self._sentence(edge),
                domain=chief_domain(mentions),
                state=self.state(mentions),
                **edge._asdict(),
                **self.backing(mentions),
            )
            for edge, mentions in self.graph.edges.items()
        )

    def state(self, mentions: Sequence[Mention]) -> Literal["current", "past"]:
        holds = any(
            not each.delta.past and (each.delta.feed in _TIMELESS or self.as_of - each.at <= _PAST_AFTER)
            for each in reversed(mentions)
        )
        return "current" if holds else "past"

    def _sentence(self, edge: Edge) -> str:
        subject, other = (spoken(self.graph.nodes[end]) for end in (edge.subject, edge.object))
        relation = RELATIONS[edge.predicate]
        if edge.predicate == Predicate.RELATED_TO:
            return f"{subject} is your {self.graph.edges[edge][-1].claim.role}"
        if edge.subject == YOUR_ID:
            return f"You {relation.own_verb or relation.verb} {other}"
        return f"{subject} {relation.verb or relation.own_verb} {other}"

    def _summary(self, node: Node, edges: Sequence[Edge]) -> str:
        others: defaultdict[str, list[str]] = defaultdict(list)
        for edge in edges:
            relation, newest = RELATIONS[edge.predicate], self.graph.edges[edge][-1]
            if edge.predicate == Predicate.RELATED_TO:
                form = f"Your {newest.claim.role}"
            elif newest.delta.feed is Feed.CONTACTS and edge.subject == YOUR_ID:
                form = "In your contacts"
            elif edge.subject == YOUR_ID:
                form = f"You {relation.own_verb} {'them' if node.kind in _PARTIES else 'it'}"
            else:
                form = f"{relation.verb.capitalize()} {{}}" if edge.subject == node.id else relation.inward
            other = self.graph.nodes[edge.object if edge.subject == node.id else edge.subject]
            others[form].append(spoken(other))
        if "Writes to {}" in others and "You write to them" in others:
            del others["You write to them"]
            others = defaultdict(list, {_mutual(form): names for form, names in others.items()})
        return " ".join(f"{form.format(listed(names))}." for form, names in others.items() if form)


def _mutual(form: str) -> str:
    return "You write to each other" if form == "Writes to {}" else form
