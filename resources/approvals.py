"""The approval ledger. An approval is for one operation on one item, expires, and can be used once."""

import secrets
from collections.abc import Callable
from datetime import datetime, timedelta
from enum import StrEnum

from pydantic import Field

from resources.home import Home
from resources.ledger import Ledger
from rules.errors import CosError, InputError
from rules.plain_text import one_line
from rules.records.base import Instant, Record

LONGEST_LIFE = timedelta(hours=24)
_PATTERN_MARKS = frozenset("*?[]{},\n\0")


class Operation(StrEnum):
    DELETE = "delete"


class Step(StrEnum):
    APPROVED = "approved"
    CONSUMED = "consumed"
    COMPLETED = "completed"
    FAILED = "failed"


class ApprovalEvent(Record):
    schema_name: str = Field("approval/v1", alias="schema")
    approval_id: str
    step: Step
    at: Instant
    item: str
    operation: Operation
    expires_at: Instant
    evidence: str = ""  # what the operation did, or why it failed


def approvals(home: Home) -> Ledger[ApprovalEvent]:
    return Ledger(home.ledger("approvals"), ApprovalEvent)


def names_one_item(item: str) -> bool:
    return item.strip().lower() not in ("", "all", ".", "/") and not _PATTERN_MARKS & set(item)


def approve(home: Home, item: str, operation: Operation, at: datetime, life: timedelta) -> str:
    """Returns the approval's id."""
    if not names_one_item(item):
        raise InputError(f'"{one_line(item, 80)}" is not one exact item. Nothing was approved.')
    if not timedelta(0) < life <= LONGEST_LIFE:
        raise InputError("An approval must expire within 24 hours. Nothing was approved.")
    event = ApprovalEvent(
        approval_id=secrets.token_hex(8),
        step=Step.APPROVED,
        at=at,
        item=item,
        operation=operation,
        expires_at=at + life,
    )
    approvals(home).append(event)
    return event.approval_id


def carry_out(
    home: Home, approval_id: str, item: str, operation: Operation, at: datetime, act: Callable[[], str]
) -> ApprovalEvent:
    """Consume the approval, call `act`, and record the evidence that it returns.

    The approval is spent before `act` is called, so neither a failure nor a crash leaves it usable.
    """
    from filelock import FileLock

    from resources.processes import Failure

    ledger = approvals(home)
    with FileLock(home.lock("approvals"), mode=0o600):
        approval = next((event for event in ledger.newest_first() if event.approval_id == approval_id), None)
        if approval is None:
            raise _refused("does not exist")
        if approval.step is not Step.APPROVED:
            raise _refused("has been used")
        if (approval.item, approval.operation) != (item, operation):
            raise _refused("is for something else")
        if not approval.at <= at < approval.expires_at:
            raise _refused("has expired")
        ledger.append(approval.model_copy(update={"step": Step.CONSUMED, "at": at}))

    def record(step: Step, evidence: str) -> ApprovalEvent:
        event = approval.model_copy(update={"step": step, "at": at, "evidence": evidence})
        ledger.append(event)
        return event

    try:
        evidence = act()
    except Exception as error:
        record(Step.FAILED, Failure.of(error).cause)
        raise
    return record(Step.COMPLETED, evidence)


def deleted_with_approval(home: Home) -> set[str]:
    """One that was consumed counts even with no result, since a crash may have come between the two."""
    newest = {event.approval_id: event for event in approvals(home) if event.operation is Operation.DELETE}
    return {event.item for event in newest.values() if event.step in (Step.CONSUMED, Step.COMPLETED)}


def _refused(why: str) -> CosError:
    return CosError(f"That approval {why}, so nothing was done. Approve the item again.", "not_approved")
