"""Judges what the next brief would collect. It moves no cursor, and keeps nothing."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from cos_assets.children.collector import reader_for
from cos_assets.children.judging import Judging
from cos_assets.children.task import Task
from resources import layout
from resources.cursors import scope_of, starting_position
from resources.intake import SourceIntake, collection
from resources.ledger import Ledger
from resources.processes import serve
from resources.rejected_logins import rejected_logins
from resources.seen_index import seen_index
from rules.items.evidence import worth_keeping
from rules.records.base import Notice, Record
from rules.records.finding import Finding
from rules.records.run import Stage


class Peek(Record):
    findings: tuple[Finding, ...] = ()
    problems: tuple[Notice, ...] = ()


def peek(task: Task) -> Peek:
    judging, settings = Judging(task, task.run.at), task.settings
    domain = judging.domain
    task.home.scratch.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=task.home.scratch) as name:
        problems = tuple(_collect(task, judging, Path(name)))
        findings = (
            judging.finding(envelope)
            for envelope in Ledger(Path(name) / layout.ENVELOPES, domain.envelope)
            if not (domain.work_breach(envelope, settings) or domain.secret_breach(envelope))
        )
        return Peek(findings=tuple(each for each in findings if worth_keeping(each, ())), problems=problems)


def _collect(task: Task, judging: Judging, folder: Path) -> Iterator[Notice]:
    chain, rejected = task.backlog().chain(Stage.SOURCE), rejected_logins(task.home, task.domain)
    # An index of its own, since a run may be writing to the collector's.
    with (
        seen_index(task.home, f"heartbeat-{task.domain}", [chain]) as index,
        collection(index, folder) as collected,
    ):
        for name, source in judging.domain.sources(task.settings).items():
            if name not in rejected:  # the reconciler alone tries those, so that no account gets locked
                scope = scope_of(name, source)
                start = starting_position(chain, task.domain, name, scope, None)
                yield from (
                    reader_for(task, name, source).collect(start, SourceIntake(collected, scope))[0].problems
                )


if __name__ == "__main__":
    serve(Task, peek)
