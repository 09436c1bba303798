"""A snapshot that can be handed on: its shape, with no name, address, link, path, quote or source id."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from rules.personal_model.composing import Composition
from rules.personal_model.corrections import Action
from rules.personal_model.delta import words_of
from rules.personal_model.graph import MATTERS
from rules.personal_model.lexicon import Lexicon
from rules.personal_model.snapshot import Element, Line, Pattern, Point, Snapshot
from rules.personal_model.vocabulary import Kind
from rules.records.settings import Assistant

E = TypeVar("E", bound=Element)
SENSITIVE = frozenset(Assistant().hidden_domains)
_NAMED = (Kind.PERSON, Kind.ORGANISATION, Kind.PLACE, Kind.SITE)
_MASKS = (
    (re.compile(r"\S+@\S+"), "[address]"),
    (re.compile(r"(?i)\S+://\S*|\bwww\.\S+"), "[link]"),
    (re.compile(r"\S*[^\d\s][/\\]\S+|\S*[/\\][^\d\s]\S*"), "[path]"),
    (re.compile(r"(?i)\b[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\b\S*"), "[link]"),
    (
        re.compile(r"(?i)\b\d+\w? (?:\w+ ){1,3}(?:st|street|rd|road|ave|avenue|lane|drive|way|place)\b"),
        "[address]",
    ),
    (
        re.compile(r"\+?\b(?!(?:19|20)\d\d\b(?![ -]?\d))(?:\w*\d{3}|\d\d(?:[ .-]\d\d){3})[\w]*(?:[ -]\d+)*"),
        "[number]",
    ),
)
_WORD = re.compile(r"(?<![\[\w])[^\W\d_]\w*")
_COMMON_ENDINGS = ("ation", "ment")


def redacted(whole: Composition, snapshot: Snapshot, hidden: frozenset[str]) -> Snapshot:
    """Points are renamed before any sentence is made from them, so no summary can spell a name out."""
    shown = whole.without(hidden | SENSITIVE, snapshot)
    structure = [each for each in shown.corrections if each.action in (Action.FORGET, Action.MERGE)]
    names = {word for point in snapshot.points if point.kind in _NAMED for word in _name_words(point)}
    masks = dict(_masked_labels(shown.points, names - whole.lexicon.ordinary, whole.lexicon))
    masked = replace(shown, corrections=structure, masks=masks).snapshot()
    counts = Counter[str]()
    ids = {}
    for element in masked.elements():  # an id is a hash of an address, against which a guess could be tried
        counts[element.level] += 1
        ids[element.id] = f"{element.level}-{counts[element.level]}"
    return Snapshot(
        as_of=masked.as_of,
        redacted=True,
        withheld=max(0, len(snapshot.points) - len(masked.points)),
        points=tuple(_bare(each, ids) for each in masked.points),
        lines=tuple(_bare(each, ids) for each in masked.lines),
        faces=tuple(_bare(each, ids) for each in masked.faces),
        volumes=tuple(_bare(each, ids) for each in masked.volumes),
        root=_bare(masked.root, ids) if masked.root else None,
    ).sealed()


def _name_words(point: Point) -> Iterator[str]:
    words = words_of(point.label)
    yield from words if point.kind in (Kind.PERSON, Kind.PLACE) else words[:1]
    if point.kind is Kind.PERSON:
        yield from (word for each in point.addresses for word in words_of(each.partition("@")[0]))


def _masked_labels(points: tuple[Point, ...], names: set[str], lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    plain = {word for point in points if point.kind in MATTERS for word in _WORD.findall(point.label)}

    def mask(match: re.Match[str]) -> str:
        """A capital makes a name, unless the word is known to be an ordinary one."""
        word = match[0].casefold()
        is_ordinary = word in lexicon.ordinary or (
            match[0].islower()
            or word in plain
            or word in lexicon.roles
            or (match.start() == 0 and (word.endswith(_COMMON_ENDINGS) or lexicon.domain(word, "")))
        )
        return match[0] if is_ordinary and word not in names else "[name]"

    counts = Counter[Kind]()
    for point in points:
        counts[point.kind] += 1
        label = point.label
        for pattern, placeholder in _MASKS:
            label = pattern.sub(placeholder, label)
        if point.kind in MATTERS:
            label = re.sub(r"\[name\](?:[ '’-]\[name\])+", "[name]", _WORD.sub(mask, label))
        if point.kind in _NAMED or label == "[name]":
            label = f"{point.kind.capitalize()} {counts[point.kind]}"
        yield point.id, label


def _bare(element: E, ids: dict[str, str]) -> E:
    sources = tuple(each.model_copy(update={"source_id": "", "quote": ""}) for each in element.sources)
    update: dict[str, object] = {"id": ids[element.id], "sources": sources}
    if isinstance(element, Point):
        update |= {"addresses": (), "aliases": ()}
    elif isinstance(element, Line):
        update |= {"subject": ids[element.subject], "object": ids[element.object]}
    elif isinstance(element, Pattern):
        update["members"] = tuple(ids[each] for each in element.members)
    return element.model_copy(update=update)
