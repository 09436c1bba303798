"""Turns one envelope into one finding."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any

from rules.dates import DateReader, FoundDate
from rules.email import identity
from rules.email.assessment import Assessment, Assessor, is_urgent
from rules.email.deadline import earliest
from rules.email.envelope import FolderRole, IdentityDigest, MailContent, MailEnvelope, Withheld
from rules.email.own_words import bare_subject
from rules.email.pack import Level, Pack
from rules.email.sender import Sender, SenderReader, is_listed
from rules.email.stance import asserted
from rules.horizons import standing
from rules.plain_text import one_line
from rules.records.base import Visibility, sha256
from rules.records.finding import Finding, Kind, Match, Payment
from rules.records.settings import Settings

_WITHHELD_RULES = {Withheld.UNREADABLE: "general.unreadable", Withheld.MIXED_WORK: "general.work-boundary"}
_DOUBTS = {
    "failed_authentication": "It claims to be from {domain}, and failed that domain's sender check.",
    "borrowed_name": "It uses a well-known name, but really comes from {domain}.",
}


class EmailJudge:
    def __init__(
        self,
        pack: Pack,
        languages: Mapping[str, Mapping[str, Any]],
        uncovered: Mapping[str, str],
        dates: DateReader,
        settings: Settings,
        source_hash: str,
    ) -> None:
        self.version = pack.version
        self.hash = source_hash
        self.pack = pack
        self._settings = settings
        self._languages = languages
        self._assessor = Assessor(pack, languages, uncovered, dates, settings)
        self._senders = SenderReader(pack.senders)
        self._rules = self._assessor.rules

    def describe(self, rule_id: str) -> str:
        rule = self._rules.get(rule_id)
        return (rule.purpose or "One of your own rules.") if rule else "A rule that is no longer in the pack."

    def judge(self, envelope: MailEnvelope, today: date) -> Finding:
        try:
            return self._judge(envelope, today)
        except Exception:
            # One message that trips the rules must be seen, and must not stop the others.
            return self._finding(envelope, self._only("general.unjudged"), None, today)

    def identity_digest(self, content: MailContent, sent_on: date) -> IdentityDigest | None:
        """What may be kept of the body of identity mail, or None for any other mail."""
        signals = self._screen.signals(content)
        if signals is None:
            return None
        opened = self._assessor.open(content, sent_on)
        assessment = self._assessor.assess(opened, content, self._senders.read(content), sent_on)
        if not signals and not identity.is_own_matter(assessment):
            return None
        return identity.digest(assessment, opened.reading, signals, sent_on)

    def signs(self, content: MailContent, sent_on: date) -> frozenset[str]:
        """What the scorer sees in a message, for fitting its weights."""
        opened = self._assessor.open(content, sent_on)
        return self._assessor.assess(opened, content, self._senders.read(content), sent_on).signs

    def dates(self, envelope: MailEnvelope) -> list[FoundDate]:
        """Every date in the subject and the text, quoted history included."""
        content, sent_on = envelope.content, self.sent_on(envelope)
        return self._assessor.open(content, sent_on).reading.read_dates(
            f"{content.subject}\n\n{content.text}"
        )

    def sent_on(self, envelope: MailEnvelope) -> date:
        """The writer's own day, from which "tomorrow" counts."""
        return (envelope.source_time or envelope.received_at.astimezone(self._settings.zone)).date()

    @cached_property
    def _screen(self) -> identity.IdentityScreen:
        return identity.IdentityScreen({code: each["phrases"] for code, each in self._languages.items()})

    def _judge(self, envelope: MailEnvelope, today: date) -> Finding:
        content, role = envelope.content, envelope.source_locator.role
        if role in (FolderRole.SENT, FolderRole.DRAFTS) and not self._is_note_to_self(envelope):
            return self._sent(envelope, today)
        sender = self._senders.read(content)
        finding = self._finding(envelope, self._assess(envelope, sender), sender, today)
        if role not in (FolderRole.JUNK, FolderRole.TRASH):
            return finding
        if (
            finding.visibility is Visibility.ACT
            and sender.authenticated
            and (sender.official or envelope.known_sender)
        ):
            folder = one_line(envelope.source_locator.mailbox, 60)
            return finding.model_copy(
                update={
                    "visibility": Visibility.REVIEW,
                    "capped": True,
                    "reason_codes": (*finding.reason_codes, f"found_in_{role}"),
                    "remarks": (*finding.remarks, f"It was found in the folder {folder}."),
                }
            )
        return self._finding(envelope, self._only("general.junk"), sender, today).model_copy(
            update={"kind": Kind.JUNK}
        )

    def _assess(self, envelope: MailEnvelope, sender: Sender) -> Assessment:
        content, sent_on = envelope.content, self.sent_on(envelope)
        if content.withheld in _WITHHELD_RULES:
            return self._only(_WITHHELD_RULES[content.withheld])
        if content.identity or content.withheld:
            found = identity.from_digest(content.identity or IdentityDigest(), self._rules)
        else:
            found = self._assessor.assess(self._assessor.open(content, sent_on), content, sender, sent_on)
        if is_listed(content.sender, self._settings.critical_senders):
            return self._raised(found, "general.critical-sender")
        if found.rules and found.rules[0].level is not Level.NOTE:
            return found
        if found.unread_language:
            return self._raised(
                replace(found, rules=(), evidence=(), amount=None, currency=None), "general.unread-language"
            )
        if found.rules and found.rules[0].kind is Kind.PAYMENT:
            large = found.rules[0].payment is Payment.PAID and (found.amount or 0) > self.pack.large_receipt
            return self._raised(found, "general.large-receipt") if large else found
        if content.attachment_references:
            return self._raised(found, "general.attachment")
        return found if found.rules else self._raised(found, "general.note")

    def _only(self, rule_id: str) -> Assessment:
        return self._raised(Assessment(), rule_id)

    def _raised(self, found: Assessment, rule_id: str) -> Assessment:
        """Put a rule of the judge's own in charge. A bill or a receipt stays one, so that it can close."""
        rule = self._rules[rule_id]
        if found.rules and found.rules[0].kind is not Kind.NOTE:
            kept = {name: getattr(found.rules[0], name) for name in ("kind", "payment", "title")}
            rule = rule.model_copy(update=kept)
        return replace(
            found,
            rules=(rule, *found.rules),
            evidence=(Match(rule_id=rule_id), *found.evidence),
            unsure=False,
        )

    def _is_note_to_self(self, envelope: MailEnvelope) -> bool:
        content = envelope.content
        recipients = {*content.to, *content.cc}
        correction = content.subject.strip().lower().startswith("cos ")
        own = bool(recipients) and recipients <= {*self._settings.addresses, content.sender}
        return own and not correction and envelope.source_locator.role is FolderRole.SENT

    def _sent(self, envelope: MailEnvelope, today: date) -> Finding:
        content = envelope.content
        reading = self._assessor.open(content, self.sent_on(envelope)).reading
        questions = [reading.sentence(at) for at in _question_marks(reading.text)]
        asks = any(not reading.says(sentence, "small_talk") for sentence in questions) or any(
            asserted(reading, span, reading.sentence(span[0]))
            for span in reading.within("wants_answer", 0, len(reading.text))[:20]
        )
        return self._finding(envelope, self._only("general.sent"), None, today).model_copy(
            update={
                "kind": Kind.SENT,
                "title": one_line(bare_subject(content.subject), 80) or "(no subject)",
                "recipients": tuple(dict.fromkeys(content.to + content.cc)),
                "asks": asks and not content.subject.strip().lower().startswith("cos "),
            }
        )

    def _finding(
        self, envelope: MailEnvelope, found: Assessment, sender: Sender | None, today: date
    ) -> Finding:
        content, role = envelope.content, envelope.source_locator.role
        rule, due = found.rules[0], found.due
        doubt = sender.doubt if sender and role is not FolderRole.SENT else ""
        kind = _kind(found)
        urgent = is_urgent(rule, due) and not found.unsure
        visibility = Visibility.NOTE
        if rule.level is not Level.NOTE:
            deadline = earliest(due) if due else None
            level = standing(
                kind, deadline, today, self._settings.horizons, urgent=urgent, capped=bool(doubt)
            )
            visibility = level or Visibility.REVIEW
        reasons = [each.reason for each in found.rules]
        reasons += ["ambiguous_date"] * bool(due and not due.date) + [doubt] * bool(doubt)
        name = (
            sender.name if sender else one_line(content.sender_name or content.sender, 40) or "Unknown sender"
        )
        what = (
            (not found.unsure and rule.title) or one_line(bare_subject(content.subject), 70) or "(no subject)"
        )
        remarks = _remarks(found, kind, urgent, content.text_cut)
        return Finding(
            finding_id=sha256(f"{envelope.source_id}\n{role}")[:24],
            source_id=envelope.source_id,
            domain="email",
            rule_id=rule.id,
            rule_version=self.version,
            observed_at=envelope.observed_at,
            visibility=visibility,
            reason_codes=tuple(dict.fromkeys(reasons)),
            matched_evidence=found.evidence,
            source_citation=envelope.citation(),
            content_hash=envelope.content_hash,
            kind=kind,
            title=f"{name}: {what}",
            remarks=(_DOUBTS[doubt].format(domain=one_line(sender.domain, 80)), *remarks)
            if sender and doubt
            else remarks,
            urgent=urgent,
            capped=bool(doubt),
            due=due.date if due else None,
            due_text=due.text if due else "",
            due_candidates=tuple(due.candidates) if due and not due.date else (),
            happens_on=earliest(found.happens) if found.happens else None,
            amount=found.amount,
            currency=found.currency,
            payment=rule.payment,
            automatic=found.automatic,
            issuer=sender.issuer if sender else content.sender,
            references=found.references,
            accounts=found.accounts,
            message_id=content.message_id,
            replies_to=content.references,
            from_operator=role is FolderRole.SENT,
            unread_language=found.unread_language,
        )


def _kind(found: Assessment) -> Kind:
    """What may not be the operator's affair is an event, which no date raises and which ages out."""
    rule = found.rules[0]
    if rule.level is Level.NOTE:
        return rule.kind if rule.kind is Kind.PAYMENT else Kind.NOTE
    return Kind.EVENT if found.unsure or rule.kind is Kind.NOTE else rule.kind


def _remarks(found: Assessment, kind: Kind, urgent: bool, cut: bool) -> tuple[str, ...]:
    remarks = []
    if found.due and found.due.assumption:
        remarks.append(found.due.assumption)
    if kind is Kind.BILL and not found.due and not urgent:
        remarks.append("Its due date wasn't read; it may be in an attachment or a portal.")
    if found.unread_language:
        remarks.append(f"It is in {found.unread_language}, which the rules don't read.")
    if cut:
        remarks.append("The message is long, and only its start was read.")
    return tuple(remarks)


def _question_marks(text: str) -> list[int]:
    marks, at = [], text.find("?")
    while at >= 0 and len(marks) < 20:
        marks.append(at)
        at = text.find("?", at + 1)
    return marks
