"""Applying deltas. The graph is folded afresh from the standing deltas, so nothing is ever counted twice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from rules.personal_model.corrections import Action, Correction, wordings
from rules.personal_model.delta import Claim, Delta, Entity
from rules.personal_model.identity import YOUR_ID, Identities, element_id, point_id
from rules.personal_model.lexicon import Lexicon
from rules.personal_model.vocabulary import EVERYDAY, GENERAL, PEOPLE, Feed, Kind, Predicate

MATTERS = (Kind.PROJECT, Kind.TOPIC, Kind.FACT)
_RANK = {kind: rank for rank, kind in enumerate(Kind)}


class Mention(NamedTuple):
    delta: Delta
    claim: Claim

    @property
    def at(self) -> datetime:
        return self.claim.at or self.delta.at


class Edge(NamedTuple):
    subject: str
    predicate: str
    object: str

    @property
    def id(self) -> str:
        return element_id("line", " ".join(self))


@dataclass
class Node:
    id: str
    kind: Kind
    label: str = ""
    domain: str = ""
    entities: Counter[Entity] = field(default_factory=Counter)
    mentions: list[Mention] = field(default_factory=list)
    aliases: Sequence[str] = ()
    renamed: bool = False

    @property
    def addresses(self) -> list[str]:
        keys = {each.key for each in self.entities} | {
            key
            for each in self.mentions
            if each.claim.predicate == Predicate.KNOWS
            for key in each.delta.same
        }
        is_party = self.kind in (Kind.PERSON, Kind.ORGANISATION)
        return sorted(key.partition(":")[2] for key in keys if is_party and key.startswith("address:"))

    def settle(self) -> None:
        """Its kind, name and domain, from all that was said of it."""
        self.kind = min((each.kind for each in self.entities), key=_RANK.__getitem__)
        carded = {each.claim.object for each in self.mentions if each.delta.feed is Feed.CONTACTS}
        self.label = max(
            (each for each in self.entities if each.kind is self.kind),
            key=lambda each: (
                "@" not in each.name,
                each in carded,
                point_id(each.key) == self.id,
                self.entities[each],
                each.name,
            ),
        ).name
        if self.kind is Kind.SELF:
            return
        is_known = any(each.delta.feed is Feed.CONTACTS for each in self.mentions) or self.addresses
        self.domain = PEOPLE if self.kind is Kind.PERSON and is_known else chief_domain(self.mentions)


def chief_domain(mentions: Iterable[Mention]) -> str:
    counts = Counter(each.claim.domain for each in mentions)
    # A domain that says something wins, unless it is a stray among many.
    return max(
        sorted(counts), key=lambda each: counts[each] * (1 if each in GENERAL else 5), default=EVERYDAY
    )


class Graph:
    def __init__(self, deltas: Iterable[Delta], corrections: Sequence[Correction], lexicon: Lexicon) -> None:
        ordered = sorted(deltas, key=lambda delta: (delta.at, delta.feed, delta.window, delta.model))
        self.nodes: dict[str, Node] = {}
        self.edges: defaultdict[Edge, list[Mention]] = defaultdict(list)
        self._identities = identities = Identities(ordered, wordings(corrections, Action.MERGE), lexicon)
        self.forgotten = {identities.of(each) for each in wordings(corrections, Action.FORGET)}
        self._names = {identities.of(k): name for k, name in wordings(corrections, Action.RENAME).items()}
        for delta in ordered:
            self._apply(delta)
        aliases = identities.aliases()
        for node in self.nodes.values():
            node.aliases = aliases.get(node.id, ())
            self.settle(node)

    def id_of(self, entity: Entity) -> str:
        return self._identities.of(point_id(entity.key))

    def settle(self, node: Node) -> None:
        node.settle()
        if node.id in self._names:
            node.label, node.renamed = self._names[node.id], True

    def add(self, mention: Mention) -> None:
        claim = mention.claim
        edge = Edge(self.id_of(claim.subject), claim.predicate, self.id_of(claim.object))
        if edge.subject == edge.object or not self.forgotten.isdisjoint((edge.subject, edge.object)):
            return
        for end, entity in ((edge.subject, claim.subject), (edge.object, claim.object)):
            node = self.nodes.get(end) or self.nodes.setdefault(end, Node(end, entity.kind))
            node.entities[entity] += 1
            node.mentions.append(mention)
        if not self.forgotten or edge.id not in self.forgotten:
            self.edges[edge].append(mention)

    def keep_only(self, kept: set[str]) -> None:
        self.nodes = {key: node for key, node in self.nodes.items() if key in kept or key == YOUR_ID}
        for edge in [each for each in self.edges if not {each.subject, each.object} <= self.nodes.keys()]:
            del self.edges[edge]

    def _apply(self, delta: Delta) -> None:
        # A forgotten matter is named by its quote, so nothing else may rest on that quote.
        unsaid = {
            claim.quote
            for claim in (delta.claims if self.forgotten else ())
            for end in (claim.subject, claim.object)
            if end.kind in MATTERS and self.id_of(end) in self.forgotten
        }
        for claim in delta.claims:
            if claim.quote not in unsaid:
                self.add(Mention(delta, claim))
