"""The personal model's points, as documents."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from resources.home import Home
from resources.personal_model.feeds import lexicon
from resources.personal_model.store import Store
from resources.search.store import POINT, Document
from rules.personal_model.vocabulary import Feed, Kind


def point_documents(home: Home, is_indexed: Callable[[str], object]) -> Iterator[tuple[Document, set[str]]]:
    """Each with every feed and domain that its words may draw on: a summary names the point's neighbours.

    A point that rests only on mail which search may not find is left out, as is a summary that may name it.
    """
    snapshot = Store(home).snapshot()
    points = {each.id: each for each in snapshot.points if each.kind is not Kind.SELF}
    origins: defaultdict[str, set[str]] = defaultdict(set)
    unfindable = {
        key
        for key, point in points.items()
        if all(each.feed is Feed.EMAIL and not is_indexed(each.source_id) for each in point.sources)
    }
    terse = {end for line in snapshot.lines if unfindable.intersection(line.parts) for end in line.parts}
    for line in snapshot.lines:
        ends = [points[end] for end in line.parts if end in points]
        for point in ends:
            origins[point.id].update(line.draws_on, *(each.draws_on for each in ends))
    for point in points.values():
        if point.kind is Kind.FACT or point.id in unfindable:  # a fact is found as itself
            continue
        marks = [point.kind.value, *["inferred"] * point.inferred, *["past"] * (point.state == "past")]
        text = ": ".join(filter(None, (point.label, "" if point.id in terse else point.summary)))
        document = Document(point.id, POINT, point.domain, f"model: {', '.join(marks)}", "", text)
        corrected = {lexicon().domain(text)} if point.corrected else set()
        yield document, origins[point.id].union(point.draws_on, corrected)
