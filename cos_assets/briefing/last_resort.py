"""The brief for when the publisher itself has failed. It shares none of its folding or layout."""

from collections.abc import Iterator

from cos_assets.children.task import Task
from cos_assets.domains import enabled_domains
from export.picture import Picture
from export.publisher import describe, next_sequence, publish
from export.render import as_text
from resources import layout
from resources.artefacts import Chain
from resources.backlog import Backlog
from resources.publications import last_publication, last_standing
from rules.records.base import Notice, Visibility, sha256
from rules.records.finding import Finding
from rules.records.publication import BriefSection, Entry
from rules.records.run import Receipt, Result, Stage, Summary


def publish_last_resort(task: Task, warning: Notice) -> Receipt:
    """Repeats the last open items, names what is new, and accounts for nothing."""
    home, run = task.home, task.run
    with Chain(home, Stage.BRIEFS).draft(run) as draft:
        before, last = last_standing(home), last_publication(home)
        picture = Picture(run.at, task.settings, before, domains=(), warnings=(warning,), emergency=True)
        brief, publication = describe(home, run, next_sequence(home, draft), picture)
        still_open = (
            Entry(
                text=f"{item.visibility.upper()}: {item.title}, due {item.due or 'unknown'}", item_id=item.id
            )
            for item in (last.items if last else ())
        )
        added = (
            BriefSection(heading="New, from the rules alone", tone="act", entries=tuple(_new(task))),
            BriefSection(heading="Open at the last brief", tone="review", entries=tuple(still_open)),
        )
        warnings, *rest = brief.sections
        brief = brief.model_copy(
            update={"sections": (warnings, *(each for each in added if each.entries), *rest)}
        )
        update: dict[str, object] = {
            "brief": publication.brief.model_copy(update={"sha256": sha256(as_text(brief))})
        }
        if last:
            counts = last.counts.model_copy(update={"note": 0, "warnings": 1})
            update |= {
                "items": last.items,
                "upcoming": last.upcoming,
                "counts": counts,
                "covered_through": last.covered_through,
            }
        draft.write(layout.STANDING, before)
        draft.write_all(layout.EVIDENCE, ())
        draft.write_all(layout.NOTES, ())
        summary = Summary(result=Result.PARTIAL, errors=(warning.code,), config_hash=task.config_hash)
        return publish(home, draft, brief, publication.model_copy(update=update), summary, ())


def _new(task: Task) -> Iterator[Entry]:
    for domain in enabled_domains(task.settings, task.home):
        judged = Backlog(task.home, domain.name).newest(Stage.RULES)
        for finding in judged.records(layout.FINDINGS, Finding) if judged else ():
            if finding.visibility > Visibility.NOTE:
                due = f", due {finding.deadline}" if finding.deadline else ""
                yield Entry(text=f"{finding.visibility.upper()}: {finding.title}{due}")
