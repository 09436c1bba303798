"""The personal model, its evidence and its builds, in words for a terminal."""

from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo

from rules.personal_model.build import Build
from rules.personal_model.questions import Dealings
from rules.personal_model.snapshot import Element, Evidence, Line, Point, Snapshot, Source
from rules.plain_text import counted, one_line

_MOST_ROWS = 12


def build_text(build: Build, zone: tzinfo, is_running: bool = False) -> str:
    if build.status == "unfinished":
        state = "is under way" if is_running else "did not finish. To resume it, run: cos model build"
        return f"The build of {_when(build.at, zone)} {state}"
    rows = [f"  {each.name:<15} {each.status:<9} {each.detail}".rstrip() for each in build.stages]
    sizes = ", ".join(counted(count, level) for level, count in build.counts.items())
    return "\n".join(
        [f"The build of {_when(build.at, zone)} is {build.status}: {sizes or 'no snapshot'}.", *rows]
    )


def overview_text(snapshot: Snapshot) -> str:
    root = snapshot.root
    blocks = [f"{_row(root)}\n{root.summary}"] if root else []
    blocks += _section("Across domains", snapshot.volumes)
    blocks += _section("Patterns", snapshot.faces, most=None)
    if not snapshot.faces:
        blocks += _section("Points", [point for point in snapshot.points if point.kind != "self"])
    return (
        "\n\n".join(blocks)
        or "The model is empty. It is made from mail, contacts, facts, memos and activity."
    )


def evidence_text(evidence: Evidence, zone: tzinfo) -> str:
    element = evidence.element
    head = [f"{element.label}  [{element.id}]", element.summary]
    kind = element.kind if isinstance(element, Point) else evidence.level
    facts = [
        kind,
        element.domain,
        *(element.addresses if isinstance(element, Point) else ()),
        *_marks(element),
    ]
    head.append(", ".join(filter(None, facts)))
    if element.first_seen and element.last_seen:
        first, last = (_when(each, zone) for each in (element.first_seen, element.last_seen))
        head.append(f"First seen {first}, and last {last}." if first != last else f"Seen {first}.")
    shown = f" (the newest {len(evidence.sources)} of {element.support})" * (
        element.support > len(evidence.sources)
    )
    return "\n\n".join(
        [
            "\n".join(filter(None, head)),
            *_section("Made of", evidence.parts),
            *_section("Relations", evidence.lines),
            *_section("Part of", evidence.part_of),
            "\n".join([f"Evidence{shown}", *_sources(evidence.sources, zone)]),
        ]
    )


def dealings_text(dealings: Dealings, zone: tzinfo) -> str:
    if dealings.last is None:
        return "The model holds nothing on that. For the whole text of your mail, try: cos search"
    lines = [f"It last came up on {_when(dealings.last.at, zone)}."]
    if dealings.yours == dealings.last:
        lines = [f"You last dealt with it on {_when(dealings.last.at, zone)}."]
    elif dealings.yours:
        lines.append(f"You last dealt with it yourself on {_when(dealings.yours.at, zone)}.")
    sources = dict.fromkeys(filter(None, [*dealings.sources, dealings.yours]))
    return "\n".join([" ".join(lines), "", *_sources(sources, zone)])


def _section(title: str, elements: Sequence[Element], most: int | None = _MOST_ROWS) -> list[str]:
    rows = [f"  {_row(each)}" for each in elements[:most]]
    more = [f"  and {len(elements) - len(rows):,} more"] * (len(elements) > len(rows))
    return ["\n".join([title, *rows, *more])] if rows else []


def _row(element: Element) -> str:
    is_area = getattr(element, "kind", "") == "area"
    label = f"{element.label}: {element.summary}" if is_area else element.label
    marks = ", ".join(_marks(element))
    return f"[{element.id}] {one_line(label, 240)}" + (f" ({marks})" if marks else "")


def _marks(element: Element) -> list[str]:
    is_past = isinstance(element, Point | Line) and element.state == "past"
    return ["inferred"] * element.inferred + ["past"] * is_past + ["corrected by you"] * element.corrected


def _sources(sources: Iterable[Source], zone: tzinfo) -> list[str]:
    return [
        f"  {_when(each.at, zone)}, {each.feed} {each.source_id}"
        + (f", read by {each.model}" if each.model else "")
        + f"\n    “{each.quote}”"
        for each in sources
    ]


def _when(moment: datetime, zone: tzinfo) -> str:
    local = moment.astimezone(zone)
    return f"{local:%a} {local.day} {local:%b %Y} at {local:%H:%M}"
