"""The ledger of every attempt at every stage, a file for each UTC day."""

from collections.abc import Iterator

from resources.home import Home
from resources.ledger import Ledger
from rules.records.base import Notice
from rules.records.run import ArtefactRef, Result, Run, RunEvent


def record_event(
    home: Home,
    run: Run,
    component: str,
    result: Result,
    *,
    errors: tuple[str, ...] = (),
    warning: Notice | None = None,
    seconds: float = 0,
    artefact: ArtefactRef | None = None,
) -> RunEvent:
    event = RunEvent(
        run_id=run.run_id,
        at=run.at,
        trigger=run.trigger,
        scheduled_for=run.scheduled_for,
        component=component,
        result=result,
        errors=errors,
        warning=warning,
        seconds=round(seconds, 3),
        artefact=artefact,
    )
    Ledger(home.run_ledger(run.at), RunEvent).append(event)
    return event


def events_of(home: Home, run: Run) -> list[RunEvent]:
    return [event for event in Ledger(home.run_ledger(run.at), RunEvent) if event.run_id == run.run_id]


def events_newest_first(home: Home) -> Iterator[RunEvent]:
    for path in sorted(home.run_ledgers.glob("*/*/*.jsonl"), reverse=True):
        yield from Ledger(path, RunEvent).newest_first()


def failed_stages(home: Home, run: Run, domain: str) -> list[Notice]:
    """What the brief says of this domain's stages that failed in this run."""
    events = events_of(home, run)
    return [event.warning for event in events if event.warning and event.component.endswith(f"/{domain}")]
