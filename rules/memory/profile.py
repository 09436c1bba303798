"""USER.md as notes: each paragraph and each top-level list item is one. An edit touches only its lines."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rules.errors import InputError
from rules.memory.fact import short_id

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_HEADING = re.compile(r" {0,3}#{1,6}(?:\s+(.*?))?[\s#]*$")
_RULE = re.compile(r" {0,3}(?:=+|-{2,}|\*{3,}|_{3,})\s*$")
_BULLET = re.compile(r"( {0,3})(?:[-*+•]|\d{1,9}[.)])\s+")
_FENCES = {"```": "```", "~~~": "~~~", "<!--": "-->"}


class Note(NamedTuple):
    id: str  # from its words, so an edit elsewhere never changes it
    heading: str
    text: str
    start: int  # the line, counted from 0
    end: int


def notes_in(profile: str) -> list[Note]:
    lines, notes = _LINE.findall(profile), []
    seen: Counter[str] = Counter()
    for heading, start, end in _blocks(lines):
        block = "\n".join(line.rstrip() for line in lines[start:end])
        text = block.removeprefix(_marker(block)).strip()
        seed = f"{heading}\n{text}"
        seen[seed] += 1
        notes.append(Note(short_id("p", f"{seed}\n{seen[seed]}", 8), heading, text, start, end))
    return notes


def with_note(profile: str, text: str) -> str:
    newline, lines = _newline(profile), _LINE.findall(profile)
    gap = newline * (bool(lines) and not profile.endswith(("\n", "\r")))
    gap += newline * bool(lines and lines[-1].strip() and not _BULLET.match(lines[-1]))
    edited = f"{profile}{gap}- {text}{newline}"
    return _only_changing(profile, edited, None, 1)


def with_amended(profile: str, note: Note, text: str) -> str:
    lines = _LINE.findall(profile)
    last = lines[note.end - 1]
    lines[note.start : note.end] = [_marker(lines[note.start]) + text + last[len(last.rstrip("\r\n")) :]]
    return _only_changing(profile, "".join(lines), note, 1)


def without_note(profile: str, note: Note) -> str:
    lines, end = _LINE.findall(profile), note.end
    # The blank line that set it apart goes too, or gaps would pile up.
    if end < len(lines) and not lines[end].strip() and (note.start == 0 or not lines[note.start - 1].strip()):
        end += 1
    return _only_changing(profile, "".join(lines[: note.start] + lines[end:]), note, 0)


def _only_changing(profile: str, edited: str, note: Note | None, added: int) -> str:
    others = Counter((each.heading, each.text) for each in notes_in(profile) if each != note)
    after = Counter((each.heading, each.text) for each in notes_in(edited))
    if others - after or after.total() != others.total() + added:
        raise InputError(
            "As Markdown, that would not come out as a change to one note. Nothing was changed. "
            "Reword it, or edit USER.md by hand."
        )
    return edited


def _blocks(lines: list[str]) -> Iterator[tuple[str, int, int]]:
    heading, at = "", 0
    while at < len(lines):
        line, end = lines[at], at + 1
        if titled := _HEADING.match(line):
            heading = titled[1] or ""
        elif line.strip() and not _RULE.match(line):
            end = _end_of_block(lines, at)
            if end == at + 1 < len(lines) and lines[end][0] in "=-" and _is_underlined(line, lines[end]):
                heading = line.strip()
            elif not line.lstrip().startswith("<!--"):
                yield heading, at, end
        at = end


def _is_underlined(line: str, following: str) -> bool:
    return bool(_RULE.match(following)) and not _BULLET.match(line)


def _end_of_block(lines: list[str], start: int) -> int:
    first = lines[start].lstrip()
    for opening, closing in _FENCES.items():
        if first.startswith(opening):
            if closing in first[len(opening) :]:
                return start + 1
            return next((at + 1 for at in range(start + 1, len(lines)) if closing in lines[at]), start + 1)
    own = _BULLET.match(lines[start])
    for at in range(start + 1, len(lines)):
        line, bullet = lines[at], _BULLET.match(lines[at])
        sibling = bullet and (not own or len(bullet[1]) <= len(own[1]))
        if (
            sibling
            or not line.strip()
            or _HEADING.match(line)
            or _RULE.match(line)
            or line.startswith("<!--")
        ):
            return at
    return len(lines)


def _marker(line: str) -> str:
    return bullet[0] if (bullet := _BULLET.match(line)) else ""


def _newline(profile: str) -> str:
    return found[0] if (found := re.search(r"\r\n|\r|\n", profile)) else "\n"
