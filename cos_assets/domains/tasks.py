"""What the operator's watchdogs and watches found. They run apart, and this reads only their results."""

from datetime import timedelta

from cos_assets.domains.declaration import Domain
from resources.tasks.store import has_had_results
from rules.email.boundary import wording_breach
from rules.email.redaction import first_secret
from rules.tasks import records
from rules.tasks.judge import ResultJudge


def _secret_breach(envelope: records.ResultEnvelope) -> str | None:
    kind = first_secret("\n".join(envelope.content.lines))
    return f"its text holds {kind}" if kind else None


TASKS = Domain(
    name=records.TASKS,
    label="Tasks",
    envelope=records.ResultEnvelope,
    readers={records.TASKS: "resources.tasks.reader:ResultReader"},
    load_judge=lambda _settings, _pack: (ResultJudge(), ()),
    work_breach=wording_breach,
    secret_breach=_secret_breach,
    max_source_age=timedelta(hours=26),
    unchanged="Tasks and watches: nothing new.",
    blast_radius="Reads the ledger of task results, and writes only inside the data home.",
    has_own_records=has_had_results,
    # Or its first result would have `cos up` reload Dagster, and so end the very run that found it.
    is_expected=lambda settings: any(task.command or task.url for task in settings.tasks.values()),
)
