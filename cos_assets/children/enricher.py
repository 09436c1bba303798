"""Turns findings into candidates. With no model, each finding passes through as it is."""

from collections.abc import Callable, Iterable

from cos_assets.children.task import Task
from resources import layout
from resources.artefacts import Artefact
from resources.backlog import NothingToDo
from resources.processes import serve
from rules.records.candidate import Candidate
from rules.records.finding import Finding
from rules.records.run import Stage, Summary

Proposer = Callable[[Iterable[Finding]], Iterable[Candidate]]


def pass_through(findings: Iterable[Finding]) -> Iterable[Candidate]:
    return (Candidate(finding=finding) for finding in findings)


def enrich(task: Task, propose: Proposer = pass_through) -> Artefact:
    backlog = task.backlog()
    judged = backlog.newest(Stage.RULES)
    if judged is None:
        raise NothingToDo
    with backlog.chain(Stage.CANDIDATES).draft(task.run) as draft:
        written = draft.write_all(layout.CANDIDATES, propose(judged.records(layout.FINDINGS, Finding)))
        summary = Summary(counts={"candidates": written}, config_hash=task.config_hash)
        return draft.commit(summary, [*backlog.sources_of(judged), judged])


if __name__ == "__main__":
    serve(Task, enrich)
