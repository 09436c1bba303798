"""The lines of an iCalendar file, sorted into its components.

This is more forgiving than a library's parser, since one bad line must not cost a whole file.
"""

import quopri
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from resources.config import typed_text

_NAME = re.compile(r"\s*([A-Za-z][\w-]*)[ \t]*(?=[:;])")
_PARAMETERS_AND_VALUE = re.compile(r'((?:"[^"]*"|\(GMT[^()]*\)|\(UTC[^()]*\)|[^:])*+):(.*)', re.S)
_PARAMETER = re.compile(r';\s*([\w-]+)\s*=((?:"[^"]*"|\\.|[^;])*+)')
_COMPONENT = re.compile(r"V[A-Z]+|STANDARD|DAYLIGHT|AVAILABLE|PARTICIPANT|X-[\w-]+")
_ESCAPE = re.compile(r"\\([\\;,:nN\"])")
_DATED = frozenset({"DTSTART", "DTEND", "DUE", "EXDATE", "RDATE", "RECURRENCE-ID"})
# Outlook leaves a zone's name unquoted, colons and all.
_BEFORE_DATES = re.compile(r"(.*):(\s*\d{8}[^:]*)", re.S)
_TOP_LEVEL = frozenset({"VEVENT", "VTODO", "VJOURNAL", "VTIMEZONE", "VFREEBUSY"})


class Property(NamedTuple):
    value: str
    parameters: dict[str, str]


@dataclass
class Component:
    name: str
    line: int
    lines: dict[str, list[str]] = field(default_factory=dict)  # by name; split only when asked for
    children: list["Component"] = field(default_factory=list)
    closed: bool = False

    def all(self, name: str) -> list[Property]:
        return [_property(name, rest) for rest in self.lines.get(name, ())]

    def first(self, name: str) -> Property | None:
        return next((each for each in self.all(name) if each.value), None)

    def text(self, name: str) -> str:
        if not (found := self.first(name)):
            return ""
        if found.parameters.get("ENCODING", "").upper() == "QUOTED-PRINTABLE":
            return typed_text(quopri.decodestring(found.value.encode()))
        return unescaped(found.value)


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: "\n" if found[1] in "nN" else found[1], text)


def calendars_in(data: bytes) -> list[Component]:
    """Events outside any calendar are given one. A missing END is made good by the next event's BEGIN."""
    calendars: list[Component] = []
    begun: list[Component] = []
    for number, line in _unfolded(data):
        if not (named := _NAME.match(line)):
            continue
        name, rest = named[1].upper(), line[named.end() :]
        kind = rest[1:].strip().upper() if name in ("BEGIN", "END") else ""
        if not _COMPONENT.fullmatch(kind):
            if begun:
                begun[-1].lines.setdefault(name, []).append(rest)
        elif name == "BEGIN":
            _begin(Component(kind, number), begun, calendars)
        elif kind in (names := [each.name for each in begun]):
            for each in begun[names.index(kind) :]:
                each.closed = True
                begun.pop()
    return calendars


def _begin(component: Component, begun: list[Component], calendars: list[Component]) -> None:
    if component.name == "VCALENDAR":
        calendars.append(component)
        begun[:] = [component]
        return
    if component.name in _TOP_LEVEL:
        if not calendars:
            calendars.append(Component("VCALENDAR", component.line, closed=True))
        for each in begun[1:]:
            each.closed = True
        begun[:] = calendars[-1:]
    if begun:
        del begun[3:]  # nothing that is read lies deeper
        begun[-1].children.append(component)
        begun.append(component)


def _unfolded(data: bytes) -> Iterator[tuple[int, str]]:
    """Lines are joined before they are decoded, since a fold may fall inside a character."""
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        data = typed_text(data).encode()
    lines = data.replace(b"\xef\xbb\xbf", b"").replace(b"\r\r\n", b"\n").splitlines()
    opening = next((line for line in lines if line.strip().upper() == b"BEGIN:VEVENT"), b"")
    indent = opening[: len(opening) - len(opening.lstrip())]
    # Space that was added to every line would else end up inside each folded value.
    padding = opening[len(opening.rstrip()) :]
    if padding and all(line.endswith(padding) for line in lines[:-1] if line):
        lines = [line.removesuffix(padding) for line in lines]
    start, pieces = 0, [b""]
    for number, line in enumerate(lines, 1):
        line = line.removeprefix(indent)
        if line[:1] in (b" ", b"\t") and not (indent and _NAME.match(line.decode("latin-1"))):
            pieces.append(line[1:])
        elif line:
            yield start, typed_text(b"".join(pieces))
            start, pieces = number, [line]
    yield start, typed_text(b"".join(pieces))


def _property(name: str, rest: str) -> Property:
    found = (name in _DATED and _BEFORE_DATES.fullmatch(rest)) or _PARAMETERS_AND_VALUE.fullmatch(rest)
    if not found:
        return Property(rest, {})
    parameters = {key.upper(): value.strip().strip('"') for key, value in _PARAMETER.findall(found[1])}
    return Property(found[2].strip(), parameters)
