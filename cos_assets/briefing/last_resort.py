"""The brief for when the publisher itself has failed. It shares none of its folding or layout."""

from collections.abc import Iterator
from contextlib import suppress

from cos_assets.children.task import Task
from cos_assets.domains import enabled_domains
from export.domain_briefs import export_unfolded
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
from rules.records.survey import Survey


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
            BriefSection(heading="New, from the rules alone", tone="act", entries=tuple(_new(task, picture))),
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


def _new(task: Task, picture: Picture) -> Iterator[Entry]:
    """Also exports each domain's own brief, unless the publisher got that far."""
    for domain in enabled_domains(task.settings, task.home):
        if not (judged := Backlog(task.home, domain.name).newest(Stage.RULES)):
            continue
        findings = list(judged.records(layout.FINDINGS, Finding))
        if layout.SURVEY in judged.manifest.outputs:
            findings += judged.record(layout.SURVEY, Survey).findings
        lines = [
            f"{each.visibility.upper()}: {each.title}" + (f", due {each.deadline}" if each.deadline else "")
            for each in findings
            if each.visibility > Visibility.NOTE
        ]
        with suppress(OSError):
            export_unfolded(task.home, domain.name, domain.label, picture, lines)
        yield from (Entry(text=line) for line in lines)
