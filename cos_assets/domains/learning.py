"""Learning and hobbies."""

from cos_assets.domains.declaration import Domain
from resources.life.holdings import Holdings
from rules.cadence import Every
from rules.email.boundary import wording_breach
from rules.learning.survey import INTEREST, LearningSurveyor
from rules.life.snapshot import SnapshotEnvelope, secret_breach

_HOLDINGS = Holdings(INTEREST)

LEARNING = Domain(
    name=INTEREST.domain,
    label="Learning",
    envelope=SnapshotEnvelope,
    readers={INTEREST.domain: "resources.life.readers:LearningReader"},
    load_judge=lambda settings, _pack: (LearningSurveyor(settings), ()),
    work_breach=wording_breach,
    secret_breach=secret_breach,
    cadence=Every.MONTH,
    max_source_age=Every.MONTH.longest_gap,
    unchanged="Learning and hobbies: nothing new.",
    blast_radius="Reads its facts, and writes only inside the data home.",
    has_own_records=_HOLDINGS.exist,
    own_files=_HOLDINGS.files,
)
