"""Evidence made directly, for tests of the fold that need more of it than could be judged."""

from decimal import Decimal

from rules.items.evidence import Evidence
from rules.records.base import Visibility
from rules.records.envelope import Citation
from rules.records.finding import Finding, Kind, Payment
from tests.support.desk import moment, on

SORTS = {
    "bill": {"kind": Kind.BILL},
    "reminder": {"kind": Kind.BILL},
    "overdue": {"kind": Kind.BILL, "urgent": True},
    "failure": {"kind": Kind.BILL, "urgent": True, "payment": Payment.FAILED},
    "legal": {"kind": Kind.LEGAL},
    "task": {"kind": Kind.TASK},
    "question": {"kind": Kind.QUESTION},
    "alarm": {"kind": Kind.EVENT, "urgent": True},
    "notice": {"kind": Kind.EVENT},
    "receipt": {"kind": Kind.PAYMENT, "payment": Payment.PAID, "visibility": Visibility.NOTE},
    "refund": {"kind": Kind.PAYMENT, "payment": Payment.REFUND, "visibility": Visibility.NOTE},
    "sent": {"kind": Kind.SENT, "from_operator": True, "asks": True, "visibility": Visibility.NOTE},
}


def piece(number, sort, day, *, issuer=0, due=None, amount=None, reference=None, answers=None, forged=False):
    """`due` counts days from the message, and `answers` is the number of the piece that it replies to."""
    address, own = f"desk@issuer{issuer}.example", SORTS[sort]
    money = own["kind"] in (Kind.BILL, Kind.PAYMENT) and amount
    citation = Citation(
        source_id=f"email:{number}",
        subject=sort,
        sender="me@example.org" if sort == "sent" else address,
        received_at=moment(day),
    )
    facts = {
        "finding_id": f"f{number}",
        "source_id": citation.source_id,
        "domain": "email",
        "rule_id": sort,
        "rule_version": "test",
        "observed_at": moment(day),
        "visibility": Visibility.REVIEW,
        "reason_codes": (sort,),
        "source_citation": citation,
        "content_hash": "",
        "title": sort,
        "capped": forged,
        "due": on(day + due) if due is not None and "visibility" not in own else None,
        "amount": Decimal(amount) if money else None,
        "issuer": address.partition("@")[2],
        "references": () if reference is None else (f"INV-{reference}",),
        "message_id": f"m{number}",
        "replies_to": () if answers is None else (f"m{answers}",),
        "recipients": (address,) * (sort == "sent"),
    }
    return Evidence(
        item_id=f"i{number}", handle="h", sequence=1, recorded_at=moment(day), finding=Finding(**facts | own)
    )
