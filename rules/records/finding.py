"""What the rules made of one envelope. It holds all that the fold needs, so the fold never reads mail."""

from collections.abc import Iterable
from datetime import date, time
from decimal import Decimal
from enum import StrEnum

from pydantic import Field

from rules.records.base import Instant, Record, Visibility
from rules.records.envelope import Citation
from rules.records.routing import Handling, Routing


class Kind(StrEnum):
    """How a finding lives on: what raises it, and what ends it."""

    BILL = "bill"  # money owed; a receipt closes it
    LEGAL = "legal"  # legal or immigration; long horizons, and it never ages
    TASK = "task"  # anything else that the operator has to do
    QUESTION = "question"  # a person awaits a reply, which closes it
    APPOINTMENT = "appointment"  # ends once its day has passed
    EVENT = "event"  # something happened or wants a look; it ages out
    ATTACHMENT = "attachment"  # review only because something is attached
    PAYMENT = "payment"  # evidence about a bill; an item only if its visibility is above note
    SENT = "sent"  # the operator's own mail
    NOTE = "note"
    JUNK = "junk"  # only counted
    RECORD = "record"  # it was read, and says nothing by itself


class Payment(StrEnum):
    PAID = "paid"
    PARTIAL = "partial"
    SCHEDULED = "scheduled"
    REFUND = "refund"
    FAILED = "failed"


class Match(Record):
    rule_id: str
    sentence: str = ""


class Finding(Record):
    schema_name: str = Field("rule-finding/v1", alias="schema")
    finding_id: str
    source_id: str
    domain: str
    rule_id: str
    rule_version: str
    observed_at: Instant
    visibility: Visibility  # on the day that it was judged
    reason_codes: tuple[str, ...]
    matched_evidence: tuple[Match, ...] = ()
    source_citation: Citation
    content_hash: str  # the envelope's

    kind: Kind
    title: str  # who and what, with no amount or date: "Example Energy: payment failed"
    remarks: tuple[str, ...] = ()  # sentences that the brief must show, such as an assumed date order
    urgent: bool = False  # act whatever its date: failed, overdue, or demanded with no date
    prompt: bool = False  # it waits unseen for its `due`, and then stays at review
    capped: bool = False  # a doubtful sender: never above review, and it closes nothing

    due: date | None = None  # a day that binds the operator
    due_text: str = ""  # as the message wrote it
    due_candidates: tuple[date, ...] = ()  # the readings of an ambiguous `due_text`
    happens_on: date | None = None  # the day of an appointment, a trip or a payment
    starts: time | None = None  # on that day, by the operator's clock
    amount: Decimal | None = None  # owed; for a payment, paid
    currency: str | None = None
    payment: Payment | None = None
    automatic: bool = False  # paid without the operator doing anything

    issuer: str = ""  # an organisation's registered domain, or a person's address
    references: tuple[str, ...] = ()  # numbers of this one invoice, case or booking
    accounts: tuple[str, ...] = ()  # numbers that outlive one bill: customer, policy, card
    message_id: str = ""
    replies_to: tuple[str, ...] = ()
    recipients: tuple[str, ...] = ()  # of the operator's own mail
    from_operator: bool = False  # found in Sent
    asks: bool = False  # the operator's own mail puts a question to its recipients
    unread_language: str | None = None  # set when no language pack covers the text
    inferred: bool = False  # a model's raise, and no finding of the rules: it joins no other
    series: str = ""  # where the source knows the matter: the newest finding holds, and a note withdraws it
    routing: Routing | None = None  # None for a stranger, whose mail stays as the rules found it

    @property
    def is_blocked(self) -> bool:
        return self.routing is not None and self.routing.handling is Handling.AUDIT_ONLY

    @property
    def deadline(self) -> date | None:
        """The day to remind by: of two readings, the earlier."""
        return self.due or min(self.due_candidates, default=None)


def first_by_source(findings: Iterable[Finding]) -> dict[str, Finding]:
    """Each record's own finding. Those that follow it are of its promises or its later dates."""
    first: dict[str, Finding] = {}
    for finding in findings:
        first.setdefault(finding.source_id, finding)
    return first
