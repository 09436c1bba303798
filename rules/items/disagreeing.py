"""Where an item's sources give it different days, or the calendar lacks it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from rules.day_wording import with_weekday
from rules.items.item import Item
from rules.items.matter import Matter
from rules.items.merging import MAIL
from rules.plain_text import one_line
from rules.records.base import Notice
from rules.records.finding import Kind

DISAGREEMENT = "date_disagreement"
NOT_IN_CALENDAR = "not_in_calendar"
_CALENDAR = "calendar"
_SOURCES = {MAIL: "the mail", "voice": "your memo", _CALENDAR: "your calendar"}


def disagreement(matter: Matter) -> str:
    """A sentence that gives each source's day, or nothing if they agree."""
    told = [each for each in (matter, *matter.echoes) if each.own_day and not each.withdrawn]
    if len(told) < 2:
        return ""
    readings = [set(each.dating.due_candidates or [each.own_day]) for each in told]
    if set.intersection(*readings) and len({each.dating.starts for each in told} - {None}) < 2:
        return ""
    return "The dates differ: " + ", ".join(dict.fromkeys(map(_says, told))) + "."


def against_calendar(items: Sequence[Item], through: date | None) -> list[Item]:
    """Marks the appointments that came by mail and have no event, as far ahead as the calendar is known."""
    return [
        replace(item, reasons=(*item.reasons, NOT_IN_CALENDAR)) if through and _lacks(item, through) else item
        for item in items
    ]


def questions(items: Sequence[Item]) -> Iterator[Notice]:
    for item in items:
        if item.is_live and DISAGREEMENT in item.reasons:
            how = f"To settle it, run: cos due {item.id} DATE" if item.deadline else "Correct the wrong one."
            text = f'Which is right for "{one_line(item.title, 80)}"? {item.remarks[0]} {how}'
            yield Notice(code=DISAGREEMENT, text=text)


def _says(matter: Matter) -> str:
    day, starts = matter.own_day, matter.dating.starts
    assert day
    source = _SOURCES.get(matter.first.finding.domain, "your note")
    return f"{source} says {with_weekday(day)}" + (f" at {starts:%H:%M}" if starts else "")


def _lacks(item: Item, through: date) -> bool:
    if not (
        item.is_live and item.kind is Kind.APPOINTMENT and item.happens_on and item.happens_on <= through
    ):
        return False
    lead = item.lead.finding
    off = lead.capped or any("cancel" in reason for reason in item.reasons)
    return (
        lead.domain == MAIL and not off and all(piece.finding.domain != _CALENDAR for piece in item.evidence)
    )
