"""When did I last deal with this, and who is this person to me?"""

import re
from functools import lru_cache

from rules.personal_model.composing import Composition
from rules.personal_model.delta import words_of
from rules.personal_model.elements import sources_of
from rules.personal_model.identity import YOUR_ID
from rules.personal_model.snapshot import Point, Snapshot, Source
from rules.personal_model.vocabulary import Feed, Kind, Predicate
from rules.plain_text import unaccented
from rules.records.base import Record

_PARTIES = (Kind.PERSON, Kind.ORGANISATION)


class Dealings(Record):
    last: Source | None = None
    yours: Source | None = None  # the last in which the operator wrote, paid, noted or opened something
    sources: tuple[Source, ...] = ()  # newest first


def last_dealings(composition: Composition, query: str, most: int = 5) -> Dealings:
    """By an id, or by words that all stand in one name or one quote."""
    graph = composition.whole_graph()
    wanted = _stems(query) - {*map(_stem, composition.lexicon.ordinary)} or _stems(query)
    linked = composition.writer.graph.nodes.get(query.strip().lower())
    mentions = [*linked.mentions] if linked else []
    for node in graph.nodes.values() if wanted and not linked else ():
        if node.id != YOUR_ID and wanted <= _stems(" ".join([node.label, *node.addresses])):
            mentions += node.mentions
        else:
            mentions += [each for each in node.mentions if wanted <= _stems(each.claim.quote)]
    mentions = [each for each in mentions if each.delta.feed is not Feed.CONTACTS]
    own = [
        each
        for each in mentions
        if each.delta.feed is not Feed.EMAIL
        or (each.claim.subject.kind is Kind.SELF and each.claim.predicate != Predicate.SEES)
    ]
    sources = sources_of(mentions, most)
    return Dealings(
        last=next(iter(sources), None), yours=next(iter(sources_of(own, 1)), None), sources=sources
    )


def parties_named(snapshot: Snapshot, query: str) -> list[Point]:
    """By id, address, name or role. An exact match stands alone."""
    parties = [point for point in snapshot.points if point.kind in _PARTIES]
    typed, wanted = query.strip().strip("<>").casefold(), _stems(query) - {"my"}
    exact = [
        each for each in parties if typed in (each.id, *each.aliases, *each.addresses, each.label.casefold())
    ]
    roles = {
        line.subject: line.label.rpartition(" is your ")[2]
        for line in snapshot.lines
        if line.predicate == Predicate.RELATED_TO and line.state == "current"
    }
    near = [
        each
        for each in parties
        if wanted and wanted <= _stems(" ".join([each.label, *each.addresses, roles.get(each.id, "")]))
    ]
    return sorted(exact or near, key=lambda point: (point.kind is not Kind.PERSON, -point.support, point.id))


@lru_cache(maxsize=100_000)
def _stems(text: str) -> frozenset[str]:
    return frozenset(map(_stem, words_of(unaccented(text))))


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word)
