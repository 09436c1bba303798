"""Administration: deadlines that come round again."""

from cos_assets.domains.declaration import Domain
from resources.life.holdings import Holdings
from rules.admin.survey import INTEREST, AdminSurveyor
from rules.cadence import Every
from rules.email.boundary import wording_breach
from rules.life.snapshot import SnapshotEnvelope, secret_breach

_HOLDINGS = Holdings(INTEREST)

ADMIN = Domain(
    name=INTEREST.domain,
    label="Administration",
    envelope=SnapshotEnvelope,
    readers={INTEREST.domain: "resources.life.readers:AdminReader"},
    load_judge=lambda settings, _pack: (AdminSurveyor(settings), ()),
    work_breach=wording_breach,
    secret_breach=secret_breach,
    cadence=Every.DAY,
    max_source_age=Every.DAY.longest_gap,
    unchanged="Recurring deadlines: nothing new.",
    blast_radius="Reads its facts and the last brief's dated items, and writes only inside the data home.",
    has_own_records=_HOLDINGS.exist,
    own_files=_HOLDINGS.files,
)
