"""Everything that one brief has to say, before it is laid out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from rules.items.item import Item, State
from rules.records.base import Notice, Visibility
from rules.records.candidate import Addition
from rules.records.envelope import Citation
from rules.records.note import SenderNotes
from rules.records.publication import PublishedQuestion
from rules.records.settings import Settings
from rules.records.standing import Standing
from rules.records.survey import Bulletin


@dataclass(frozen=True)
class DomainStatus:
    label: str
    unchanged: str
    confirmed: bool
    covered_through: datetime | None
    is_mail: bool = True
    is_built_in: bool = False  # it reads cos's own records, and no source of the operator's
    is_slow: bool = False  # a brief speaks of it only when it has something to say
    name: str = ""
    warnings: Sequence[Notice] = ()


@dataclass(frozen=True)
class Picture:
    at: datetime
    settings: Settings
    before: Standing
    domains: Sequence[DomainStatus]
    items: Sequence[Item] = ()  # all that are live or have just moved, the most pressing first
    notes: Sequence[SenderNotes] = ()
    unjudged: Sequence[Citation] = ()
    set_aside: Mapping[str, int] = field(default_factory=dict)  # a phrase, then how many messages
    warnings: Sequence[Notice] = ()
    questions: Sequence[PublishedQuestion] = ()
    emergency: bool = False
    inferences: Sequence[Addition] = ()  # verified, and switched to visible
    bulletins: Mapping[str, Sequence[Bulletin]] = field(default_factory=dict)  # today's, by domain

    @property
    def confirmed(self) -> bool:
        return bool(self.domains) and all(domain.confirmed for domain in self.domains)

    @property
    def covered_through(self) -> datetime | None:
        moments = [domain.covered_through for domain in self.domains if domain.is_mail]
        return None if None in moments else min(filter(None, moments), default=None)

    @property
    def note_count(self) -> int:
        return sum(len(notes.subjects) for notes in self.notes)

    def open_at(self, visibility: Visibility) -> list[Item]:
        return [item for item in self.items if item.state is State.OPEN and item.visibility is visibility]

    def has_news(self, item: Item) -> bool:
        """Whether it is new, has risen or moved, or has had more mail, since the last brief."""
        shown = self.before.shown.get(item.id)
        if shown is None or shown.deadline != item.deadline:
            return True
        risen = item.state is State.OPEN and (shown.visibility is None or shown.visibility < item.visibility)
        return risen or any(piece.sequence > self.before.sequence for piece in item.evidence)

    def just_closed(self) -> list[Item]:
        """Closed by evidence since the last brief. What the operator closed needs no telling."""
        return [
            item
            for item in self.items
            if item.closed_by
            and (
                item.id in self.before.shown
                or (
                    item.closed_by.finding.payment
                    and item.lead.sequence > self.before.sequence
                    and not item.lead.historical
                )
            )
        ]
