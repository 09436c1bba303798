"""Tying the feeds together by the names that they share, and leaving out what came up only in passing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from rules.personal_model.delta import Claim, Entity, words_of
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
    _add(graph, links)
    _add(graph, list(_alongside(graph)))


def _add(graph: Graph, links: list[Mention]) -> None:
    for mention in links:
        graph.add(mention)
    ends = {graph.id_of(end) for each in links for end in (each.claim.subject, each.claim.object)}
    for node_id in ends & graph.nodes.keys():
        graph.nodes[node_id].mentions.sort(key=lambda mention: mention.at)
        graph.settle(graph.nodes[node_id])


def _alongside(graph: Graph) -> Iterator[Mention]:
    """Someone whom the operator writes to in most of the sessions that a project has."""
    chats = {
        edge.object: {each.delta.window: each for each in mentions}
        for edge, mentions in graph.edges.items()
        if edge.predicate == Predicate.CHATS_WITH
    }
    for project in (node for node in graph.nodes.values() if chats and node.kind is Kind.PROJECT):
        sessions = {each.delta.window for each in project.mentions if each.delta.feed is Feed.ACTIVITY}
        for chat in chats.values():
            shared = sorted(sessions & chat.keys())
            for delta, claim in map(
                chat.__getitem__, shared if len(shared) > max(1, len(sessions) / 2) else ()
            ):
                ends = (claim.object, Predicate.INVOLVED_IN, _entity(project))
                guess = Claim(*ends, claim.quote, project.domain, confidence=0.6, inferred=True)
                yield Mention(delta, replace(guess, source_id=claim.source_id, at=claim.at))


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
                opens_title = not place and node.kind is Kind.TOPIC
                telling = [_is_telling(each, lexicon) for each in key]
                if all(telling) or (opens_title and any(telling) and lexicon.glue.isdisjoint(key)):
                    holders[key][node.id] = node
                    if len(key) > 1 or opens_title or (place and in_prose and word.istitle()):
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
