"""One list of the days ahead, from every source."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import groupby
from typing import Any

from export.item_wording import Wording
from rules.items.item import Item, State
from rules.plain_text import counted


def ahead(items: Sequence[Item], today: date, days: int) -> list[tuple[date, Item]]:
    """What is overdue comes first, since it is still to be done."""
    dated = [(day, item) for item in items if item.is_live and (day := item.deadline or item.happens_on)]
    last = today + timedelta(days=days)
    within = [(day, item) for day, item in dated if day <= last and (item.deadline or day >= today)]
    return sorted(within, key=lambda each: (each[0], each[1].id))


def upcoming_row(day: date, item: Item) -> dict[str, Any]:
    return {
        "date": day.isoformat(),
        "id": item.id,
        "domain": item.domain,
        "title": item.title,
        "state": item.state,
        "visibility": item.visibility,
        "due": item.due and item.due.isoformat(),
        "amount": None if item.amount is None else str(item.amount),
        "currency": item.currency,
        "remarks": list(item.remarks),
        "sources": [piece.finding.source_citation.model_dump(mode="json") for piece in item.evidence],
    }


def upcoming_text(listed: Sequence[tuple[date, Item]], words: Wording, days: int) -> str:
    lines = [f"The next {counted(days, 'day')}, as of {words.stamp()}."]
    for heading, under in groupby(
        listed, lambda each: "Overdue" if each[0] < words.today else f"{each[0]:%B %Y}"
    ):
        lines += ["", heading.upper(), *(_line(day, item, words) for day, item in under)]
    return "\n".join(lines if listed else [*lines, "No deadline or appointment is known for them."])


def _line(day: date, item: Item, words: Wording) -> str:
    notes = [f"at {item.starts:%H:%M}"] if item.starts and day == item.happens_on else []
    notes += list(dict.fromkeys(piece.finding.domain for piece in item.evidence))
    notes += [f"or {words.day(other)}" for other in item.due_candidates if other != day]
    notes += ["snoozed"] * (item.state is State.SNOOZED)
    return (
        f"  {day:%a} {day.day:2} {day:%b}  {words.line(item, dated=False)} ({', '.join(notes)}) [{item.id}]"
    )
