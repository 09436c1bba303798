"""One run of the history job, and what came of it."""

from datetime import date, datetime

from cos_assets.launch import launch_history
from cos_assets.run_resource import run_token
from resources.alerts import raise_alert
from resources.artefacts import Artefact
from resources.home import Home
from resources.ledger import Ledger
from rules.records.base import Notice
from rules.records.coverage import Outcome
from rules.records.run import Guard, RunEvent


def read_history(home: Home, first: date, last: date, at: datetime) -> tuple[int, list[str]]:
    """How many records were stored, and what went wrong."""
    result = launch_history(home, first, last, at)
    stored, problems = 0, [] if result.success else ["Dagster could not finish the history job."]
    for event in Ledger(home.run_ledger(at), RunEvent):
        if not event.run_id.endswith(run_token(result.run_id)):
            continue
        if event.warning:
            problems.append(event.warning.text.partition(". ")[0] + ".")
        if event.artefact:
            summary = Artefact(home, event.artefact).manifest.summary
            stored += summary.counts.get(Outcome.STORED, 0)
            problems += [breach.reason for breach in summary.guards.get(Guard.ABSENCE_PROOF, ())]
    if problems:  # the scan may be running in the background, where nobody sees its output
        text = f"The scan of older mail stopped at {last}. {problems[0]} To go on, run cos backfill again."
        raise_alert(home, at, Notice(code="history_incomplete", text=text))
    return stored, problems
