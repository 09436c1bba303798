"""Where one slow domain stands now, for a command. Nothing is run, and nothing is written."""

from datetime import date

from resources import layout
from resources.backlog import Backlog
from resources.home import Home
from resources.life.holdings import Holdings
from resources.surveys import holdings
from rules.decisions import survey as decisions
from rules.health import survey as health
from rules.health.measurements import HealthEnvelope
from rules.immigration import survey as immigration
from rules.learning import survey as learning
from rules.life.overview import Part, parts
from rules.life.snapshot import Interest
from rules.life.surveyor import SnapshotSurveyor
from rules.records.settings import Settings
from rules.relationships import survey as relationships

_DOMAINS: dict[str, tuple[Interest, type[SnapshotSurveyor]]] = {
    interest.domain: (interest, surveyor)
    for interest, surveyor in (
        (immigration.INTEREST, immigration.ImmigrationSurveyor),
        (health.INTEREST, health.HealthSurveyor),
        (relationships.INTEREST, relationships.RelationshipSurveyor),
        (decisions.INTEREST, decisions.DecisionSurveyor),
        (learning.INTEREST, learning.LearningSurveyor),
    )
}


def overview(domain: str, home: Home, settings: Settings, today: date) -> list[Part]:
    interest, surveyor = _DOMAINS[domain]
    found = surveyor(settings).overview(Holdings(interest).snapshot(home, settings.work), today)
    measured = health.measurement_lines(_measured(home)) if domain == health.HEALTH else ()
    return found + parts({"Measurements": measured})


def _measured(home: Home) -> list[HealthEnvelope]:
    return [
        envelope
        for source, in_use in holdings(Backlog(home, health.HEALTH))
        if not source.damage()
        for envelope in source.records(layout.ENVELOPES, HealthEnvelope)
        if in_use is None or envelope.source_id in in_use
    ]
