"""Tying the feeds together by the names that they share, and leaving out what came up only in passing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from rules.personal_model.delta import Entity, words_of
from rules.personal_model.graph import MATTERS, Graph, Mention, Node
from rules.personal_model.lexicon import Lexicon
from rules.personal_model.vocabulary import Feed, Kind, Predicate

_LONGEST_NAME = 4  # words
_MOST_SUBJECTS = 40
_MOST_PER_SUBJECT = 40  # a phrase in more titles than this is a site's boilerplate
_MOST_PASSING = 60
_MOST_TOPICS = 3000
_RECENT = timedelta(days=60)
_NAMED = (Kind.PERSON, Kind.ORGANISATION, Kind.PLACE, Kind.PROJECT)
_CASED_WORD = re.compile(r"[^\W_]+")


def prune(graph: Graph, as_of: datetime) -> None:
    """A topic or a site stays if it came up on two days, or is among the latest."""
    kept, returning, passing = set(), [], []
    for node in graph.nodes.values():
        if node.kind not in (Kind.TOPIC, Kind.SITE) or node.renamed:
            kept.add(node.id)
        elif _span(node) >= timedelta(hours=12):
            returning.append(node)
        elif as_of - node.mentions[-1].at <= _RECENT:
            passing.append(node)
    for nodes, most in ((returning, _MOST_TOPICS), (passing, _MOST_PASSING)):
        nodes.sort(key=lambda node: (not _is_screen_only(node), node.mentions[-1].at, node.id), reverse=True)
        kept.update(node.id for node in nodes[:most])
    graph.keep_only(kept)


def link(graph: Graph, lexicon: Lexicon) -> None:
    matters = [node for node in graph.nodes.values() if node.kind in MATTERS]
    names = _names(graph, lexicon)
    subjects = {phrase: entity for phrase, entity in _subjects(matters, lexicon) if phrase not in names}
    names |= subjects
    links = []
    for node in matters:
        newest, own = node.mentions[-1], _entity(node)
        for entity in dict.fromkeys(filter(None, map(names.get, _phrases(words_of(own.name))))):
            if (node.id, Predicate.MENTIONS, graph.id_of(entity)) not in graph.edges:
                claim = replace(newest.claim, subject=own, predicate=Predicate.MENTIONS, object=entity)
                links.append(Mention(newest.delta, replace(claim, role="", confidence=0.7, inferred=True)))
            if entity.kind is Kind.PROJECT and entity != own:
                links += _work_on(node, entity)
    for mention in links:
        graph.add(mention)
    for node_id in {graph.id_of(mention.claim.object) for mention in links} & graph.nodes.keys():
        graph.nodes[node_id].mentions.sort(key=lambda mention: mention.at)
        graph.settle(graph.nodes[node_id])


def _work_on(part: Node, project: Entity) -> Iterator[Mention]:
    for delta, claim in part.mentions:
        if claim.predicate in (Predicate.WORKS_ON, Predicate.READS) and claim.subject.kind is Kind.SELF:
            whole = replace(
                claim, predicate=Predicate.WORKS_ON, object=project, confidence=0.7, inferred=True
            )
            yield Mention(delta, whole)


def _span(node: Node) -> timedelta:
    return node.mentions[-1].at - node.mentions[0].at


def _is_screen_only(node: Node) -> bool:
    return all(each.delta.feed is Feed.ACTIVITY for each in node.mentions)


def _entity(node: Node) -> Entity:
    return max(node.entities, key=lambda each: (each.kind is node.kind, node.entities[each], each))


def _phrases(words: list[str]) -> Iterator[tuple[str, ...]]:
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1):
            yield tuple(words[start:end])


def _names(graph: Graph, lexicon: Lexicon) -> dict[tuple[str, ...], Entity]:
    """The names that only one thing bears. A first name counts, unless it is also an ordinary word."""
    bearers: defaultdict[tuple[str, ...], list[Node]] = defaultdict(list)
    for node in graph.nodes.values():
        if node.kind in _NAMED and "@" not in node.label:
            name = lexicon.bare_name(node.label)
            for short in {name, name[:1]} if node.kind is Kind.PERSON else {name}:
                if not lexicon.ordinary.issuperset(short) and len("".join(short)) > 2:
                    bearers[short].append(node)
    return {name: _entity(nodes[0]) for name, nodes in bearers.items() if len(nodes) == 1}


def _subjects(matters: list[Node], lexicon: Lexicon) -> Iterator[tuple[tuple[str, ...], Entity]]:
    """A name, a title's first word or a pair of words that several matters share, such as Lisbon."""
    holders: defaultdict[tuple[str, ...], dict[str, Node]] = defaultdict(dict)
    spelling: dict[tuple[str, ...], str] = {}
    for node in matters:
        words = _CASED_WORD.findall(_entity(node).name)
        in_prose = any(word.islower() for word in words)
        for place, word in enumerate(words):
            for phrase in ([word], words[place : place + 2]):
                key = tuple(each.casefold() for each in phrase)
                if all(_is_telling(each, lexicon) for each in key):
                    holders[key][node.id] = node
                    is_name = in_prose and word.istitle() if place else node.kind is Kind.TOPIC
                    if len(key) > 1 or is_name:
                        spelling.setdefault(key, " ".join(phrase))
    shared = [key for key in spelling if _is_shared(list(holders[key].values()))]
    taken: set[str] = set()
    for key in sorted(shared, key=lambda key: (-len(holders[key]), -len(key), key))[:_MOST_SUBJECTS]:
        if taken.isdisjoint(key):
            taken.update(key)
            yield key, Entity.named(Kind.PROJECT, spelling[key][0].upper() + spelling[key][1:])


def _is_telling(word: str, lexicon: Lexicon) -> bool:
    return len(word) > 2 and word.isalpha() and word not in lexicon.ordinary and word not in lexicon.nobody


def _is_shared(nodes: list[Node]) -> bool:
    feeds = {node.mentions[-1].delta.feed for node in nodes}
    return (2 if len(feeds) > 1 else 3) <= len(nodes) <= _MOST_PER_SUBJECT
