"""Judges every envelope that no published brief has accounted for."""

from cos_assets.children.judging import Judging
from cos_assets.children.task import Task
from resources import layout
from resources.artefacts import Artefact
from resources.backlog import NothingToDo
from resources.processes import serve
from rules.records.base import line_of
from rules.records.run import Guard, Stage, Summary


def apply_rules(task: Task) -> Artefact:
    backlog = task.backlog()
    if not backlog.sources:
        raise NothingToDo
    judging = Judging(task, task.run.at)
    with backlog.chain(Stage.RULES).draft(task.run) as draft:
        draft.write_lines(
            layout.FINDINGS, judging.summaries(backlog.sources, lambda _, found: line_of(found))
        )
        if surveying := judging.surveying(backlog.sources):
            draft.write(layout.SURVEY, surveying.survey)
        summary = Summary(
            counts=judging.counts,
            warnings=judging.warnings,
            guards={Guard.WORK_BOUNDARY: tuple(judging.work_breaches)},
            config_hash=task.config_hash,
            rules_hash=judging.judge.hash,
        )
        return draft.commit(summary, backlog.sources)


if __name__ == "__main__":
    serve(Task, apply_rules)
