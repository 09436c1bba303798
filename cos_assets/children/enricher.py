"""Turns findings into candidates. With no model, each finding passes through as it is."""

import time
from collections.abc import Callable, Iterable

from cos_assets.children.task import Task
from resources import layout
from resources.artefacts import Artefact
from resources.backlog import NothingToDo
from resources.processes import serve
from rules.enrichment.tasks import pinned_models
from rules.records.base import line_of
from rules.records.candidate import Addition, Candidate, bare_candidate
from rules.records.finding import Finding
from rules.records.run import Stage, Summary

Proposer = Callable[[Iterable[Finding]], Iterable[Candidate]]

# The rest of the stage's own limit is left for starting up and for writing the artefact.
_SHARE_OF_LIMIT = 0.7


def pass_through(findings: Iterable[Finding]) -> Iterable[Candidate]:
    return (Candidate(finding=finding) for finding in findings)


def enrich(task: Task, propose: Proposer = pass_through) -> Artefact:
    settings, backlog = task.settings, task.backlog()
    deadline = time.monotonic() + min(
        settings.model.seconds, settings.limits.enricher_seconds * _SHARE_OF_LIMIT
    )
    judged = backlog.newest(Stage.RULES)
    if judged is None:
        raise NothingToDo
    sources = backlog.sources_of(judged)
    with backlog.chain(Stage.CANDIDATES).draft(task.run) as draft:
        additions: dict[str, tuple[Addition, ...]] = {}
        summary = Summary()
        if pinned_models(settings) and task.run.history is None:
            from cos_assets.children.enrichment import Enrichment

            enrichment = Enrichment(task, deadline)
            enrichment.take(sources, judged.records(layout.FINDINGS, Finding))
            additions, summary = enrichment.additions, enrichment.summary()
        untouched = propose is pass_through and not additions
        candidates = (
            each.model_copy(update={"additions": (*each.additions, *added)})
            if (added := additions.pop(each.finding.source_id, ()))  # a message may have several findings
            else each
            for each in propose(judged.records(layout.FINDINGS, Finding))
        )
        lines = map(bare_candidate, judged.lines(layout.FINDINGS)) if untouched else map(line_of, candidates)
        counts = {"candidates": draft.write_lines(layout.CANDIDATES, lines), **summary.counts}
        summary = summary.model_copy(update={"counts": counts, "config_hash": task.config_hash})
        return draft.commit(summary, [*sources, judged])


if __name__ == "__main__":
    serve(Task, enrich)
