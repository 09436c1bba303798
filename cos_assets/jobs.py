"""The jobs. Each runs in one process: a process for each asset would cost half a minute a run."""

from collections.abc import Iterable
from datetime import datetime

import dagster as dg
from dagster._core.definitions.unresolved_asset_job_definition import UnresolvedAssetJobDefinition

from cos_assets.briefs import BRIEF_JOB as BRIEF_JOB
from cos_assets.briefs import BRIEFS
from cos_assets.domains import enabled_domains
from cos_assets.domains.declaration import Domain
from cos_assets.domains.resting import resting, stamps
from cos_assets.factory import asset_key
from cos_assets.stages import DOMAIN_STAGES
from resources.config import load_config
from resources.home import Home

HISTORY_JOB = "history"


def stage_keys(domains: Iterable[Domain], *, history: bool = False) -> list[dg.AssetKey]:
    return [asset_key(domain, stage, history=history) for domain in domains for stage in DOMAIN_STAGES]


def brief_keys(begun: Iterable[Domain]) -> list[dg.AssetKey]:
    return [*stage_keys(begun), BRIEFS]


def pipeline_jobs(begun: Iterable[Domain], scanned: Iterable[Domain]) -> list[UnresolvedAssetJobDefinition]:
    """A domain that has not begun is left out: were its steps skipped, Dagster would skip the brief too."""
    return [
        dg.define_asset_job(
            BRIEF_JOB,
            dg.AssetSelection.assets(*brief_keys(begun)),
            description="Collect, judge, verify and publish.",
        ),
        dg.define_asset_job(
            HISTORY_JOB,
            dg.AssetSelection.assets(*stage_keys(scanned, history=True)),
            description="Read older mail by date. It moves no cursor and publishes nothing.",
        ),
    ]


def awake_keys(home: Home, held: Iterable[dg.AssetKey], at: datetime) -> list[dg.AssetKey] | None:
    """Of the keys that the brief's job holds, those of the domains whose turn it is. None means all.

    If a domain's files change before the run begins, the `briefs` asset runs that domain all the same.
    """
    settings = load_config(home).settings
    enabled = enabled_domains(settings, home)
    names = resting(home, enabled, stamps(home, settings, enabled, at))
    awake = [key for key in held if key.path[0] not in names]
    return awake if names and awake else None
