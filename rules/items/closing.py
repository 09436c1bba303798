"""Evidence that ends a matter. A wrong close hides an unpaid bill, so anything short of proof only hints."""

from collections.abc import Sequence
from datetime import timedelta

from rules.items.corrections import came_after
from rules.items.evidence import Evidence
from rules.items.joining import SAME_CYCLE
from rules.items.matter import Matter
from rules.items.traits import is_forward, is_from_a_machine, is_reply, names_a_rival_too, topic
from rules.records.finding import Finding, Kind, Payment

# Issuers often confirm one payment twice: once when it is made, and once when it clears.
_ECHO = timedelta(days=5)
# How long after `cos done` a receipt may still be that bill's own.
_RECEIPT_LAG = timedelta(days=10)
# One hint is shown. A few more are cited, and an issuer's every later receipt would be noise.
_MOST_HINTS = 5
_VAGUE_REQUESTS = {
    "action_required",
    "attachment",
    "dated_request",
    "general_signals",
    "request",
    "strong_signals",
}


def apply_payment(evidence: Evidence, earlier: Sequence[Matter], read_as: Finding | None = None) -> bool:
    """Apply a payment to the issuer's earlier bills. True if it bore on any.

    `read_as` is its finding with what only those bills could show, such as their numbers in its text.
    """
    payment = read_as or evidence.finding
    owed = [matter for matter in earlier if matter.is_owed]
    # A forged copy of a bill must not stop its receipt from closing the real one.
    genuine = [bill for bill in owed if not bill.last.finding.capped]
    doubtful = [bill for bill in owed if bill.last.finding.capped]
    return _apply(evidence, payment, genuine) or _apply(evidence, payment, doubtful)


def _apply(evidence: Evidence, payment: Finding, owed: Sequence[Matter]) -> bool:
    bills = [bill for bill in owed if not bill.contradicts(payment)]
    referred = [bill for bill in bills if not bill.references.isdisjoint(payment.references)]
    referred = [bill for bill in referred if not _is_past(bill, evidence)] or referred
    if len(referred) > 1:
        referred = [bill for bill in referred if bill.is_for_sum_of(payment)] or referred
    bills = [bill for bill in bills if not _is_past(bill, evidence)]
    matches = referred or [bill for bill in bills if bill.is_for_sum_of(payment)]
    unpaid = [bill for bill in matches if not bill.closed_by]
    echoed = [bill for bill in matches if bill.closed_by and evidence.dated - bill.closed_by.dated <= _ECHO]
    if len(unpaid) == 1 and not echoed and _settles(payment, unpaid[0]):
        unpaid[0].close(evidence)
        return True
    if not unpaid and (referred or echoed):
        (echoed or referred)[-1].related.append(evidence)
        return True
    hinted = unpaid or [bill for bill in bills if not bill.closed_by and _could_be_part(payment, bill)]
    hinted = hinted or [bill for bill in owed if _only_numbers_differ(bill, evidence, payment)]
    for bill in hinted:
        bill.possibly_paid[:] = [*bill.possibly_paid[1 - _MOST_HINTS :], evidence]
    return bool(hinted)


def _is_past(bill: Matter, payment: Evidence) -> bool:
    """Out of the operator's sight for so long that it would only cloud every later receipt of its amount."""
    paid_on, mailed = payment.dated.date(), bill.last.dated.date()
    last_day = max(mailed, bill.deadline or mailed)
    if bill.done and came_after(payment, bill.done) and not came_after(bill.last, bill.done):
        # A correction's own time can be far from the mail's, when runs are given another instant.
        done_on = bill.done.at.date() if bill.last.dated <= bill.done.at <= payment.dated else last_day
        return paid_on - done_on > _RECEIPT_LAG
    return bill.historical and paid_on - last_day > SAME_CYCLE


def _settles(payment: Finding, bill: Matter) -> bool:
    short = payment.amount is not None and bill.amount is not None and payment.amount < bill.amount
    # Mail written after the bill may still be thanking the operator for an earlier one.
    earlier = payment.happens_on is not None and payment.happens_on < bill.first.dated.date() - timedelta(
        days=1
    )
    either = names_a_rival_too(bill.references, payment.references)
    return payment.payment is Payment.PAID and not (short or earlier or either)


def _could_be_part(payment: Finding, bill: Matter) -> bool:
    return payment.amount is None or bill.amount is None or payment.amount < bill.amount


def _only_numbers_differ(bill: Matter, evidence: Evidence, payment: Finding) -> bool:
    """A card's digits or a bare receipt number can look like a rival to the bill's own number."""
    return (
        bill.is_for_sum_of(payment)
        and not (bill.closed_by or _is_past(bill, evidence))
        and not any(number[0].isalpha() for number in payment.references)
        and (payment.currency or bill.currency) == (bill.currency or payment.currency)
    )


def answers(sent: Finding, question: Matter) -> bool:
    """Whether the operator's mail is a reply to whoever asked. Forwarding it to someone else is not."""
    asked = question.last.finding
    if not _wants_only_a_reply(question) or is_from_a_machine(sent):
        return False
    return any(evidence.sender in sent.recipients for evidence in question.raised_by) and (
        _in_thread(sent, question)
        or (is_reply(sent) and not is_forward(sent) and topic(sent) == topic(asked))
    )


def _wants_only_a_reply(matter: Matter) -> bool:
    """A question, however hard it was pressed since; or mail that was shown only on general signs."""
    if matter.is_owed or matter.kind not in (Kind.QUESTION, Kind.TASK, Kind.EVENT):
        return False
    vague = _VAGUE_REQUESTS if Kind.QUESTION in matter.kinds else {"general_signals"}
    return all(
        finding.kind is Kind.QUESTION
        or (finding.kind is Kind.TASK and "direct_question" in finding.reason_codes)
        or vague.issuperset(finding.reason_codes[:1])
        for finding in matter.findings
    )


def is_answer_to(received: Finding, waiting: Matter) -> bool:
    asked, sender = waiting.last.finding, received.source_citation.sender
    if received.capped or is_from_a_machine(received) or sender == waiting.last.sender:
        return False
    return _in_thread(received, waiting) or (
        sender in asked.recipients and is_reply(received) and topic(received) == topic(asked)
    )


def _in_thread(reply: Finding, matter: Matter) -> bool:
    return any(finding.message_id in reply.replies_to for finding in matter.findings if finding.message_id)
