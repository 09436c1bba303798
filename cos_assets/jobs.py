"""The jobs. Each runs in one process: a process for each asset would cost half a minute a run."""

from collections.abc import Iterable

import dagster as dg
from dagster._core.definitions.unresolved_asset_job_definition import UnresolvedAssetJobDefinition

from cos_assets.briefs import BRIEF_JOB as BRIEF_JOB
from cos_assets.briefs import BRIEFS
from cos_assets.domains.declaration import Domain
from cos_assets.factory import asset_key
from cos_assets.stages import DOMAIN_STAGES

HISTORY_JOB = "history"


def stage_keys(domains: Iterable[Domain], *, history: bool = False) -> list[dg.AssetKey]:
    return [asset_key(domain, stage, history=history) for domain in domains for stage in DOMAIN_STAGES]


def pipeline_jobs(begun: Iterable[Domain], scanned: Iterable[Domain]) -> list[UnresolvedAssetJobDefinition]:
    """A domain that has not begun is left out: were its steps skipped, Dagster would skip the brief too."""
    return [
        dg.define_asset_job(
            BRIEF_JOB,
            dg.AssetSelection.assets(*stage_keys(begun), BRIEFS),
            description="Collect, judge, verify and publish.",
        ),
        dg.define_asset_job(
            HISTORY_JOB,
            dg.AssetSelection.assets(*stage_keys(scanned, history=True)),
            description="Read older mail by date. It moves no cursor and publishes nothing.",
        ),
    ]
