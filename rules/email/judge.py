"""Turns one envelope into one finding."""

import re
from dataclasses import replace
from datetime import date
from functools import cached_property, partial
from itertools import islice

from rules.dates import DateReader, FoundDate
from rules.email import identity, wording
from rules.email.assessment import Assessment, Assessor
from rules.email.envelope import FolderRole, IdentityDigest, MailContent, MailEnvelope, Withheld
from rules.email.later_dates import later_matters
from rules.email.opener import Opened, Opener, Vocabulary
from rules.email.own_words import bare_subject
from rules.email.pack import Level, Pack
from rules.email.reading import Reading
from rules.email.sender import Sender, SenderReader, is_listed
from rules.email.stance import asserted
from rules.email.verdict import as_finding
from rules.items.corrections import is_correction_subject
from rules.pacing import Paced, finished
from rules.plain_text import one_line
from rules.records.base import Visibility, sha256
from rules.records.finding import Finding, Kind, Match, Payment
from rules.records.settings import Settings

_WITHHELD_RULES = {Withheld.UNREADABLE: "general.unreadable", Withheld.MIXED_WORK: "general.work-boundary"}
_MOST_QUESTIONS = 20


class EmailJudge:
    def __init__(
        self, pack: Pack, vocabulary: Vocabulary, dates: DateReader, settings: Settings, source_hash: str
    ) -> None:
        self.version = pack.version
        self.hash = source_hash
        self.pack = pack
        self._settings = settings
        self._vocabulary = vocabulary
        self._opener = Opener(pack, vocabulary, dates, settings.date_order)
        self._finding = partial(as_finding, version=pack.version, horizons=settings.horizons)
        self._assessor = Assessor(pack, settings.horizons)
        self._senders = SenderReader(pack.senders)
        self._rules = self._assessor.rules
        self._nothing = self._only("general.note")

    def describe(self, rule_id: str) -> str:
        rule = self._rules.get(rule_id)
        return (rule.purpose or "One of your own rules.") if rule else "A rule that is no longer in the pack."

    def opened(self, envelope: MailEnvelope) -> Opened | None:
        """The first half of `judge`, which can be given the result."""
        try:
            return self._opener.open(envelope.content, self.sent_on(envelope))
        except Exception:  # `judge` meets the same fault, and reports it
            return None

    def judge(self, envelope: MailEnvelope, today: date, opened: Opened | None = None) -> Finding:
        return finished(self.judging(envelope, today, opened))[0]

    def judging(
        self, envelope: MailEnvelope, today: date, opened: Opened | None = None
    ) -> Paced[list[Finding]]:
        """The message's own finding, and then one for each later legal date that it fixes."""
        try:
            return (yield from self._judge(envelope, today, opened))
        except Exception:
            # One message that trips the rules must be seen, and must not stop the others.
            return [self._finding(envelope, self._only("general.unjudged"), None, today)]

    def identity_digest(self, content: MailContent, sent_on: date) -> IdentityDigest | None:
        """What may be kept of the body of identity mail, or None for any other mail."""
        signals = self._screen.signals(content)
        if signals is None:
            return None
        opened = self._opener.open(content, sent_on)
        assessment = self._assessor.assess(opened, content, self._senders.read(content), sent_on)
        if not signals and not identity.is_own_matter(assessment):
            return None
        return identity.digest(assessment, opened.reading, signals, sent_on)

    def signs(self, content: MailContent, sent_on: date) -> frozenset[str]:
        """What the scorer sees in a message, for fitting its weights."""
        opened = self._opener.open(content, sent_on)
        return self._assessor.signs(opened, content, self._senders.read(content), sent_on)

    def terms(self, content: MailContent, sent_on: date) -> set[str]:
        """The words that the scorer sees in a message, for fitting their weights."""
        return wording.terms(self.reading(content, sent_on), content.sender)

    def reading(self, content: MailContent, sent_on: date) -> Reading:
        """A message's own words, as the rules see them."""
        return self._opener.open(content, sent_on).reading

    def dates(self, envelope: MailEnvelope) -> list[FoundDate]:
        """Every date in the subject and the text, quoted history included."""
        content, sent_on = envelope.content, self.sent_on(envelope)
        return self.reading(content, sent_on).read_dates(f"{content.subject}\n\n{content.text}")

    def sent_on(self, envelope: MailEnvelope) -> date:
        """The writer's own day, from which "tomorrow" counts."""
        return (envelope.source_time or envelope.received_at.astimezone(self._settings.zone)).date()

    @cached_property
    def _screen(self) -> identity.IdentityScreen:
        return identity.IdentityScreen(self._vocabulary.phrases)

    def _judge(self, envelope: MailEnvelope, today: date, opened: Opened | None) -> Paced[list[Finding]]:
        content, role = envelope.content, envelope.source_locator.role
        if role in (FolderRole.SENT, FolderRole.DRAFTS) and not self._is_note_to_self(envelope):
            return [self._sent(envelope, today, opened)]
        sender = self._senders.read(content)
        found = yield from self._assess(envelope, sender, opened)
        yield
        finding = self._finding(envelope, found, sender, today)
        if role in (FolderRole.JUNK, FolderRole.TRASH):
            return [self._discarded(envelope, finding, sender, today)]
        findings = [finding]
        for later in later_matters(found, self._rules):
            own_id = sha256(f"{finding.finding_id}\n{later.rules[0].id}")[:24]
            findings.append(
                self._finding(envelope, later, sender, today).model_copy(update={"finding_id": own_id})
            )
        return findings

    def _discarded(self, envelope: MailEnvelope, finding: Finding, sender: Sender, today: date) -> Finding:
        role = envelope.source_locator.role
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

    def _assess(self, envelope: MailEnvelope, sender: Sender, opened: Opened | None) -> Paced[Assessment]:
        content, sent_on = envelope.content, self.sent_on(envelope)
        if content.withheld in _WITHHELD_RULES:
            return self._only(_WITHHELD_RULES[content.withheld])
        if content.sender in self._settings.addresses and is_correction_subject(content.subject):
            return self._only("general.note")  # the copy that came back; only the one in Sent counts
        if content.identity or content.withheld:
            found = identity.from_digest(content.identity or IdentityDigest(), self._rules)
        elif opened:
            found = self._assessor.assess(opened, content, sender, sent_on)
        else:
            found = yield from self._read(content, sender, sent_on)
        if is_listed(content.sender, self._settings.critical_senders):
            return self._raised(found, "general.critical-sender")
        if found.rules and found.rules[0].level is not Level.NOTE:
            return found
        if found.unread_language and not (sender.bulk and sender.markets):
            return self._raised(
                replace(found, rules=(), evidence=(), amount=None, currency=None), "general.unread-language"
            )
        if found.rules and found.rules[0].kind is Kind.PAYMENT:
            paid = found.amount if found.rules[0].payment is Payment.PAID else None
            large = paid is not None and self.pack.is_large_receipt(paid, found.currency)
            return self._raised(found, "general.large-receipt") if large else found
        if content.attachment_references:
            return self._raised(found, "general.attachment")
        if found.rules:
            return found
        return self._raised(found, "general.note") if found.unread_language else self._nothing

    def _read(self, content: MailContent, sender: Sender, sent_on: date) -> Paced[Assessment]:
        """No pause falls within a reading's life: hundreds of them would not fit in the caches."""
        own = self._opener.own_text(content)
        yield
        wording = self._assessor.wording(own.folded, content.sender)
        yield
        opened = self._opener.open(content, sent_on, own)
        return self._assessor.assess(opened, content, sender, sent_on, wording)

    def _only(self, rule_id: str) -> Assessment:
        return self._raised(Assessment(), rule_id)

    def _raised(self, found: Assessment, rule_id: str) -> Assessment:
        """Put a rule of the judge's own in charge. A bill or a receipt stays one, so that it can close."""
        rule = self._rules[rule_id]
        if found.rules and found.rules[0].kind is not Kind.NOTE:
            kept = {name: getattr(found.rules[0], name) for name in ("kind", "payment", "title", "titles")}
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
        own = bool(recipients) and recipients <= {*self._settings.addresses, content.sender}
        return (
            own
            and not is_correction_subject(content.subject)
            and envelope.source_locator.role is FolderRole.SENT
        )

    def _sent(self, envelope: MailEnvelope, today: date, opened: Opened | None) -> Finding:
        content = envelope.content
        reading = opened.reading if opened else self.reading(content, self.sent_on(envelope))
        found = (
            self._only("notice.auto-reply") if reading.says(reading.subject, "auto_reply") else Assessment()
        )
        return self._finding(envelope, self._raised(found, "general.sent"), None, today).model_copy(
            update={
                "kind": Kind.SENT,
                "title": one_line(bare_subject(content.subject), 80) or "(no subject)",
                "recipients": tuple(dict.fromkeys(content.to + content.cc)),
                "asks": _asks(reading) and not is_correction_subject(content.subject),
            }
        )


def _asks(reading: Reading) -> bool:
    """Whether the operator's own words call for an answer."""
    marks = [mark.start() for mark in islice(re.finditer(r"\?", reading.text), _MOST_QUESTIONS)]
    if any(not reading.says(reading.sentence(at), "small_talk") for at in marks):
        return True
    requests = [
        (span, reading.sentence(span[0])) for span in reading.spans.get("wants_answer", [])[:_MOST_QUESTIONS]
    ]
    return any(
        not reading.says(sentence, "courtesy") and asserted(reading, span, sentence)
        for span, sentence in requests
    )
