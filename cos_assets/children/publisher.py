"""Folds every domain's findings into the open items, and publishes the brief."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

from cos_assets.briefing.account import Account
from cos_assets.briefing.apart import statuses_apart
from cos_assets.briefing.arrivals import Arrivals
from cos_assets.briefing.guard_warnings import guard_warnings
from cos_assets.briefing.lives import Lives
from cos_assets.briefing.remembering import remember_testimony
from cos_assets.briefing.surveys import Surveys
from cos_assets.children.afterwards import prepare_answers
from cos_assets.children.task import Task
from cos_assets.domains import apart_domains, enabled_domains
from cos_assets.inspections import inspect
from export.domain_briefs import export_domain_briefs
from export.picture import Picture
from export.publisher import describe, next_sequence, publish
from resources import layout
from resources.alerts import alerts_after
from resources.artefacts import Chain
from resources.audit import spot_check
from resources.item_store import ItemStore
from resources.memory.questions import Questions
from resources.processes import serve
from resources.publications import last_standing
from rules.guards import dark_breaches
from rules.items import disagreeing
from rules.items.evidence import Evidence
from rules.items.item import Item, State
from rules.memory.questions import Status
from rules.records.base import Notice
from rules.records.coverage import Outcome
from rules.records.finding import Finding
from rules.records.run import Breach, Guard, Receipt, Result, Stage, Summary
from rules.records.standing import DomainStanding, Shown, Standing


def publish_brief(task: Task, afterwards: Callable[[Task, Sequence[Item]], None] | None = None) -> Receipt:
    home, run, settings = task.home, task.run, task.settings
    with Chain(home, Stage.BRIEFS).draft(run) as draft:
        before, sequence = last_standing(home), next_sequence(home, draft)
        inspected = inspect(home, settings, run)  # first, since it takes in the phone's corrections
        alerts = alerts_after(home, before.last_alert)
        damage, audited = spot_check(home, before.audited)
        store = ItemStore(home)
        if store.count() < before.evidence_count:
            reason = f"had lost evidence; {store.restore_from_briefs()} records were put back from the briefs"
            damage.append(Breach(subject="ledger/evidence.jsonl", reason=reason))

        enabled = [each for each in enabled_domains(settings, home) if each.name not in task.idle]
        running = [each for each in enabled if each.name not in task.resting]
        accounts = [Account(task, domain, before.of(domain.name)) for domain in running]
        arrivals = Arrivals(store.watched_senders())
        lives = Lives()
        domains = before.domains | {each.domain.name: _take(each, arrivals, lives) for each in accounts}
        lives.begin_recording(home, run.at)
        arrivals.take_raised(finding for each in accounts for finding in each.raised())
        store.record(arrivals.evidence, sequence, run.at)
        store.record(_released(task, store.blocked()), sequence, run.at)
        surveys = Surveys(task, [*enabled, *apart_domains(settings, home)], accounts)
        surveys.record(store, sequence)
        items = disagreeing.against_calendar(store.items(settings, run.at, before), surveys.diary_through)
        surveys.take_fold(items, store.corrections, before.sequence)
        bulletins, told = surveys.bulletins(before.told)
        for item in items:
            if (
                item.state is State.DISMISSED
                and item.lead.sequence > before.sequence
                and not item.lead.finding.inferred
            ):
                arrivals.note(item.lead.finding)

        damage += filter(None, (artefact.damage() for each in accounts for artefact in each.inputs))
        additions = (addition for each in accounts for addition in each.additions)
        guards = {
            Guard.ARTEFACT_EXISTENCE: tuple(
                dict.fromkeys(b for b in damage if b.subject not in before.damaged)
            ),
            Guard.DARK_FEATURES: tuple(dark_breaches(additions, settings.features)),
        }
        warnings = _distinct(
            (warning for each in accounts for warning in each.warnings()),
            inspected,
            task.warnings,
            lives.record(home, run.at, items, before),
            guard_warnings(guards),
        )
        said = {warning.code for warning in warnings}
        warnings = _distinct(warnings, (alert.notice for alert in alerts if alert.unless not in said))
        arrivals.questions += (notice for each in accounts for notice in remember_testimony(task, each))
        questions = Questions(home).for_brief(
            [*arrivals.questions, *surveys.questions, *disagreeing.questions(items)], run.at, settings.work
        )
        picture = Picture(
            at=run.at,
            settings=settings,
            before=before,
            domains=[each.status() for each in accounts] or [*statuses_apart(home, settings, run)],
            items=items,
            notes=arrivals.notes(),
            unjudged=[citation for each in accounts for citation in each.unjudged()],
            set_aside=+arrivals.set_aside,
            warnings=warnings,
            questions=[question.published() for question in questions],
            inferences=[addition for each in accounts for addition in each.lit_additions()],
            emergency=any(each.taints_the_brief for each in accounts),
            bulletins=bulletins,
        )
        with suppress(OSError):
            export_domain_briefs(home, picture)
        standing = Standing(
            sequence=sequence,
            domains=domains,
            shown=_shown(items),
            evidence_count=store.count(),
            last_alert=alerts[-1].entry_id if alerts else before.last_alert,
            audited=audited,
            told=told,
            damaged=tuple(
                {
                    *before.damaged,
                    *(b.subject for b in damage if b.subject.startswith(("artefacts", "export"))),
                }
            ),
        )
        draft.write(layout.STANDING, standing)
        draft.write_all(layout.EVIDENCE, store.after(before.evidence_count))
        draft.write_all(layout.NOTES, picture.notes)
        summary = Summary(
            result=Result.COMPLETED if picture.confirmed else Result.PARTIAL,
            errors=tuple(dict.fromkeys(warning.code for warning in warnings)),
            guards=guards,
            config_hash=task.config_hash,
        )
        inputs = [artefact for each in accounts for artefact in each.inputs]
        receipt = publish(home, draft, *describe(home, run, sequence, picture), summary, inputs)
        with suppress(OSError):  # at worst, the next brief asks them again
            Questions(home).mark(questions, Status.TOLD, run.at)
    if afterwards:
        afterwards(task, items)
    return receipt


def _take(account: Account, arrivals: Arrivals, lives: Lives) -> DomainStanding:
    for report in account.reports():
        arrivals.questions += report.questions
        arrivals.set_aside["of work mail, counted and not stored"] += report.counts.get(Outcome.WORK, 0)
    arrivals.take_history(account.historical_findings())
    if account.domain.is_mail:
        lives.take_unjudged(account.unjudged())
    findings = lives.following(account.findings())
    return account.standing(arrivals.take(findings, set(account.before.unverified)))


def _released(task: Task, blocked: Sequence[Evidence]) -> list[tuple[Finding, bool]]:
    """What was blocked, from senders who no longer are."""
    if not blocked:
        return []
    trust = task.contacts.trust(task.home)
    return [(again, piece.historical) for piece in blocked if (again := trust.released(piece.finding))]


def _shown(items: Sequence[Item]) -> dict[str, Shown]:
    return {
        item.id: Shown(
            visibility=item.visibility if item.state is State.OPEN else None, deadline=item.deadline
        )
        for item in items
        if item.is_live
    }


def _distinct(*groups: Iterable[Notice]) -> list[Notice]:
    return list(dict.fromkeys(notice for group in groups for notice in group))


if __name__ == "__main__":
    serve(Task, partial(publish_brief, afterwards=prepare_answers))
