"""Whether a feature has earned its place in the brief. It only advises: the switch is the operator's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from rules.plain_text import counted
from rules.records.base import Record

DAYS = 14


class Condition(Record):
    code: str
    met: bool
    text: str


@dataclass(frozen=True)
class Trial:
    """One feature's evidence. All but `models` and the fixtures are of the last fourteen days."""

    models: Mapping[date, set[str]]  # for each day with a verified run, the models that the task had
    runs: int
    failed_runs: Sequence[str]  # those with no brief, or an emergency one
    lost_findings: int
    fixtures: int
    missed_fixtures: int
    supported: int
    withheld: int


def days_observed(models: Mapping[date, set[str]], model: str | None, today: date) -> int:
    """Whole days since observation began, with a run on each and no other model. Today's may be to come."""
    first = today
    while model is not None and models.get(first - timedelta(days=1)) == {model}:
        first -= timedelta(days=1)
    return (today - first).days if models.get(today, {model}) == {model} else 0


def conditions(trial: Trial, model: str | None, tolerance: float, today: date) -> list[Condition]:
    days, claims = days_observed(trial.models, model, today), trial.supported + trial.withheld
    failed = f"; the last that did not was {trial.failed_runs[-1]}" if trial.failed_runs else ""
    recalled = trial.fixtures - trial.missed_fixtures
    rate = trial.withheld / claims if claims else None
    return [
        Condition(
            code="observed",
            met=days >= DAYS,
            text=f"Observed with this model for {min(days, DAYS)} of {DAYS} days in a row.",
        ),
        Condition(
            code="briefs_published",
            met=trial.runs > 0 and not trial.failed_runs,
            text=f"{trial.runs - len(trial.failed_runs)} of {counted(trial.runs, 'run')} published a "
            f"verified brief{failed}.",
        ),
        Condition(
            code="no_finding_lost",
            met=not trial.lost_findings,
            text=f"The verifier found {counted(trial.lost_findings, 'finding')} dropped or lowered.",
        ),
        Condition(
            code="fixture_recall",
            met=not trial.missed_fixtures,
            text=f"The rules show {recalled} of {trial.fixtures} urgent fixtures.",
        ),
        Condition(
            code="unsupported_rate",
            met=rate is not None and rate <= tolerance,
            text="The unsupported rate is not measured: the model has made no claim."
            if rate is None
            else f"{trial.withheld} of {counted(claims, 'claim')} unsupported ({rate:.1%}; "
            f"model.unsupported_tolerance is {tolerance:.1%}).",
        ),
    ]
