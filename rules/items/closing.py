"""Evidence that ends a matter. A wrong close hides an unpaid bill, so anything short of proof only hints."""

from collections.abc import Sequence
from datetime import timedelta

from rules.items.evidence import Evidence, is_reply
from rules.items.matter import Matter, contradicts, topic
from rules.records.finding import Finding, Kind, Payment

# Issuers often confirm one payment twice: once when it is made, and once when it clears.
_ECHO = timedelta(days=5)


def apply_payment(evidence: Evidence, earlier: Sequence[Matter]) -> bool:
    """Apply a payment to the issuer's earlier bills. True if it bore on any."""
    payment = evidence.finding
    bills = [bill for bill in earlier if bill.is_owed and not contradicts(bill, payment)]
    referred = [bill for bill in bills if bill.references & set(payment.references)]
    if len(referred) > 1:
        referred = [bill for bill in referred if _same_amount(bill, payment)] or referred
    matches = referred or [bill for bill in bills if _same_amount(bill, payment)]
    unpaid = [bill for bill in matches if not bill.closed_by]
    echoed = [bill for bill in matches if bill.closed_by and evidence.dated - bill.closed_by.dated <= _ECHO]
    if len(unpaid) == 1 and not echoed and _settles(payment, unpaid[0]):
        unpaid[0].close(evidence)
        return True
    if matches and not unpaid:
        if referred or echoed:
            (echoed or referred)[-1].related.append(evidence)
        return bool(referred or echoed)
    hinted = unpaid or [bill for bill in bills if not bill.closed_by and _could_bear_on(payment, bill)]
    for bill in hinted:
        bill.possibly_paid.append(evidence)
    return bool(hinted)


def _same_amount(bill: Matter, payment: Finding) -> bool:
    return payment.amount is not None and payment.amount == bill.amount


def _settles(payment: Finding, bill: Matter) -> bool:
    short = payment.amount is not None and bill.amount is not None and payment.amount < bill.amount
    return payment.payment is Payment.PAID and not short


def _could_bear_on(payment: Finding, bill: Matter) -> bool:
    if payment.amount is None or bill.amount is None:
        return True
    same_account = bool(bill.accounts & set(payment.accounts))
    return payment.amount < bill.amount and (payment.payment is Payment.PARTIAL or same_account)


def answers(sent: Finding, question: Matter) -> bool:
    """Whether the operator's mail is a reply to whoever asked. Forwarding it to someone else is not."""
    asked = question.last.finding
    return (
        question.kind is Kind.QUESTION
        and any(evidence.sender in sent.recipients for evidence in question.raised_by)
        and (_in_thread(sent, question) or (is_reply(sent) and topic(sent) == topic(asked)))
    )


def is_answer_to(received: Finding, waiting: Matter) -> bool:
    asked = waiting.last.finding
    if received.capped or "automatic_reply" in received.reason_codes:
        return False
    from_recipient = received.source_citation.sender in asked.recipients
    return _in_thread(received, waiting) or (
        from_recipient and is_reply(received) and topic(received) == topic(asked)
    )


def _in_thread(reply: Finding, matter: Matter) -> bool:
    return any(finding.message_id in reply.replies_to for finding in matter.findings if finding.message_id)
