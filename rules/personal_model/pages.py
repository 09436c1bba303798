"""The model as Markdown, and reading the operator's edits back out of it.

Each line ends in a comment with its id and the checksums of what was written, and each page ends in the list
of its ids. So a page alone shows what was changed or deleted, whenever it is saved.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from unicodedata import normalize
from zlib import crc32

from rules.memory.understanding import without_secrets
from rules.personal_model.corrections import Action, Correction
from rules.personal_model.snapshot import Element, Line, Point, Snapshot
from rules.personal_model.vocabulary import Kind, Predicate

_POINT_PAGES = {
    "people": {"People": Kind.PERSON},
    "organisations": {"Organisations": Kind.ORGANISATION, "Places": Kind.PLACE},
    "topics": {"Projects": Kind.PROJECT, "Topics": Kind.TOPIC, "Sites": Kind.SITE, "Apps": Kind.APP},
    "facts": {"Facts": Kind.FACT},
}
_PATTERN_SECTIONS = ("In outline", "Across domains", "Patterns")
PAGES = ("overview", *_POINT_PAGES, "relations")
_INTRODUCTION = "Change a line to correct it, delete it to have it forgotten, or add one as a note."
_OUR_HEADINGS = {*_PATTERN_SECTIONS, "Relations", *(each for page in _POINT_PAGES.values() for each in page)}
_MARK = re.compile(r"(?<!\\)<!--\s*(\w+)\s+([0-9a-f]{8})\s+([0-9a-f]{8})\s*-->")
_FOOTER = re.compile(r"(?<!\\)<!--\s*written ?\w*:([\w\s]*)-->")
_TAGS = re.compile(r"\s*[_*]\((?:inferred|past|inferred, past)\)[_*]")
_STARTS_ENTRY = re.compile(r"\s*(?:[-*+•–]|\d+[.)]|#+)\s+")
_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")
_BOLD = re.compile(r"(\*\*|__)((?:\\.|[^\\])+?)\1\s*:?\s*(.*)")


def render(snapshot: Snapshot, stamp: str) -> dict[str, str]:
    """Each page's text, by its name."""
    patterns = ([snapshot.root] if snapshot.root else [], snapshot.volumes, snapshot.faces)
    points = sorted(snapshot.points, key=lambda point: (point.state, point.label.casefold(), point.id))
    lines = sorted(
        (each for each in snapshot.lines if each.predicate != Predicate.NOTED), key=lambda e: e.label
    )
    return {
        "overview": _page(stamp, dict(zip(_PATTERN_SECTIONS, patterns, strict=True))),
        **{
            name: _page(
                stamp, {title: [p for p in points if p.kind is kind] for title, kind in sections.items()}
            )
            for name, sections in _POINT_PAGES.items()
        },
        "relations": _page(stamp, {"Relations": lines}),
    }


def edits(pages: Iterable[str]) -> list[Correction]:
    """A page that has lost its last line can't show what was deleted, so nothing is forgotten for it."""
    found: list[Correction] = []
    written: list[str] = []
    present = set()
    for page in pages:
        written += [each for footer in _FOOTER.findall(page) for each in footer.split()]
        for entry in _entries(_FOOTER.sub("", page)):
            if mark := _MARK.search(entry):
                present.add(mark[1])
                found += _changes(mark, _TAGS.sub("", _MARK.sub(" ", entry)))
            elif entry != _INTRODUCTION and entry not in _OUR_HEADINGS:
                found.append(Correction(Action.NOTE, "", _typed(_TAGS.sub("", entry).replace("**", ""))))
    # A line that lost only its comment was retyped, and must not take its element with it.
    retyped = {_check(each.text.partition(":")[0]) for each in found if each.action is Action.NOTE}
    gone = (each.partition("_") for each in written)
    return found + [
        Correction(Action.FORGET, e) for e, _, check in gone if e not in present and check not in retyped
    ]


def _page(stamp: str, sections: Mapping[str, Sequence[Element]]) -> str:
    blocks = [
        f"## {title}\n\n" + "\n".join(map(_entry, elements))
        for title, elements in sections.items()
        if elements
    ]
    ids = (f"{each.id}_{_check(each.label.partition(':')[0])}" for part in sections.values() for each in part)
    return "\n\n".join([_INTRODUCTION, *blocks, f"<!-- written {stamp}: {' '.join(ids)} -->"]) + "\n"


def _entry(element: Element) -> str:
    is_past = isinstance(element, Point | Line) and element.state == "past"
    tags = ", ".join(["inferred"] * element.inferred + ["past"] * is_past)
    text = f"**{_escaped(element.label)}**" + (f": {_escaped(element.summary)}" if element.summary else "")
    mark = f"<!-- {element.id} {_check(element.label)} {_check(element.summary)} -->"
    return f"- {text} _({tags})_ {mark}" if tags else f"- {text} {mark}"


def _entries(page: str) -> Iterator[str]:
    """Each bullet, heading or paragraph on one line, however an editor has wrapped it."""
    words: list[str] = []
    for line in [*page.split("\n"), ""]:
        start, tail = _STARTS_ENTRY.match(line), " ".join(words[-3:])  # one more word than any heading has
        if start or not line.strip() or tail in _OUR_HEADINGS or tail.endswith("-->"):
            if any(map(str.isalnum, entry := " ".join(words))):
                yield entry
            words = []
        words += (line[start.end() :] if start else line).split()


def _changes(mark: re.Match[str], text: str) -> Iterator[Correction]:
    bold = _BOLD.fullmatch(text.strip())
    label, summary = (bold[2], bold[3]) if bold else (text, None)
    if summary is None and _check(_unescaped(text)) != mark[2] and mark[3] != _check(""):
        label, _, summary = text.partition(": ")
    if not label.strip():
        yield Correction(Action.FORGET, mark[1])
    elif _check(_unescaped(label)) != mark[2]:
        yield Correction(Action.RENAME, mark[1], _typed(label))
    if summary is not None and _check(_unescaped(summary)) != mark[3]:
        yield Correction(Action.DESCRIBE, mark[1], _typed(summary))


def _check(text: str) -> str:
    """An editor's own way with spaces, accents and quotation marks is no edit."""
    plain = normalize("NFC", " ".join(text.split())).translate(_STRAIGHT)
    return f"{crc32(plain.encode(errors='replace')):08x}"


def _escaped(text: str) -> str:
    return re.sub(r"[\\*_`<\[\]]", r"\\\g<0>", text)


def _unescaped(text: str) -> str:
    return re.sub(r"\\([\\*_`<\[\]])", r"\1", text)


def _typed(text: str) -> str:
    return without_secrets(" ".join(_unescaped(text).split()))
