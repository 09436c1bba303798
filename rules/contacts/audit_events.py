"""The audit log. It is read from the two ledgers, so it can never disagree with them."""

from collections.abc import Iterable, Iterator

from rules.contacts.book import Book, ContactChange
from rules.contacts.receipts import MessageReceipt
from rules.records.base import Instant, Record, sha256


class AuditEvent(Record):
    audit_id: str
    created_at: Instant
    event_type: str
    message_id: str | None = None
    receipt_id: str | None = None
    actor: str
    summary: str


def receipt_event(receipt: MessageReceipt) -> AuditEvent:
    return AuditEvent(
        audit_id=f"audit_{receipt.receipt_id.removeprefix('rcpt_')}",
        created_at=receipt.created_at,
        event_type="receipt_written",
        message_id=receipt.message_id,
        receipt_id=receipt.receipt_id,
        actor=receipt.actor,
        summary=f"From {receipt.sender or 'an unknown sender'}, {receipt.state}: {receipt.state_detail}.",
    )


def contact_events(changes: Iterable[ContactChange]) -> Iterator[AuditEvent]:
    book = Book()
    for place, change in enumerate(changes):
        book.apply(change)
        after = book.contacts.get(change.contact.contact_id)
        yield AuditEvent(
            audit_id=f"audit_{sha256(f'{place} {change.model_dump_json()}')[:20]}",
            created_at=change.at,
            event_type=f"contact_{change.action}",
            actor="operator",
            summary=f"{change.contact.label} is {after.tier if after else 'no longer a contact'}.",
        )
