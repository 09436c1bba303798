"""Putting a brief where the phone finds it. `latest.json` changes last, and in one step."""

from collections.abc import Iterable
from contextlib import suppress

from export.compose import Composer, links_of
from export.picture import Picture
from export.render import as_markdown, as_text
from resources import layout
from resources.artefacts import Artefact, Draft
from resources.files import write_atomically
from resources.home import Home
from resources.inbox import Inbox
from resources.publications import EXPORTED, last_publication, receipts
from rules.items.item import Item, State
from rules.records.base import Visibility, sha256
from rules.records.publication import Brief, BriefFile, Counts, Publication, PublishedItem
from rules.records.run import Receipt, Run, Summary
from rules.timetable import stale_after

_CITED = 5  # an item's newest messages; `cos why` shows them all


def next_sequence(home: Home, draft: Draft) -> int:
    last = receipts(home).last()
    return max(draft.sequence, last.sequence + 1 if last else 1)


def describe(home: Home, run: Run, sequence: int, picture: Picture) -> tuple[Brief, Publication]:
    composer = Composer(picture)
    brief = composer.brief()
    act, review = picture.open_at(Visibility.ACT), picture.open_at(Visibility.REVIEW)
    later = [item for item in picture.items if item.state in (State.UPCOMING, State.SNOOZED)]
    publication_id = f"{run.run_id}-{sequence}"
    path = home.exported_brief(run.at, publication_id, "txt").relative_to(home.export)
    return brief, Publication(
        publication_id=publication_id,
        sequence=sequence,
        published_at=run.at,
        stale_after=stale_after(picture.settings, run.at),
        timezone=picture.settings.timezone,
        brief=BriefFile(path=path.as_posix(), sha256=sha256(as_text(brief))),
        headline=composer.headline(),
        counts=Counts(
            act=len(act), review=len(review), note=picture.note_count, warnings=len(picture.warnings)
        ),
        coverage_confirmed=picture.confirmed,
        covered_through=picture.covered_through,
        emergency=picture.emergency,
        bulletins=tuple(picture.bulletins),
        items=tuple(_published(item, picture) for item in [*act, *review]),
        upcoming=tuple(_published(item, picture) for item in later),
        warnings=tuple(picture.warnings),
        questions=tuple(picture.questions),
    )


def publish(
    home: Home,
    draft: Draft,
    brief: Brief,
    publication: Publication,
    summary: Summary,
    inputs: Iterable[Artefact],
) -> Receipt:
    """A crash at any point leaves the earlier brief in place, and its backlog for the next run."""
    before = last_publication(home)
    draft.write(layout.BRIEF_TEXT, as_text(brief))
    draft.write(layout.BRIEF_MARKDOWN, as_markdown(brief))
    draft.write(layout.BRIEF_STRUCTURE, brief)
    draft.write(layout.PUBLICATION, publication)
    counts = publication.counts.model_dump() | {"upcoming": len(publication.upcoming)}
    artefact = draft.commit(summary.model_copy(update={"counts": counts}), inputs)
    run = artefact.manifest.run
    for suffix, name in EXPORTED.items():
        path = home.exported_brief(run.at, publication.publication_id, suffix)
        write_atomically(path, artefact.file(name).read_bytes())
    for suffix, name in {**EXPORTED, "json": layout.PUBLICATION}.items():
        write_atomically(home.latest(suffix), artefact.file(name).read_bytes())
    receipt = Receipt(
        publication_id=publication.publication_id,
        sequence=publication.sequence,
        run=run,
        brief_path=publication.brief.path,
        brief_sha256=publication.brief.sha256,
        artefact=artefact.ref,
        coverage_confirmed=publication.coverage_confirmed,
        emergency=publication.emergency,
        warnings=tuple(warning.code for warning in publication.warnings),
    )
    receipts(home).append(receipt)
    with suppress(OSError):  # the brief has them, and the next one enters those that still stand
        Inbox(home).take_warnings(run.at, publication.warnings, before.warnings if before else ())
    return receipt


def _published(item: Item, picture: Picture) -> PublishedItem:
    return PublishedItem(
        id=item.id,
        domain=item.domain,
        visibility=item.visibility,
        title=item.title,
        due=item.due,
        due_candidates=item.due_candidates,
        amount=item.amount,
        currency=item.currency,
        reasons=item.reasons,
        sources=tuple(piece.finding.source_citation for piece in item.evidence[-_CITED:]),
        remarks=item.remarks,
        snoozed_until=item.snoozed_until,
        links=links_of(item, picture),
        kind=item.kind,
        happens_on=item.happens_on,
    )
