"""Exported bank statements: what recurs, what is odd, and which bills they show as paid."""

from pathlib import Path

from cos_assets.domains.declaration import Domain, Judge
from rules.cadence import Every
from rules.email.boundary import wording_breach
from rules.email.redaction import first_secret_among
from rules.finance import records
from rules.records.base import Notice
from rules.records.settings import Settings


def _load_judge(settings: Settings, _pack: Path | None) -> tuple[Judge, tuple[Notice, ...]]:
    from rules.finance.surveyor import FinanceSurveyor

    return FinanceSurveyor(settings), ()


def _secret_breach(envelope: records.StatementEnvelope) -> str | None:
    kind = first_secret_among(envelope.quotable().splitlines())
    return f"it holds {kind}" if kind else None


FINANCE = Domain(
    name=records.FINANCE,
    label="Finance",
    envelope=records.StatementEnvelope,
    readers={records.STATEMENTS: "resources.statements.reader:StatementReader"},
    load_judge=_load_judge,
    work_breach=wording_breach,
    secret_breach=_secret_breach,
    cadence=Every.WEEK,
    max_source_age=Every.WEEK.longest_gap,
    unchanged="Finance: nothing unusual.",
    blast_radius="Reads exported statement files, and writes only inside the data home. It reaches no bank.",
)
