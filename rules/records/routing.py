"""Trust tiers, and what the policy does with a sender's mail."""

from enum import StrEnum

from rules.records.base import Record, Visibility


class Tier(StrEnum):
    DIRECT = "direct"
    PRIORITY = "priority"
    STANDARD = "standard"
    PUBLIC = "public"
    BLOCKED = "blocked"


class Handling(StrEnum):
    DELIVER_NOW = "deliver_now"  # at least review, in a brief of its own
    SURFACE_SOON = "surface_soon"  # at least review
    DIGEST = "digest"  # as the rules found it
    GROUP = "group"  # as the rules found it, and sharing a line unless it is pressing
    AUDIT_ONLY = "audit_only"  # only counted


class Routing(Record):
    """What became of a finding once its sender was looked up."""

    contact_id: str = ""
    tier: Tier = Tier.STANDARD
    handling: Handling = Handling.DIGEST
    refused: Tier | None = None  # the contact's own tier, where the sender check kept it from this message
    # What the rules found in blocked mail, so that lifting the block can bring it back.
    found_visibility: Visibility | None = None
    found_kind: str = ""

    @property
    def leaves_as_found(self) -> bool:
        return self.handling in (Handling.DIGEST, Handling.GROUP)
