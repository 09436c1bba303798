"""The heartbeat: it parks what needs attention, and asks for an early brief only for act."""

from cos_assets.children.heartbeat_reader import Peek
from cos_assets.domains.declaration import Domain
from cos_assets.domains.email import EMAIL
from cos_assets.domains.tasks import TASKS
from cos_assets.privileges import confinement_of
from cos_assets.stages import WORKERS, new_task
from cos_assets.tasks.outing import Outing
from export.item_wording import Wording
from resources.inbox import Inbox
from resources.item_store import ItemStore
from resources.processes import Failure, ask_child
from resources.publications import last_standing
from rules.items.fold import fold
from rules.plain_text import counted
from rules.records.base import Notice, Visibility
from rules.records.inbox import EntryKind
from rules.records.run import Run, Stage
from rules.retries import AUTH_REJECTED
from rules.tasks.attention import needing_attention, with_unpublished
from rules.tasks.due import is_quiet
from rules.tasks.records import Ending, Tick


def run_heartbeat(outing: Outing) -> Tick:
    home, settings, at = outing.home, outing.settings, outing.at
    if is_quiet(settings, at):
        return outing.tick(Ending.SKIPPED, f"It keeps the quiet hours, {settings.phone.quiet_hours}.")
    # After a refused password, mail is left alone until a brief has met the refusal too.
    held = outing.state.login_refused_after == last_standing(home).sequence
    domains = [
        each for each in (EMAIL, TASKS) if each.is_enabled(settings, home) and not (held and each.is_mail)
    ]
    peeks = [peek_at(outing, domain) for domain in domains]
    problems = [problem for peek in peeks for problem in peek.problems]

    before, store = last_standing(home), ItemStore(home)  # read afresh: a brief may have come meanwhile
    if any(problem.code == AUTH_REJECTED for problem in problems):
        outing.remember(login_refused_after=before.sequence)
    if findings := [finding for peek in peeks for finding in peek.findings]:
        evidence = with_unpublished(store.evidence, findings, before.sequence + 1, at)
        items = fold(evidence, store.corrections, settings, at, store.briefs)
    else:
        items = store.live_items(settings, at)
    words, parked = Wording(at, settings.zone), []
    for item in needing_attention(items, before.shown):
        finding = item.lead.finding
        entry = Inbox(home).deliver(
            at,
            EntryKind.HEARTBEAT,
            Notice(code=f"heartbeat_{item.visibility}", text=words.line(item)),
            [words.source(finding.source_citation)],
            key=f"heartbeat {finding.finding_id} {item.visibility} {before.sequence}",
            domain=item.domain,
            urgent=item.visibility is Visibility.ACT,
        )
        if entry:
            parked.append(entry)
    lines = [entry.notice.text for entry in parked]
    if problems or held:
        cause = problems[0].text if problems else "A password was refused, so it waits for the next brief."
        tick = outing.tick(Ending.FAILED, f"It could not read everything. {cause}", lines)
    elif parked:
        tick = outing.tick(Ending.FOUND, f"Parked {counted(len(parked), 'item')} in the inbox.", lines)
    else:
        tick = outing.tick(Ending.SILENT, "Nothing new needs attention.")
    return tick.model_copy(update={"wants_brief": any(entry.urgent for entry in parked)})


def peek_at(outing: Outing, domain: Domain) -> Peek:
    home, settings = outing.home, outing.settings
    task = new_task(home, Run(run_id="heartbeat", at=outing.at, trigger="heartbeat"))
    reply = ask_child(
        "cos_assets.children.heartbeat_reader",
        task.model_copy(update={"domain": domain.name}),
        Peek,
        settings.limits.collector_seconds,
        WORKERS[Stage.SOURCE].inherits,
        confinement_of(Stage.SOURCE, home, settings, domain.sources(settings)),
    )
    if isinstance(reply, Failure):
        return Peek(problems=(Notice(code=reply.code, text=f"{domain.label} was not read: {reply.cause}."),))
    return reply
