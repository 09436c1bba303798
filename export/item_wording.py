"""How an item, a day and an instant are put into words."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from rules.items.item import Item
from rules.plain_text import one_line
from rules.records.envelope import Citation
from rules.records.finding import Kind


@dataclass(frozen=True)
class Wording:
    at: datetime
    zone: ZoneInfo

    @property
    def today(self) -> date:
        return self.at.astimezone(self.zone).date()

    def day(self, day: date) -> str:
        year = f" {day.year}" if day.year != self.today.year else ""
        return f"{day:%a} {day.day} {day:%b}{year}"

    def moment(self, instant: datetime) -> str:
        """The local time, with its day unless that is today."""
        local = instant.astimezone(self.zone)
        return f"{local:%H:%M}" if local.date() == self.today else f"{self.day(local.date())}, {local:%H:%M}"

    def stamp(self) -> str:
        local = self.at.astimezone(self.zone)
        return f"{self.day(self.today)}, {local:%H:%M} ({self.at.astimezone(UTC):%H:%M} UTC)"

    def line(self, item: Item, *, dated: bool = True) -> str:
        money = f"{item.amount:,} {item.currency or ''}".strip() if item.amount is not None else ""
        facts = " ".join(filter(None, (money, self._when(item) if dated else "")))
        return one_line(item.title, 160) + (f", {facts}" if facts else "")

    def source(self, citation: Citation) -> str:
        subject = one_line(citation.subject, 100) or "(no subject)"
        sender = one_line(citation.sender or citation.sender_name, 80) or "unknown sender"
        return f'Source: "{subject}", {sender}, received {self.moment(citation.received_at)}.'

    def _when(self, item: Item) -> str:
        if item.due_candidates:
            readings = " or ".join(self.day(day) for day in sorted(item.due_candidates))
            return (
                f'by "{one_line(item.due_text, 40)}", which is {readings}'
                if item.due_text
                else f"by {readings}"
            )
        at = f" at {item.starts:%H:%M}" if item.starts else ""
        if item.due and item.is_appearance:
            was, today = "was " * (item.due < self.today), " (today)" * (item.due == self.today)
            return f"{was}on {self.day(item.due)}{at}{today}"
        if item.due and item.due < self.today:
            return f"was due {self.day(item.due)}" + (", no receipt seen" if item.kind is Kind.BILL else "")
        if item.due:
            return f"by {self.day(item.due)}" + (" (today)" if item.due == self.today else "")
        return f"on {self.day(item.happens_on)}{at}" if item.happens_on else ""
