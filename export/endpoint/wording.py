"""An item on one line, where the composed brief is not at hand."""

from rules.plain_text import one_line
from rules.records.publication import PublishedItem


def item_line(item: PublishedItem) -> str:
    amount = "" if item.amount is None else f"{item.amount:,} {item.currency or ''}".strip()
    days = " or ".join(f"{day.day} {day:%b %Y}" for day in ([item.due] if item.due else item.due_candidates))
    return ", ".join(filter(None, (one_line(item.title), amount, days and f"due {days}")))
