"""What one verified message says about who the operator deals with, and over what."""

from collections.abc import Iterator
from itertools import combinations

from rules.email.boundary import is_operator
from rules.email.envelope import MailEnvelope
from rules.email.own_words import bare_subject
from rules.items.corrections import is_correction_subject
from rules.personal_model.delta import LONGEST_NAME, LONGEST_QUOTE, YOU, Claim, Entity, Window
from rules.personal_model.lexicon import Lexicon
from rules.personal_model.vocabulary import EVERYDAY, PEOPLE, Feed, Kind, Predicate
from rules.plain_text import one_line
from rules.records.finding import Finding, Payment
from rules.records.finding import Kind as FindingKind
from rules.records.settings import Settings

_LARGEST_CIRCLE = 5  # more recipients than this are a list, and need not know each other
_NO_TEXT = "(no longer stored)"
_EMPTY_REASONS = frozenset(
    {"one_time_code", "automatic_reply", "work_boundary_unclear", "unreadable_message"}
)
_DOMAIN_OF_REASON = {
    **dict.fromkeys(("immigration", "document_expiry", "identity_document"), "immigration"),
    **dict.fromkeys(("legal_notice", "fine"), "legal"),
    **dict.fromkeys(("tax", "debt_collection", "low_funds", "financial_statement"), "finance"),
    **dict.fromkeys(("health_result", "health_follow_up"), "health"),
    "travel_change": "travel",
}


def read_mail(
    finding: Finding,
    envelope: MailEnvelope | None,
    settings: Settings,
    lexicon: Lexicon,
    *,
    quoted: bool = True,
) -> tuple[Window, list[Claim]] | None:
    """None for junk, forgeries and newsletters.

    There is no envelope once its text has been cleaned up. Unless `quoted`, only who dealt with whom stays.
    """
    cited = finding.source_citation
    if _says_nothing(finding, envelope):
        return None
    subject = one_line(cited.subject, LONGEST_QUOTE) or "(no subject)"
    sentences = [one_line(each.sentence, LONGEST_QUOTE) for each in finding.matched_evidence[:2]]
    words = one_line(": ".join(dict.fromkeys(filter(None, [subject, *sentences[:1]]))), LONGEST_QUOTE)
    quote = words if quoted else _NO_TEXT
    copied = (*envelope.content.to, *envelope.content.cc) if envelope else finding.recipients
    others = [
        Entity(Kind.PERSON, f"address:{address}", address)
        for address in dict.fromkeys(copied)
        if address != cited.sender and not is_operator(address, settings)
    ]
    others = others if len(others) <= _LARGEST_CIRCLE else []
    sender = YOU if finding.from_operator or is_operator(cited.sender, settings) else _sender(finding)
    stated = next(filter(None, map(_DOMAIN_OF_REASON.get, finding.reason_codes)), None)
    if sender.kind is Kind.ORGANISATION:
        domain = stated or lexicon.domain(f"{sender.name} {words}", EVERYDAY)
        claims = list(_dealings(finding, sender, quote, domain, lexicon))
    else:
        domain = stated or lexicon.domain(words, PEOPLE)
        claims = list(_conversation(finding, sender, others, quote, domain, lexicon))
    parties = frozenset(each.key for each in (sender, *others))
    return Window(finding.source_id, Feed.EMAIL, finding.source_id, cited.dated, (quote,), parties), claims


def _says_nothing(finding: Finding, envelope: MailEnvelope | None) -> bool:
    cited = finding.source_citation
    is_bulk = bool(envelope.content.list_headers) if envelope else finding.issuer != cited.sender
    return (
        finding.kind is FindingKind.JUNK
        or finding.capped
        or "@" not in cited.sender
        or not _EMPTY_REASONS.isdisjoint(finding.reason_codes)
        or is_correction_subject(cited.subject)
        or (finding.kind is FindingKind.NOTE and is_bulk)
    )


def _sender(finding: Finding) -> Entity:
    """The rules give a person's address as the issuer, and an organisation's domain."""
    cited = finding.source_citation
    name = one_line(cited.sender_name, LONGEST_NAME)
    if finding.issuer == cited.sender:
        return Entity(Kind.PERSON, f"address:{cited.sender}", name or cited.sender)
    is_own = "@" in finding.issuer or cited.sender.endswith(finding.issuer)  # or else it was forwarded
    return Entity(Kind.ORGANISATION, f"domain:{finding.issuer}", (is_own and name) or finding.issuer)


def _dealing(finding: Finding, party: Entity) -> tuple[Entity, Predicate, Entity] | None:
    if finding.kind is FindingKind.BILL:
        return party, Predicate.BILLS, YOU
    if finding.payment in (Payment.PAID, Payment.PARTIAL, Payment.SCHEDULED):
        return YOU, Predicate.PAYS, party
    if finding.kind is FindingKind.APPOINTMENT or "appointment_change" in finding.reason_codes:
        return YOU, Predicate.SEES, party
    return None


def _dealings(finding: Finding, sender: Entity, quote: str, domain: str, lexicon: Lexicon) -> Iterator[Claim]:
    dealing = _dealing(finding, sender) or (sender, Predicate.NOTIFIES, YOU)
    yield Claim(*dealing, quote, domain)
    if dealing[1] is Predicate.SEES:
        for name, _ in lexicon.people_in(quote):
            person = Entity.named(Kind.PERSON, name)
            yield Claim(YOU, Predicate.SEES, person, quote, domain)
            yield Claim(person, Predicate.BELONGS_TO, sender, quote, domain, confidence=0.7, inferred=True)


def _conversation(
    finding: Finding, sender: Entity, others: list[Entity], quote: str, domain: str, lexicon: Lexicon
) -> Iterator[Claim]:
    if sender is YOU:
        yield from (Claim(YOU, Predicate.WRITES_TO, each, quote, domain) for each in others)
    else:
        yield Claim(sender, Predicate.WRITES_TO, YOU, quote, domain)
        if finding.kind is FindingKind.BILL:
            yield Claim(sender, Predicate.BILLS, YOU, quote, domain)
    subject = bare_subject(finding.source_citation.subject)
    if quote != _NO_TEXT and len(subject) <= LONGEST_NAME and lexicon.is_name(subject):
        for party in (others or [YOU]) if sender is YOU else [sender]:
            yield Claim(party, Predicate.DISCUSSES, Entity.named(Kind.TOPIC, subject), quote, domain)
    circle = sorted(others if sender is YOU else [sender, *others])
    for one, other in combinations(circle, 2):
        yield Claim(one, Predicate.APPEARS_WITH, other, quote, domain)
