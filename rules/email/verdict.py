"""Writes an assessment down as a finding, as visible as it is on a given day."""

from datetime import date

from rules.email.assessment import Assessment, is_urgent
from rules.email.deadline import earliest
from rules.email.envelope import FolderRole, MailContent, MailEnvelope
from rules.email.own_words import bare_subject
from rules.email.pack import Level
from rules.email.sender import Sender, registered_domain
from rules.horizons import standing
from rules.plain_text import one_line
from rules.records.base import Visibility, sha256
from rules.records.finding import Finding, Kind
from rules.records.settings import Horizons

_DOUBTS = {
    "failed_authentication": "It claims to be from {domain}, and failed that domain's sender check.",
    "borrowed_name": "It uses a well-known name, but really comes from {domain}.",
}


def as_finding(
    envelope: MailEnvelope,
    found: Assessment,
    sender: Sender | None,
    today: date,
    *,
    version: str,
    horizons: Horizons,
) -> Finding:
    content, role = envelope.content, envelope.source_locator.role
    rule, due, kind = found.rules[0], found.due, _kind(found)
    doubt = sender.doubt if sender and role is not FolderRole.SENT else ""
    urgent = is_urgent(rule, due) and not found.unsure
    visibility = Visibility.NOTE
    if rule.level is not Level.NOTE:
        level = standing(
            kind, earliest(due) if due else None, today, horizons, urgent=urgent, capped=bool(doubt)
        )
        visibility = level or Visibility.REVIEW
    reasons = [
        *(each.reason for each in found.rules),
        "ambiguous_date" if due and not due.date else "",
        "automatic_reply" if _is_auto_reply(content) else "",
        doubt,
    ]
    remarks = _remarks(found, content, undated_bill=kind is Kind.BILL and not due and not urgent)
    if sender and doubt:
        remarks.insert(0, _DOUBTS[doubt].format(domain=one_line(sender.domain, 80)))
    name = sender.name if sender else one_line(content.sender_name or content.sender, 40) or "Unknown sender"
    issuer = sender.issuer if sender else content.sender
    if found.forwarded_from and kind is Kind.BILL:
        # Its receipt will come from the biller, and not from whoever passed it on.
        issuer = registered_domain(found.forwarded_from.rpartition("@")[2])
        name = f"{one_line(issuer, 40)} (forwarded)"
    # "Passport expires" must not stand beside the earlier day to answer by.
    is_misleading = found.unsure or (found.expiry and rule.reason == "document_expiry")
    title = "" if is_misleading else rule.titles.get(found.about, rule.title)
    matter = title or one_line(bare_subject(content.subject), 70) or "(no subject)"
    return Finding(
        finding_id=sha256(f"{envelope.source_id}\n{role}")[:24],
        source_id=envelope.source_id,
        domain="email",
        rule_id=rule.id,
        rule_version=version,
        observed_at=envelope.observed_at,
        visibility=visibility,
        reason_codes=tuple(dict.fromkeys(filter(None, reasons))),
        matched_evidence=found.evidence,
        source_citation=envelope.citation(),
        content_hash=envelope.content_hash,
        kind=kind,
        title=f"{name}: {matter}",
        remarks=tuple(remarks),
        urgent=urgent,
        capped=bool(doubt),
        due=due.date if due else None,
        due_text=due.text if due else "",
        due_candidates=due.candidates if due and not due.date else (),
        happens_on=earliest(found.happens) if found.happens else None,
        starts=found.starts,
        amount=found.amount,
        currency=found.currency,
        payment=None if found.unsure else rule.payment,
        automatic=found.automatic,
        issuer=issuer,
        references=found.references,
        accounts=found.accounts,
        message_id=content.message_id,
        replies_to=content.references,
        from_operator=role is FolderRole.SENT,
        unread_language=found.unread_language,
    )


def _is_auto_reply(content: MailContent) -> bool:
    if not content.list_headers:
        return False
    headers = {name.lower(): value.lower() for name, value in content.list_headers.items()}
    return (
        headers.get("auto-submitted", "").startswith("auto-replied")
        or headers.get("precedence") == "auto_reply"
    )


def _kind(found: Assessment) -> Kind:
    """What may not be the operator's affair is an event, which no date raises and which ages out."""
    rule = found.rules[0]
    if rule.level is Level.NOTE:
        return rule.kind if rule.kind is Kind.PAYMENT else Kind.NOTE
    return Kind.EVENT if found.unsure or rule.kind is Kind.NOTE else rule.kind


def _remarks(found: Assessment, content: MailContent, *, undated_bill: bool) -> list[str]:
    remarks = []
    if found.due and found.due.assumption:
        remarks.append(found.due.assumption)
    if found.hearing and not found.fixed_hearing:
        remarks.append(f'It also mentions a later day: "{one_line(found.hearing.text)}".')
    elif found.hearing:
        remarks.append(f"It also names a later day to appear on, {one_line(found.hearing.text)}.")
    if found.expiry:
        remarks.append(f"It also names a later expiry, {found.expiry.text}.")
    if undated_bill:
        remarks.append("Its due date wasn't read; it may be in an attachment or a portal.")
    if found.unread_language:
        remarks.append(f"It is in {found.unread_language}, which the rules don't read.")
    if content.text_cut:
        remarks.append("The message is long, and only its start was read.")
    return remarks
