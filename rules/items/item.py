"""One thing that is, or was, open."""

from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from enum import StrEnum

from rules.items.evidence import Evidence
from rules.records.base import Visibility
from rules.records.correction import Correction
from rules.records.finding import Kind


class State(StrEnum):
    OPEN = "open"
    UPCOMING = "upcoming"  # beyond the horizon
    SNOOZED = "snoozed"
    DORMANT = "dormant"  # a question that the operator asked, not yet waited on for long
    CLOSED = "closed"  # by a receipt or a reply
    DONE = "done"
    DISMISSED = "dismissed"  # "not important"
    AGED = "aged"


@dataclass(frozen=True)
class Item:
    id: str
    aliases: tuple[str, ...]
    handle: str
    domain: str
    kind: Kind
    state: State
    visibility: Visibility
    because: str  # why it stands where it does today
    title: str
    due: date | None
    due_candidates: tuple[date, ...]
    due_text: str
    happens_on: date | None
    amount: Decimal | None
    currency: str | None
    reasons: tuple[str, ...]
    remarks: tuple[str, ...]
    long_overdue: bool  # and nothing has been heard of it since
    snoozed_until: date | None
    lead: Evidence  # the message that the brief cites
    closed_by: Evidence | None
    evidence: tuple[Evidence, ...]
    corrections: tuple[Correction, ...]  # every one, undone or not
    starts: time | None = None  # on the day that it happens, as its source gives it
    horizon: str = ""  # a sentence on the horizon that placed it

    @property
    def deadline(self) -> date | None:
        return self.due or min(self.due_candidates, default=None)

    @property
    def is_appearance(self) -> bool:
        """Its deadline is a day to be somewhere on, such as a hearing's."""
        return self.kind is Kind.LEGAL and self.due is not None and self.due == self.happens_on

    @property
    def is_live(self) -> bool:
        return self.state in (State.OPEN, State.UPCOMING, State.SNOOZED)
