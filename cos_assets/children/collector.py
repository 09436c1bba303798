"""Reads every source of one domain into a source artefact. The only process that opens a credential."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pkgutil import resolve_name

from filelock import FileLock

from cos_assets.children.task import Task
from cos_assets.domains import DOMAINS
from resources import layout
from resources.artefacts import Artefact
from resources.backlog import Backlog
from resources.cursors import SavedCursor, save_cursor, scope_of, starting_position
from resources.history_progress import history_scope
from resources.intake import SourceIntake, collection
from resources.processes import Failure, serve
from resources.rejected_logins import held_report, noting_rejection, rejected_logins
from resources.seen_index import SeenIndex, seen_index
from resources.sources import Assignment, Cursor, Reader
from resources.surveys import holdings, latest_survey
from rules.guards import absence_breaches, coverage_doubts
from rules.records.base import Notice
from rules.records.coverage import SourceReport
from rules.records.run import Guard, Result, Stage, Summary
from rules.records.settings import Source


def reader_for(task: Task, name: str, source: Source) -> Reader:
    assignment = Assignment(name, source, task.settings, task.home, task.run.run_id, task.run.at, task.lane)
    reader: Reader = resolve_name(DOMAINS[task.domain].readers[source.kind])(assignment)
    return reader


def collect(task: Task) -> Artefact:
    backlog = task.backlog()
    chain = backlog.chain(Stage.SOURCE)
    damaged = [artefact for artefact in backlog.sources if artefact.damage()]
    rejected = rejected_logins(task.home, task.domain, history=backlog.history)
    reports, cursors = [], []
    with chain.draft(task.run, task.lane if backlog.history else None) as draft:
        lost = _damaged_holdings(task, backlog)
        with _held_index(backlog, [*damaged, *lost]) as index, collection(index, draft.folder) as collected:
            for name, source in DOMAINS[task.domain].sources(task.settings).items():
                scope = scope_of(name, source)
                start = None
                if not (task.run.history or lost):
                    start = starting_position(chain, task.domain, name, scope, next(iter(damaged), None))
                report, position = held_report(rejected.get(name), source, task.run), None
                if report is None:
                    report, position = _read(task, name, source, start, SourceIntake(collected, scope))
                    report = noting_rejection(report, source, task.run)
                if task.run.history:
                    reports.append(report.model_copy(update={"scope": history_scope(name, source)}))
                else:
                    reports.append(report)
                    cursors.append(SavedCursor(account_alias=name, scope=scope, position=position or start))
        draft.write_all(layout.REPORTS, reports)
        draft.write_all(layout.CURSORS, cursors)
        artefact = draft.commit(_summary(task, reports), inputs=damaged)  # says that they were redone
    for cursor in cursors:
        save_cursor(task.home, task.domain, cursor, artefact)
    return artefact


@contextmanager
def _held_index(backlog: Backlog, damaged: list[Artefact]) -> Iterator[SeenIndex]:
    home, chains = backlog.home, [backlog.chain(Stage.SOURCE)]
    # History skips what a live run has stored. A live run never relies on history, which may be unverified.
    if backlog.history:
        chains.append(Backlog(home, backlog.domain).chain(Stage.SOURCE))
    name = chains[0].name.replace("/", "-")
    with ExitStack() as stack:
        with FileLock(home.lock(f"index-{name}"), mode=0o600):
            index = stack.enter_context(seen_index(home, name, chains, shared=backlog.history))
            index.forget(damaged)
        index.hold()
        yield index


def _damaged_holdings(task: Task, backlog: Backlog) -> list[Artefact]:
    """A survey needs these again and again, so their files have to be read afresh."""
    surveyed = latest_survey(task.home, task.domain)
    return [source for source, _ in holdings(backlog) if source.damage()] if surveyed else []


def _read(
    task: Task, name: str, source: Source, start: Cursor | None, intake: SourceIntake
) -> tuple[SourceReport, Cursor | None]:
    position = None
    try:
        reader = reader_for(task, name, source)
        if window := task.run.history:
            report = reader.collect_history(window.start, window.end, intake)
        else:
            report, position = reader.collect(start, intake)
    except Exception as error:  # one source's fault must not cost the others their run
        failure = Failure.of(error)
        text = f'Reading "{name}" stopped: {failure.cause}. Nothing was lost, and the next run tries again.'
        report = SourceReport(source=name, problems=(Notice(code="source_failed", text=text),))
    return report.model_copy(update={"counts": dict(intake.counts), "collected_at": task.run.at}), position


def _summary(task: Task, reports: list[SourceReport]) -> Summary:
    counts = Counter({"sources": len(reports), "stored": 0})
    for report in reports:
        counts.update(report.counts)
    errors = sorted({doubt.code for report in reports for doubt in coverage_doubts(report)})
    return Summary(
        result=Result.PARTIAL if errors else Result.COMPLETED,
        counts=counts,
        errors=tuple(errors),
        guards={Guard.ABSENCE_PROOF: tuple(absence_breaches(reports))},
        config_hash=task.config_hash,
    )


if __name__ == "__main__":
    serve(Task, collect)
