"""The operator's corrections, as they stand in model/corrections.md. Deleting a line there undoes it."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from rules.plain_text import one_line

HEADING = """\
# Corrections

Every build obeys these lines, and a later line wins. Delete one to undo it. A line is one of:
`- rename ID: NAME`, `- describe ID: TEXT`, `- forget ID`, `- merge ID: OTHER-ID` and `- note: TEXT`.

"""
LONGEST = 2000
_BULLET = re.compile(r"\s*(?:[-*+•–]|\d+[.)])\s+(.*)")
_CORRECTION = re.compile(
    r"(?i)(?:(?P<note>note)(?:\s+(?P<day>\d{4}-\d\d-\d\d))?"
    r"|(?P<action>rename|describe|forget|merge)\s+[\[`]?(?P<id>\w+)[\]`]?)"
    r"\s*(?::\s*(?P<text>.*))?"
)


class Action(StrEnum):
    RENAME = "rename"
    DESCRIBE = "describe"
    FORGET = "forget"
    MERGE = "merge"
    NOTE = "note"


class Correction(NamedTuple):
    action: Action
    target: str = ""  # an element's id, or a note's day
    text: str = ""

    @property
    def line(self) -> str:
        head = f"- {self.action} {self.target}".rstrip()
        return f"{head}: {one_line(self.text, LONGEST)}" if self.text else head


def read_corrections(text: str) -> tuple[list[Correction], list[int]]:
    """With the numbers of the lines that look like corrections and are not."""
    found, unread = [], []
    for number, line in enumerate(text.splitlines(), 1):
        bullet = _BULLET.fullmatch(line)
        if correction := _correction(one_line(bullet[1] if bullet else line, LONGEST + 40)):
            found.append(correction)
        elif bullet:
            unread.append(number)
    return found, unread


def _correction(line: str) -> Correction | None:
    if not (match := _CORRECTION.fullmatch(line)):
        return None
    action, text = Action((match["note"] or match["action"]).lower()), match["text"] or ""
    needs_text = action not in (Action.FORGET, Action.DESCRIBE)
    return (
        Correction(action, (match["id"] or match["day"] or "").lower(), text)
        if text or not needs_text
        else None
    )


def with_corrections(text: str, added: Iterable[Correction]) -> str:
    """The file with these at its end. One that is already in force is not written again."""
    last = {_matter(each): each.text for each in read_corrections(text)[0]}
    lines = [each.line for each in dict.fromkeys(added) if last.get(_matter(each)) != each.text]
    if not lines:
        return text
    return (text.rstrip("\n") + "\n" if text.strip() else HEADING) + "\n".join(lines) + "\n"


def wordings(corrections: Iterable[Correction], action: Action) -> dict[str, str]:
    return {each.target: each.text for each in corrections if each.action is action}


def _matter(correction: Correction) -> tuple[Action, str]:
    return correction.action, correction.text if correction.action is Action.NOTE else correction.target
