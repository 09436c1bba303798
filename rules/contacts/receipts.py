"""A message's life: the states that it can reach, and the events that take it there."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from pydantic import Field

from rules.contacts.trust import UNROUTED, unblocked
from rules.horizons import DEADLINE_KINDS
from rules.items.item import Item, State
from rules.items.traits import is_forward, is_from_a_machine, is_reply, topic
from rules.records.base import Instant, Record, Visibility, sha256
from rules.records.envelope import Citation
from rules.records.finding import Finding, Kind
from rules.records.routing import Handling, Tier

_UNREAD = {"general.unreadable": "it could not be read", "general.unjudged": "the rules failed on it"}


class MessageState(StrEnum):
    RECEIVED = "received"
    ROUTED = "routed"
    SURFACED = "surfaced"
    DIGESTED = "digested"
    TASK_CREATED = "task_created"
    REPLIED = "replied"
    DELEGATED = "delegated"
    BLOCKED = "blocked"
    HANDLED = "handled"
    FAILED = "failed"


_TURNS = (MessageState.SURFACED, MessageState.HANDLED)


class Message(NamedTuple):
    """What a receipt says about its message. It holds none of the wording."""

    message_id: str
    sender: str
    dated: datetime
    original_id: str = ""  # its Message-ID, or the id that a webhook gave it
    topic_hash: str = ""
    contact_id: str = ""
    tier: Tier | None = None


class Step(NamedTuple):
    message: Message
    state: MessageState
    detail: str
    item_id: str = ""
    by_operator: bool = False


class Answer(NamedTuple):
    """The operator's own mail, and the marks by which to find the message that it replies to or forwards."""

    state: MessageState
    references: tuple[str, ...]
    topic_hash: str
    recipients: tuple[str, ...]
    dated: datetime


class MessageReceipt(Record):
    schema_name: str = Field("message-receipt/v1", alias="schema")
    receipt_id: str
    message_id: str
    sender: str = Field(alias="from")
    state: MessageState
    state_detail: str
    created_at: Instant
    actor: str
    item_id: str = ""
    contact_id: str = ""
    tier: Tier | None = None
    original_id: str = ""
    topic_hash: str = ""
    dated: Instant

    @property
    def message(self) -> Message:
        known = (self.original_id, self.topic_hash, self.contact_id, self.tier)
        return Message(self.message_id, self.sender, self.dated, *known)


def receipt_for(step: Step, life: Sequence[str], at: datetime) -> MessageReceipt | None:
    """None if the step changes nothing. Only surfaced and handled can recur, and then only in turn."""
    reached = [state for state in life if state in _TURNS][-1:] if step.state in _TURNS else life
    if step.state in reached:
        return None
    return MessageReceipt(
        receipt_id=f"rcpt_{sha256(f'{step.message.message_id} {len(life)} {step.state}')[:20]}",
        state=step.state,
        state_detail=step.detail,
        created_at=at,
        actor="operator" if step.by_operator else "cos",
        item_id=step.item_id,
        **step.message._asdict(),
    )


def arrival_steps(finding: Finding) -> Iterator[Step]:
    """Up to the point at which an item takes over."""
    if not _gets_receipts(finding):
        return
    message, routing = _message(finding), finding.routing or UNROUTED
    yield _received(message, finding.source_citation)
    if finding.is_blocked:
        yield Step(message, MessageState.BLOCKED, f"it would have been {unblocked(finding).visibility}")
        return
    refusal = f"; {routing.refused} was refused, as the sender is doubtful" if routing.refused else ""
    yield Step(message, MessageState.ROUTED, f"{routing.tier}: {routing.handling}{refusal}")
    if finding.rule_id in _UNREAD:
        yield Step(message, MessageState.FAILED, _UNREAD[finding.rule_id])
    if finding.visibility is Visibility.NOTE:
        how = "only counted" if finding.kind is Kind.JUNK else "no action found"
        yield Step(message, MessageState.DIGESTED, how)


def unjudged_steps(citation: Citation) -> Iterator[Step]:
    message = Message(citation.source_id, citation.sender, citation.dated)
    yield _received(message, citation)
    yield Step(message, MessageState.FAILED, "the rule engine failed, and the next run judges it")


def item_steps(item: Item) -> Iterator[Step]:
    """Where the messages of an item stand now. Mail from the history scan gets its first receipts here."""
    for finding in (piece.finding for piece in item.evidence if _gets_receipts(piece.finding)):
        message = _message(finding)
        yield from arrival_steps(finding)
        if item.is_live and item.kind in DEADLINE_KINDS and finding.visibility > Visibility.NOTE:
            yield Step(message, MessageState.TASK_CREATED, f"tracked as {item.kind}", item.id)
        if item.state is State.OPEN:
            grouped = "grouped, " if is_grouped(item) else ""
            yield Step(message, MessageState.SURFACED, f"{grouped}open at {item.visibility}", item.id)
        elif item.state is State.DISMISSED and not item.corrections:
            yield Step(message, MessageState.DIGESTED, item.because, item.id)
        elif item.state in (State.CLOSED, State.DONE, State.DISMISSED):
            yield Step(message, MessageState.HANDLED, item.because, item.id, item.state is not State.CLOSED)


def answer_in(finding: Finding) -> Answer | None:
    if finding.kind is not Kind.SENT or is_from_a_machine(finding):
        return None
    if not (is_forward(finding) or is_reply(finding)):
        return None
    state = MessageState.DELEGATED if is_forward(finding) else MessageState.REPLIED
    dated = finding.source_citation.dated
    return Answer(state, finding.replies_to, _topic_hash(finding), finding.recipients, dated)


def is_grouped(item: Item) -> bool:
    """Public mail shares a line of the brief, unless it is act, a bill or legal, or has a day."""
    routings = [piece.finding.routing or UNROUTED for piece in item.evidence]
    pressing = item.visibility is Visibility.ACT or item.kind in (Kind.BILL, Kind.LEGAL)
    public = all(routing.handling is Handling.GROUP for routing in routings)
    return public and not (pressing or item.deadline or item.happens_on)


def _gets_receipts(finding: Finding) -> bool:
    apart = finding.from_operator or finding.inferred or "work_boundary_unclear" in finding.reason_codes
    return finding.domain == "email" and not apart


def _received(message: Message, citation: Citation) -> Step:
    return Step(message, MessageState.RECEIVED, f"through {citation.account}")


def _message(finding: Finding) -> Message:
    citation, routing = finding.source_citation, finding.routing or UNROUTED
    known = (finding.message_id, _topic_hash(finding), routing.contact_id, routing.tier)
    return Message(finding.source_id, citation.sender, citation.dated, *known)


def _topic_hash(finding: Finding) -> str:
    return sha256(subject)[:16] if (subject := topic(finding)) else ""
