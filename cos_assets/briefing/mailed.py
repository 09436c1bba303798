"""Telling the operator that a correction by mail has arrived, since no command has answered it."""

from collections.abc import Iterable, Sequence
from datetime import date

from rules.items.item import Item
from rules.memory.fact import spelt
from rules.plain_text import one_line
from rules.records.correction import Action, Correction
from rules.records.survey import Bulletin

_DEEDS = {
    Action.DONE: "Done",
    Action.SNOOZE: "Snoozed until",
    Action.DUE: "Now due",
    Action.NOT_IMPORTANT: "Not important",
    Action.ALWAYS: "Always shown",
    Action.REOPEN: "Reopened",
    Action.UNDO: "Last correction taken back",
}


def mailed_bulletin(
    corrections: Iterable[Correction], items: Sequence[Item], last_brief: int, today: date
) -> Bulletin | None:
    new = [each for each in corrections if each.via == "mail" and (each.sequence or 0) >= last_brief]
    if not new:
        return None
    # The bulletin goes with mail, so it must not carry words from a domain that assistants may not see.
    mail = [item for item in items if item.lead.finding.domain == "email"]
    titles = {each: f"{one_line(item.title, 80)} " for item in mail for each in (item.id, *item.aliases)}
    lines = tuple(_line(each, titles.get(each.item_id, "")) for each in new)
    return Bulletin(key="mailed", heading="Corrected by mail", lines=lines, first_day=today, last_day=today)


def _line(correction: Correction, title: str) -> str:
    day = f" {spelt(correction.day)}" if correction.day else ""
    return f"{_DEEDS[correction.action]}{day}: {title}[{correction.item_id}]"
