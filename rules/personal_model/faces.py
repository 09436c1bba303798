"""Stable patterns within a domain. They say when and with whom, never for how long or how well."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, tzinfo
from itertools import pairwise

from rules.personal_model.elements import Writer, listed, spoken
from rules.personal_model.graph import Mention, Node, chief_domain
from rules.personal_model.identity import YOUR_ID, element_id
from rules.personal_model.snapshot import Face
from rules.personal_model.vocabulary import EVERYDAY, PEOPLE, Kind, Predicate

WEEKDAYS = ("Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "Saturdays", "Sundays")
_LEAST_DAYS = 3
_USUALLY = 0.7
_MOST_OF_A_KIND = 12
_MOST_MEMBERS = 12
_PERIODS = {
    7: "week",
    14: "fortnight",
    30: "month",
    61: "two months",
    91: "quarter",
    183: "six months",
    365: "year",
}
_PARTS_OF_DAY = (
    ("at night",) * 5 + ("in the morning",) * 7 + ("in the afternoon",) * 5 + ("in the evening",) * 7
)
# How a repeated relation is put, with {} for the other party.
_REPEATS: dict[str, tuple[str, str]] = {
    Predicate.BILLS: ("billing", "{} bills you"),
    Predicate.PAYS: ("billing", "You pay {}"),
    Predicate.SEES: ("appointments", "{} writes about an appointment"),
    Predicate.WRITES_TO: ("correspondence", "You are in touch with {}"),
    Predicate.CHATS_WITH: ("correspondence", "You are in touch with {}"),
    Predicate.WORKS_ON: ("project", "You come back to {}"),
    Predicate.VISITS: ("routine", "You visit {}"),
    Predicate.USES: ("routine", "You open {}"),
}
_CAST = {
    "With": (Kind.PERSON, Kind.ORGANISATION),
    "About": (Kind.PROJECT, Kind.PLACE, Kind.TOPIC),
    "At": (Kind.SITE,),
    "You noted": (Kind.FACT,),
}


def faces(writer: Writer, zone: tzinfo) -> tuple[Face, ...]:
    found = [*_areas(writer), *_repeats(writer, zone), *_circles(writer)]
    kept, counts = [], Counter[str]()
    for face in sorted(found, key=lambda face: (-face.support, face.id)):
        counts[face.kind] += 1
        if face.id not in writer.graph.forgotten and counts[face.kind] <= _MOST_OF_A_KIND:
            kept.append(face)
    return tuple(sorted(kept, key=lambda face: (face.domain, face.kind != "area")))


def usual_weekday(days: Sequence[date]) -> str | None:
    weekday, count = Counter(day.weekday() for day in days).most_common(1)[0]
    return WEEKDAYS[weekday] if count >= max(_LEAST_DAYS, _USUALLY * len(days)) else None


def _face(
    writer: Writer, kind: str, seed: str, members: Sequence[Node], mentions: Sequence[Mention], **words: str
) -> Face:
    ids = tuple(node.id for node in members[:_MOST_MEMBERS])
    fields = writer.backing(mentions) | {"inferred": True, "confidence": 0.8} | words
    return Face(id=element_id("face", f"{kind} {seed}"), kind=kind, members=ids, **fields)


def _parts_of_projects(writer: Writer) -> set[str]:
    nodes = writer.graph.nodes
    return {
        edge.subject
        for edge in writer.graph.edges
        if nodes[edge.subject].kind is Kind.TOPIC and nodes[edge.object].kind is Kind.PROJECT
    }


def _areas(writer: Writer) -> Iterator[Face]:
    """Who and what keeps turning up in one part of life."""
    cast: defaultdict[str, defaultdict[str, list[Mention]]] = defaultdict(lambda: defaultdict(list))
    told_already = _parts_of_projects(writer)
    for node in (each for each in writer.graph.nodes.values() if each.id not in told_already):
        if node.kind not in (Kind.SELF, Kind.APP) and writer.state(node.mentions) == "current":
            for mention in node.mentions:
                if node.kind in _CAST["With"] or mention.claim.domain == node.domain:
                    cast[mention.claim.domain][node.id].append(mention)
    for domain, parts in cast.items():
        members = [writer.graph.nodes[key] for key in sorted(parts, key=lambda key: (-len(parts[key]), key))]
        mentions = [mention for each in parts.values() for mention in each]
        if domain != EVERYDAY and len(members) >= 2 and len({each.delta.window for each in mentions}) >= 2:
            groups = {lead: [spoken(n) for n in members if n.kind in kinds] for lead, kinds in _CAST.items()}
            summary = " ".join(f"{lead} {listed(names)}." for lead, names in groups.items() if names)
            words = {"label": domain.capitalize(), "summary": summary, "domain": domain}
            yield _face(writer, "area", domain, members, mentions, **words)


def _repeats(writer: Writer, zone: tzinfo) -> Iterator[Face]:
    repeated: defaultdict[tuple[str, str, str], list[Mention]] = defaultdict(list)
    parts = _parts_of_projects(writer)
    for edge, mentions in writer.graph.edges.items():
        if edge.predicate in _REPEATS and YOUR_ID in (edge.subject, edge.object) and edge.object not in parts:
            other = edge.object if edge.subject == YOUR_ID else edge.subject
            repeated[other, *_REPEATS[edge.predicate]] += mentions
    told = set()
    for (other, kind, form), mentions in sorted(repeated.items(), key=lambda pair: pair[0], reverse=True):
        times = [each.at.astimezone(zone) for each in mentions]
        days = sorted({moment.date() for moment in times})
        if len(days) < _LEAST_DAYS or (other, kind) in told or _has_lapsed(days, writer.as_of.date()):
            continue
        rhythm = _period(days)
        if kind in ("project", "routine"):
            rhythm = _habit(days, [moment.hour for moment in times]) or rhythm
        if rhythm or kind in ("project", "correspondence"):
            rhythm = rhythm or _frequency(days)
            told.add((other, kind))
            node = writer.graph.nodes[other]
            words = {
                "label": f"{form.format(spoken(node))} {rhythm}",
                "summary": f"Seen from {days[0].day} {days[0]:%B %Y} to {days[-1].day} {days[-1]:%B %Y}.",
                "domain": node.domain,
            }
            yield _face(writer, kind, other, [node], mentions, **words)


def _has_lapsed(days: Sequence[date], today: date) -> bool:
    return (today - days[-1]).days > max(30, 3 * (days[-1] - days[0]).days / (len(days) - 1))


def _period(days: Sequence[date]) -> str | None:
    """A reminder or a reply within a few days belongs to the same occasion."""
    for apart in (4, 20):
        starts = [days[0], *(later for earlier, later in pairwise(days) if (later - earlier).days >= apart)]
        gaps = [(later - earlier).days for earlier, later in pairwise(starts)]
        for length, name in _PERIODS.items() if len(gaps) >= _LEAST_DAYS - 1 else ():
            near = sum(abs(gap - length) <= length * 0.2 for gap in gaps)
            if near >= _USUALLY * len(gaps):
                return f"about every {name}"
    return None


def _habit(days: Sequence[date], hours: Sequence[int]) -> str | None:
    part, count = Counter(_PARTS_OF_DAY[hour] for hour in hours).most_common(1)[0]
    when = f", usually {part}" if count >= _USUALLY * len(hours) else ""
    if weekday := usual_weekday(days):
        return f"on {weekday}{when}"
    if len(days) > _LEAST_DAYS and all(day.weekday() >= 5 for day in days):
        return f"at weekends{when}"
    return f"{_frequency(days)}{when}" if when and len(days) > _LEAST_DAYS else None


def _frequency(days: Sequence[date]) -> str:
    span = (days[-1] - days[0]).days + 1
    if len(days) > max(_LEAST_DAYS, span / 2):
        return "on most days"
    weeks = {day.isocalendar()[:2] for day in days}
    return "in most weeks" if len(weeks) > max(_LEAST_DAYS, _USUALLY * span / 7) else "now and then"


def _circles(writer: Writer) -> Iterator[Face]:
    """People who have been on the same messages more than once."""
    graph = writer.graph
    shared = {
        edge: mentions
        for edge, mentions in graph.edges.items()
        if edge.predicate == Predicate.APPEARS_WITH and len(mentions) > 1
    }
    circle_of: dict[str, frozenset[str]] = {}
    for edge in shared:
        joined = frozenset[str]().union(*(circle_of.get(end, {end}) for end in (edge.subject, edge.object)))
        circle_of |= dict.fromkeys(joined, joined)
    for circle in set(circle_of.values()):
        members = sorted(
            (graph.nodes[key] for key in circle), key=lambda node: (-len(node.mentions), node.id)
        )
        mentions = [each for edge in shared if edge.subject in circle for each in shared[edge]]
        if writer.state(mentions) == "current":
            domain = chief_domain(mentions)
            words = {
                "label": f"{listed([node.label for node in members], 4)} are on the same threads",
                "domain": PEOPLE if domain == EVERYDAY else domain,
            }
            yield _face(writer, "circle", min(circle), members, mentions, **words)
