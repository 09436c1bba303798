"""Immigration and legal dates. It looks each week, and speaks monthly unless a date is near."""

from cos_assets.domains.declaration import Domain
from resources.life.holdings import Holdings
from rules.cadence import Every
from rules.email.boundary import wording_breach
from rules.immigration.survey import INTEREST, ImmigrationSurveyor
from rules.life.snapshot import SnapshotEnvelope, secret_breach

_HOLDINGS = Holdings(INTEREST)

IMMIGRATION = Domain(
    name=INTEREST.domain,
    label="Immigration",
    envelope=SnapshotEnvelope,
    readers={INTEREST.domain: "resources.life.readers:ImmigrationReader"},
    load_judge=lambda settings, _pack: (ImmigrationSurveyor(settings), ()),
    work_breach=wording_breach,
    secret_breach=secret_breach,
    cadence=Every.WEEK,
    max_source_age=Every.WEEK.longest_gap,
    unchanged="Immigration and legal: nothing changed.",
    blast_radius="Reads its facts and the open items, and writes only inside the data home.",
    has_own_records=_HOLDINGS.exist,
    own_files=_HOLDINGS.files,
)
