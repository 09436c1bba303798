"""What the operator asked cos to remember. Its dates become items as any mail's do."""

from datetime import timedelta

from cos_assets.domains.declaration import Domain
from resources.memory.ledgers import has_had_facts
from rules.email.boundary import wording_breach
from rules.email.redaction import first_secret
from rules.memory import fact
from rules.memory.judge import FactJudge
from rules.memory.reminders import FactEnvelope


def _secret_breach(envelope: FactEnvelope) -> str | None:
    kind = first_secret(envelope.quotable())
    return f"its statement holds {kind}" if kind else None


MEMORY = Domain(
    name=fact.MEMORY,
    label="Memory",
    envelope=FactEnvelope,
    readers={fact.MEMORY: "resources.memory.reader:FactReader"},
    load_judge=lambda settings, _pack: (FactJudge(settings.horizons), ()),
    work_breach=wording_breach,
    secret_breach=_secret_breach,
    max_source_age=timedelta(hours=26),
    unchanged="Remembered dates: nothing requiring action changed.",
    blast_radius="Reads the fact ledgers, and writes only inside the data home.",
    has_own_records=has_had_facts,
)
