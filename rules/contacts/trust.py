"""Applying a sender's tier to what the rules found. Only a block ever lowers it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from rules.items.corrections import is_correction_subject
from rules.records.base import Visibility
from rules.records.finding import Finding, Kind
from rules.records.routing import Handling, Routing, Tier

if TYPE_CHECKING:
    from rules.contacts.book import Book
    from rules.contacts.policy import Policy

_RAISING = (Handling.DELIVER_NOW, Handling.SURFACE_SOON)
UNROUTED = Routing.model_construct()
_BLOCKED = "blocked_sender"
# A note may join an open item, and a day or a sum that it merely mentions must not replace that item's.
_MERE_MENTIONS = {"due": None, "due_text": "", "due_candidates": (), "amount": None, "currency": None}


@dataclass(frozen=True)
class Trust:
    book: "Book"
    policy: "Policy"

    def routing(self, sender: str, *, doubtful: bool = False) -> Routing:
        """A block holds for a doubtful sender too, or failing the check would be a way round it."""
        contact = self.book.owner(sender)
        tier = contact.tier if contact else self.policy.default_tier
        if doubtful and tier is not Tier.BLOCKED:
            return Routing(refused=None if tier is Tier.STANDARD or not contact else tier)
        return _routing(contact.contact_id if contact else "", tier, self.policy.tiers[tier])

    def is_direct(self, sender: str) -> bool:
        return self.routing(sender).handling is Handling.DELIVER_NOW

    @property
    def has_direct_contact(self) -> bool:
        return any(self.is_direct(each) for one in self.book.contacts.values() for each in one.addresses)

    def route(self, finding: Finding) -> Finding:
        citation = finding.source_citation
        if finding.from_operator:
            return finding
        routing = self.routing(citation.sender, doubtful=finding.capped)
        if routing == UNROUTED:
            return finding
        if routing.handling is Handling.AUDIT_ONLY:
            return _blocked(finding, routing)
        finding = finding.model_copy(update={"routing": routing})
        unwanted = finding.kind is Kind.JUNK or is_correction_subject(citation.subject)
        return _raised(finding, routing.tier) if routing.handling in _RAISING and not unwanted else finding

    def released(self, finding: Finding) -> Finding | None:
        """A blocked finding as it would be routed now, if its block has been lifted."""
        if not finding.is_blocked:
            return None
        again = self.route(unblocked(finding))
        return None if again.is_blocked else again


@lru_cache(maxsize=1024)
def _routing(contact_id: str, tier: Tier, handling: Handling) -> Routing:
    return Routing(contact_id=contact_id, tier=tier, handling=handling)


def unblocked(finding: Finding) -> Finding:
    """As the rules found it."""
    routing = finding.routing
    if not (routing and routing.found_visibility):
        return finding
    return finding.model_copy(
        update={
            "visibility": routing.found_visibility,
            "kind": Kind(routing.found_kind),
            "reason_codes": tuple(code for code in finding.reason_codes if code != _BLOCKED),
            "routing": None,
        }
    )


def _blocked(finding: Finding, routing: Routing) -> Finding:
    found = {"found_visibility": finding.visibility, "found_kind": finding.kind.value}
    return finding.model_copy(
        update={
            "visibility": Visibility.NOTE,
            "kind": Kind.JUNK,
            "reason_codes": (*finding.reason_codes, _BLOCKED),
            "routing": routing.model_copy(update=found),
        }
    )


def _raised(finding: Finding, tier: Tier) -> Finding:
    update: dict[str, object] = {"reason_codes": (*finding.reason_codes, f"{tier}_contact")}
    if finding.visibility is Visibility.NOTE:
        remark = f"It is shown because its sender's tier is {tier}."
        update |= {"visibility": Visibility.REVIEW, "remarks": (*finding.remarks, remark)}
    if finding.kind is Kind.NOTE:
        update |= {"kind": Kind.EVENT, **_MERE_MENTIONS}
    return finding.model_copy(update=update)
