"""Probes that work a result out again, and hold it against what was published or stored."""

from collections.abc import Iterator

from cos_assets.domains import DOMAINS
from cos_assets.evaluation.inquiry import Figure, Inquiry, Observation
from fixtures.labelled import fitted_cases, score
from resources import layout
from resources.artefacts import Artefact
from resources.item_store import ItemStore
from resources.publications import receipts
from resources.rule_packs import email_judge
from rules.items.fold import fold
from rules.plain_text import counted
from rules.records.base import sha256
from rules.records.evaluation import Fault
from rules.records.publication import Publication
from rules.records.run import Stage, chain_name
from rules.records.settings import Settings

_LEAST_RECALL = 0.98


def fixture_recall(inquiry: Inquiry) -> Iterator[Observation]:
    """With the operator's rules, but the default horizons, which the cases' labels assume."""
    pack = inquiry.home.rule_pack("email")
    result = score(email_judge(Settings(), pack)[0], fitted_cases())
    cases = result.act_shown.total + result.visible_shown.total
    missed = result.act_shown.missed + result.visible_shown.missed
    recall = 1 - len(missed) / cases
    yield Figure("fixture_cases", cases)
    yield Figure("fixture_recall", recall)
    yield Figure("fixture_false_alarms", len(result.kept_from_act.missed))
    if recall < _LEAST_RECALL:
        yield Fault(
            code="fixture_recall",
            key=inquiry.rules_hash,
            text="The rules miss sample messages that they must show.",
            evidence=f"They missed {len(missed):,} of {cases:,}, such as case {missed[0]}. "
            "Undo the last change to your rules, or reinstall cos.",
            artefact=inquiry.home.relative(pack),
        )


def open_items(inquiry: Inquiry) -> Iterator[Observation]:
    """Each brief is the whole open picture, so the newest must hold all that the evidence leaves open."""
    receipt = next(
        (each for each in receipts(inquiry.home).newest_first() if each.run.at <= inquiry.at), None
    )
    brief = Artefact(inquiry.home, receipt.artefact) if receipt and not receipt.emergency else None
    made_alike = (inquiry.version, sha256(inquiry.settings.model_dump_json()))
    if (
        not brief
        or brief.damage()
        or (brief.manifest.version, brief.manifest.summary.config_hash) != made_alike
    ):
        return
    published, store = brief.record(layout.PUBLICATION, Publication), ItemStore(inquiry.home)
    evidence = [piece for piece in store.evidence if piece.sequence <= published.sequence]
    # A correction near the brief may have come before it or after, so an item must be open either way.
    earlier = [each for each in store.corrections if each.at < published.published_at]
    then, now = (
        {
            item.id
            for item in fold(evidence, corrections, inquiry.settings, published.published_at)
            if item.is_live
        }
        for corrections in (earlier, store.corrections)
    )
    corrected = {correction.item_id for correction in store.corrections}
    absent = sorted(then & now - corrected - {item.id for item in (*published.items, *published.upcoming)})
    yield Figure("unpublished_items", len(absent))
    if absent:
        store.forget_index()  # in case the fault is there: the next brief then folds everything afresh
    for item_id in absent:
        yield Fault(
            code="item_unpublished",
            key=item_id,
            text=f"Item {item_id} is open, and the newest brief left it out.",
            evidence=f"To see it, run: cos why {item_id}",
            artefact=brief.ref.path,
        )


def work_boundary(inquiry: Inquiry) -> Iterator[Observation]:
    """The boundary may have been widened since this mail was stored."""
    found = {}
    for artefact in inquiry.warehouse.files.artefacts:
        for domain in DOMAINS.values():
            if artefact.ref.chain == chain_name(Stage.SOURCE, domain.name) and not artefact.damage():
                envelopes = artefact.records(layout.ENVELOPES, domain.envelope)
                found[artefact] = sum(bool(domain.work_breach(each, inquiry.settings)) for each in envelopes)
    yield Figure("stored_work_messages", sum(found.values()) if found else None)
    for artefact, count in found.items():
        if count:
            yield Fault(
                code="work_boundary",
                key=artefact.ref.path,
                text="Mail that the work boundary now excludes is in storage.",
                evidence=f"One collection holds {counted(count, 'such message')}. Nothing was deleted.",
                artefact=artefact.ref.path,
            )
