"""After a change of version or rules: recent mail is judged again, and nothing but the report changes."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from cos_assets.domains import DOMAINS
from cos_assets.evaluation.inquiry import Figure, Inquiry, Observation
from resources import layout
from resources.artefacts import Artefact
from resources.warehouse.files import Files
from rules.plain_text import counted, one_line
from rules.records.envelope import Envelope
from rules.records.evaluation import Change, Comparison, Fault
from rules.records.finding import Finding, first_by_source
from rules.records.run import Stage, chain_name

_RECENT = timedelta(days=14)
_MOST_COMPARED = 2000
_MOST_LISTED = 50
_COMPARED = ("visibility", "due", "amount")


def dark_comparison(inquiry: Inquiry) -> Iterator[Observation]:
    present = (inquiry.version, inquiry.rules_hash)
    if any((last.version, last.rules_hash) == present for last in inquiry.earlier[:1]):
        return
    pairs = list(islice(_judged_again(inquiry), _MOST_COMPARED))
    if not pairs:
        return
    changes = [change for before, after, path in pairs if (change := _change(before, after, path))]
    changes.sort(key=lambda change: not change.after < change.before)
    yield Figure("compared_messages", len(pairs))
    yield Figure("changed_findings", len(changes))
    yield Comparison(compared=len(pairs), changes=tuple(changes[:_MOST_LISTED]))
    if lowered := [change for change in changes if change.after < change.before]:
        yield Fault(
            code="rules_lowered",
            key=" ".join(present),
            text="The rules have changed, and would show less than they did.",
            evidence=f"Of {counted(len(pairs), 'recent message')}, {len(lowered):,} would rank lower. "
            f"Open items stay as they are. The list is in artefacts/evaluations/{inquiry.period}.",
            artefact=lowered[0].artefact,
        )


def _change(before: Finding, after: Finding, path: str) -> Change | None:
    differs = tuple(name for name in _COMPARED if getattr(before, name) != getattr(after, name))
    if not differs:
        return None
    return Change(
        source_id=before.source_id,
        sender=before.source_citation.sender,
        subject=one_line(before.source_citation.subject),
        artefact=path,
        before=before.visibility,
        after=after.visibility,
        differs=differs,
    )


def _judged_again(inquiry: Inquiry) -> Iterator[tuple[Finding, Finding, str]]:
    """The stored finding, a new one as of the same day, and the stored one's folder; newest first."""
    recent = Files(inquiry.home, (inquiry.at - _RECENT, inquiry.at)).artefacts
    seen: set[str] = set()
    for name, judge in inquiry.judges.items():
        for judged in recent:
            if judged.ref.chain != chain_name(Stage.RULES, name) or judged.damage():
                continue
            manifest = judged.manifest
            if (manifest.version, manifest.summary.rules_hash) == (inquiry.version, judge.hash):
                continue
            day = manifest.run.at.astimezone(inquiry.settings.zone).date()
            stored = first_by_source(
                finding
                for finding in judged.records(layout.FINDINGS, Finding)
                if not finding.routing or finding.routing.leaves_as_found  # a tier is no change of the rules
            )
            for envelope in _envelopes(inquiry, name, judged):
                if envelope.source_id in stored and envelope.source_id not in seen:
                    seen.add(envelope.source_id)
                    yield stored[envelope.source_id], judge.judge(envelope, day), judged.ref.path


def _envelopes(inquiry: Inquiry, name: str, judged: Artefact) -> Iterator[Envelope]:
    domain = DOMAINS[name]
    for source in (Artefact(inquiry.home, ref) for ref in judged.manifest.inputs):
        if source.ref.chain == chain_name(Stage.SOURCE, name) and not source.damage():
            envelopes = source.records(layout.ENVELOPES, domain.envelope)
            yield from (envelope for envelope in envelopes if not domain.secret_breach(envelope))
