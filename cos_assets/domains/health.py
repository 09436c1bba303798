"""Visits, saved questions, medicines and measurements."""

from cos_assets.domains.declaration import Domain
from resources.life.holdings import Holdings
from rules.cadence import Every
from rules.email.boundary import wording_breach
from rules.health.measurements import HealthEnvelope
from rules.health.survey import OWN_FACTS, HealthSurveyor, questions_to_ask
from rules.life.snapshot import secret_breach

_HOLDINGS = Holdings(OWN_FACTS)

HEALTH = Domain(
    name=OWN_FACTS.domain,
    label="Health",
    envelope=HealthEnvelope,
    readers={
        "health": "resources.health.reader:MeasurementReader",
        "health.facts": "resources.life.readers:HealthReader",
    },
    load_judge=lambda settings, _pack: (HealthSurveyor(settings), ()),
    work_breach=wording_breach,
    secret_breach=secret_breach,
    cadence=Every.WEEK,
    max_source_age=Every.WEEK.longest_gap,
    unchanged="Health: nothing changed.",
    blast_radius="Reads its files, facts and visits, and writes only inside the data home.",
    has_own_records=_HOLDINGS.exist,
    own_files=_HOLDINGS.files,
    bulletins=questions_to_ask,
)
