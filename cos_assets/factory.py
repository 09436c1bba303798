"""The one factory that turns a domain's declaration into assets and checks, live and for history."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import dagster as dg

from cos_assets.domains.declaration import Domain
from cos_assets.domains.essentials import Essential, undeclared
from cos_assets.partitions import FIRST_LIVE_DAY, HISTORY_MONTHS_PER_RUN, daily_partitions, history_partitions
from cos_assets.reporting import check_specs, materialization
from cos_assets.run_resource import RunResource
from rules.records.run import Guard, Stage
from rules.records.settings import Settings


class _Step(NamedTuple):
    name: str
    description: str
    guards: tuple[Guard, ...] = ()


_STEPS = {
    Stage.SOURCE: _Step(
        "source_envelopes",
        "What is new in each source, redacted, with proof of coverage.",
        (Guard.ABSENCE_PROOF,),
    ),
    Stage.RULES: _Step(
        "rule_findings", "What the deterministic rules make of each envelope.", (Guard.WORK_BOUNDARY,)
    ),
    Stage.CANDIDATES: _Step("candidates", "The findings, with whatever a model adds."),
    Stage.VERIFICATION: _Step(
        "verifications",
        "The findings, recomputed by a separate process and held against the candidates.",
        (Guard.DETERMINISTIC_FLOOR, Guard.CITATION, Guard.IDENTITY_AND_SECRETS),
    ),
}


def asset_key(domain: Domain, stage: Stage, *, history: bool = False) -> dg.AssetKey:
    return dg.AssetKey([*(["history"] if history else []), domain.name, _STEPS[stage].name])


def run_key(domain: Domain) -> str:
    """Names the resource that holds the domain's lock."""
    return f"{domain.name}_run" if domain.apart else "run"


def domain_assets(
    domain: Domain, settings: Settings, *, history: bool = False, first_day: date = FIRST_LIVE_DAY
) -> list[dg.AssetsDefinition]:
    partitions = history_partitions(settings) if history else daily_partitions(settings, first_day)
    assets: list[dg.AssetsDefinition] = []
    for stage in _STEPS:
        assets.append(_stage_asset(domain, stage, partitions, [each.key for each in assets[-1:]], history))
    return assets


def _stage_asset(
    domain: Domain,
    stage: Stage,
    partitions: dg.PartitionsDefinition[str],
    deps: list[dg.AssetKey],
    history: bool,
) -> dg.AssetsDefinition:
    step, key = _STEPS[stage], asset_key(domain, stage, history=history)
    resource_key = "history_run" if history else run_key(domain)
    watched = not history and Essential.SILENCE_DETECTOR not in undeclared(domain)
    spec = dg.AssetSpec(
        key,
        deps=deps,
        description=step.description,
        group_name=f"{domain.name}_history" if history else domain.name,
        partitions_def=partitions,
        freshness_policy=dg.FreshnessPolicy.time_window(domain.max_source_age) if watched else None,
        metadata={"blast_radius": domain.blast_radius},
        skippable=True,
    )

    @dg.multi_asset(
        name=key.to_python_identifier(),
        specs=[spec],
        check_specs=check_specs(key, step.guards),
        required_resource_keys={resource_key},
        backfill_policy=dg.BackfillPolicy.multi_run(HISTORY_MONTHS_PER_RUN) if history else None,
        can_subset=True,
    )
    def stage_asset(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[None]]:
        run: RunResource = getattr(context.resources, resource_key)
        if run.slot_already_served:
            return
        selected = {check.name for check in context.selected_asset_check_keys}
        run.domains_run.add(domain.name)
        run.wake(domain.name)
        outcome = run.run_stage(stage, domain.name)
        yield materialization(key, outcome, [guard for guard in step.guards if guard in selected])

    return stage_asset
