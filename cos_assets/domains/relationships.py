"""Birthdays and anniversaries. Promises are found by the email domain, in this one's name."""

from cos_assets.domains.declaration import Domain
from resources.life.holdings import Holdings
from rules.cadence import Every
from rules.email.boundary import wording_breach
from rules.life.snapshot import SnapshotEnvelope, secret_breach
from rules.relationships.survey import INTEREST, RelationshipSurveyor

_HOLDINGS = Holdings(INTEREST)

RELATIONSHIPS = Domain(
    name=INTEREST.domain,
    label="Relationships",
    envelope=SnapshotEnvelope,
    readers={INTEREST.domain: "resources.life.readers:RelationshipReader"},
    load_judge=lambda settings, _pack: (RelationshipSurveyor(settings), ()),
    work_breach=wording_breach,
    secret_breach=secret_breach,
    cadence=Every.WEEK,
    max_source_age=Every.WEEK.longest_gap,
    unchanged="Relationships: no date or promise changed.",
    blast_radius="Reads its facts, contacts' dates and promises, and writes only inside the data home.",
    has_own_records=_HOLDINGS.exist,
    own_files=_HOLDINGS.files,
)
