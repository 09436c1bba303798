"""The one asset that serves every domain: the published brief."""

from collections.abc import Iterable, Iterator
from datetime import date

import dagster as dg

from cos_assets.domains.declaration import Domain
from cos_assets.factory import asset_key
from cos_assets.partitions import FIRST_LIVE_DAY, daily_partitions
from cos_assets.reporting import check_specs, materialization
from cos_assets.run_resource import RunResource
from cos_assets.stages import StageOutcome, run_briefs, run_domains
from resources import layout
from resources.artefacts import Artefact
from rules.deadline import overrun_notice
from rules.records.run import Guard, Stage
from rules.records.settings import Settings
from rules.timetable import longest_wait

BRIEF_JOB = "brief"
BRIEFS = dg.AssetKey("briefs")
_GUARDS = (Guard.ARTEFACT_EXISTENCE, Guard.DARK_FEATURES)


def briefs_asset(
    domains: Iterable[Domain], settings: Settings, first_day: date = FIRST_LIVE_DAY
) -> dg.AssetsDefinition:
    spec = dg.AssetSpec(
        BRIEFS,
        deps=[asset_key(domain, Stage.VERIFICATION) for domain in domains],
        description="The whole open picture, warnings first, published for the phone.",
        group_name="brief",
        partitions_def=daily_partitions(settings, first_day),
        freshness_policy=dg.FreshnessPolicy.time_window(fail_window=longest_wait(settings)),
        skippable=True,
    )

    @dg.multi_asset(name="briefs", specs=[spec], check_specs=check_specs(BRIEFS, _GUARDS), can_subset=True)
    def briefs(context: dg.AssetExecutionContext, run: RunResource) -> Iterator[dg.MaterializeResult[None]]:
        if run.slot_already_served:
            return
        if context.job_name == BRIEF_JOB:
            # A domain that began after the job was defined must not wait for the code to be loaded again.
            run_domains(run.task, done=run.domains_run)
        overran = run.task.seconds_left() <= 0
        receipt = run_briefs(run.task)
        artefact = Artefact(run.task.home, receipt.artefact)
        selected = {check.name for check in context.selected_asset_check_keys}
        yield materialization(
            BRIEFS,
            StageOutcome(artefact.manifest.summary.result, artefact),
            [guard for guard in _GUARDS if guard in selected],
            brief=dg.MetadataValue.md(artefact.file(layout.BRIEF_MARKDOWN).read_text("utf-8")),
            brief_sha256=dg.MetadataValue.text(receipt.brief_sha256),
            coverage_confirmed=dg.MetadataValue.bool(receipt.coverage_confirmed),
        )
        if overran:
            raise dg.Failure(overrun_notice(run.task.settings).text, allow_retries=False)

    return briefs
