"""What one brief hands on to the next."""

from datetime import date

from pydantic import Field

from rules.records.base import Instant, Record, Visibility
from rules.records.run import ArtefactRef


class DomainStanding(Record):
    accounted: ArtefactRef | None = None  # the newest source artefact that was verified and published
    announced: ArtefactRef | None = None  # the newest whose warnings and questions were published
    history: ArtefactRef | None = None  # the newest history verification that was folded in
    unverified: tuple[str, ...] = ()  # findings that an emergency brief has already shown
    confirmed: dict[str, Instant] = Field(default_factory=dict)  # each source's last proven collection
    stamp: str = ""  # of all that a slow domain read when it was last confirmed; while that holds, it rests


class Shown(Record):
    visibility: Visibility | None  # None while it is snoozed or beyond the horizon
    deadline: date | None = None


class Standing(Record):
    schema_name: str = Field("standing/v1", alias="schema")
    sequence: int = 0
    domains: dict[str, DomainStanding] = Field(default_factory=dict)
    shown: dict[str, Shown] = Field(default_factory=dict)
    evidence_count: int = 0
    last_alert: str = ""
    audited: dict[str, int] = Field(default_factory=dict)  # how far the rolling audit is in each chain
    damaged: tuple[str, ...] = ()  # artefacts already reported, so that each is reported once
    told: dict[str, date] = Field(default_factory=dict)  # the day of each bulletin that is told once

    def of(self, domain: str) -> DomainStanding:
        return self.domains.get(domain, DomainStanding())
