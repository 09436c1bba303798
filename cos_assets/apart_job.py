"""The job and the schedule of a domain that runs apart from the brief."""

import dagster as dg
from dagster._core.definitions.unresolved_asset_job_definition import UnresolvedAssetJobDefinition

from cos_assets.apart import is_due
from cos_assets.domains.declaration import Domain
from cos_assets.jobs import stage_keys
from cos_assets.partitions import partition_key
from cos_assets.run_resource import TRIGGER_TAG
from resources.config import load_config
from resources.home import Home
from resources.recent_runs import is_locked


def apart_job(domain: Domain) -> UnresolvedAssetJobDefinition:
    return dg.define_asset_job(
        domain.name,
        dg.AssetSelection.assets(*stage_keys([domain])),
        description="Collect, judge and verify. No brief waits for it.",
    )


def apart_schedule(home: Home, domain: Domain) -> dg.ScheduleDefinition:
    @dg.schedule(
        name=f"{domain.name}_hourly",
        description="A tick with nothing new to read starts no run.",
        job_name=domain.name,
        cron_schedule="50 * * * *",
        execution_timezone=load_config(home).settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def schedule(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        settings, now = load_config(home).settings, context.scheduled_execution_time
        if is_locked(home, domain.name) or not is_due(home, settings, domain, now):
            return dg.SkipReason("Nothing is new, or it is running already.")
        return dg.RunRequest(tags={TRIGGER_TAG: "schedule"}, partition_key=partition_key(settings, now, now))

    return schedule
