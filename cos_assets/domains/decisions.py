"""Decisions, their reviews and their outcomes."""

from cos_assets.domains.declaration import Domain
from resources.life.holdings import Holdings
from rules.cadence import Every
from rules.decisions.survey import INTEREST, DecisionSurveyor
from rules.email.boundary import wording_breach
from rules.life.snapshot import SnapshotEnvelope, secret_breach

_HOLDINGS = Holdings(INTEREST)

DECISIONS = Domain(
    name=INTEREST.domain,
    label="Decisions",
    envelope=SnapshotEnvelope,
    readers={INTEREST.domain: "resources.life.readers:DecisionReader"},
    load_judge=lambda settings, _pack: (DecisionSurveyor(settings), ()),
    work_breach=wording_breach,
    secret_breach=secret_breach,
    cadence=Every.MONTH,
    max_source_age=Every.MONTH.longest_gap,
    unchanged="Decisions: nothing to review.",
    blast_radius="Reads the facts that record a decision, and writes only inside the data home.",
    has_own_records=_HOLDINGS.exist,
    own_files=_HOLDINGS.files,
)
