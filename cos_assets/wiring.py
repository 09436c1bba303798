"""Holding each domain's declaration against the definitions that Dagster will really run."""

from collections.abc import Iterable, Sequence

import dagster as dg
from dagster._core.definitions.unresolved_asset_job_definition import UnresolvedAssetJobDefinition

from cos_assets.briefs import BRIEFS
from cos_assets.domains.declaration import Domain
from cos_assets.domains.essentials import Essential
from cos_assets.factory import asset_key
from cos_assets.stages import DOMAIN_STAGES
from rules.records.run import Stage
from sensors.staleness import STALENESS_SENSOR


def unwired(domains: Iterable[Domain], definitions: dg.Definitions) -> dict[str, list[str]]:
    """By domain, the essentials that these definitions don't give it."""
    assets = [asset for asset in definitions.assets or () if isinstance(asset, dg.AssetsDefinition)]
    specs = {spec.key: spec for asset in assets for spec in asset.specs}
    scheduled = _scheduled(definitions, assets)
    watched = any(
        sensor.name == STALENESS_SENSOR and sensor.default_status is dg.DefaultSensorStatus.RUNNING
        for sensor in definitions.sensors or ()
    )
    published = {dep.asset_key for dep in specs[BRIEFS].deps} if BRIEFS in scheduled else set()
    lacking = {}
    for domain in domains:
        keys = {asset_key(domain, stage) for stage in DOMAIN_STAGES}
        defined = keys & specs.keys()
        present = {
            Essential.SCHEDULE: defined <= scheduled,
            Essential.ARTEFACT: defined == keys,
            Essential.ROUTE: asset_key(domain, Stage.VERIFICATION) in published,
            Essential.SILENCE_DETECTOR: watched and all(specs[key].freshness_policy for key in defined),
        }
        if lacks := [essential.value for essential, there in present.items() if not there]:
            lacking[domain.name] = lacks
    return lacking


def _scheduled(definitions: dg.Definitions, assets: Sequence[dg.AssetsDefinition]) -> set[dg.AssetKey]:
    running = {
        schedule.job_name
        for schedule in definitions.schedules or ()
        if isinstance(schedule, dg.ScheduleDefinition)
        and schedule.default_status is dg.DefaultScheduleStatus.RUNNING
    }
    return {
        key
        for job in definitions.jobs or ()
        if isinstance(job, UnresolvedAssetJobDefinition) and job.name in running
        for key in job.selection.resolve(assets, allow_missing=True)
    }
