"""The personal model's stages as assets, in a job of their own, so that no brief waits for them."""

from collections.abc import Iterator
from datetime import datetime

import dagster as dg
from dagster._core.definitions.unresolved_asset_job_definition import UnresolvedAssetJobDefinition

from cos_assets.clock import wall_clock
from cos_assets.domains import DOMAINS
from cos_assets.factory import asset_key
from cos_assets.personal_model.building import STAGES
from cos_assets.personal_model.upkeep import build_is_due, build_unattended
from cos_assets.run_resource import AT_TAG
from resources.home import Home
from resources.processes import Failure
from rules.personal_model.build import Outcome
from rules.records.run import Stage
from rules.records.settings import Settings

MODEL_JOB = "personal_model"
_READS = {"mail": "email", "voice": "voice", "sessions": "activity"}
_CHECK = "stage_did_not_fail"


def _key(stage: str) -> dg.AssetKey:
    return dg.AssetKey([MODEL_JOB, stage])


def _verified(stage: str) -> list[dg.AssetKey]:
    domain = DOMAINS.get(_READS.get(stage, ""))
    return [asset_key(domain, Stage.VERIFICATION)] if domain else []


def model_assets(home: Home) -> dg.AssetsDefinition:
    """One step makes them all, since one lock must cover them."""

    @dg.multi_asset(
        name="build_personal_model",
        group_name=MODEL_JOB,
        specs=[
            dg.AssetSpec(_key(name), description=description, deps=[*map(_key, needs), *_verified(name)])
            for name, (description, needs) in STAGES.items()
        ],
        check_specs=[dg.AssetCheckSpec(_CHECK, asset=_key(name)) for name in STAGES],
    )
    def build(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[None]]:
        told = context.run.tags.get(AT_TAG)
        try:
            built = build_unattended(home, datetime.fromisoformat(told) if told else wall_clock())
        except Exception as error:
            raise dg.Failure(Failure.of(error).cause, allow_retries=False) from None
        for stage in built.stages:
            yield dg.MaterializeResult(
                asset_key=_key(stage.name),
                metadata={"status": stage.status.value, "detail": stage.detail, "seconds": stage.seconds},
                check_results=[
                    dg.AssetCheckResult(
                        asset_key=_key(stage.name),
                        check_name=_CHECK,
                        passed=stage.status is not Outcome.FAILED,
                    )
                ],
            )

    return build


def model_job() -> UnresolvedAssetJobDefinition:
    return dg.define_asset_job(
        MODEL_JOB, [_key(name) for name in STAGES], description="Bring the personal model up to date."
    )


def model_schedule(home: Home, settings: Settings) -> dg.ScheduleDefinition:
    @dg.schedule(
        name=MODEL_JOB,
        job_name=MODEL_JOB,
        cron_schedule="15 * * * *",
        execution_timezone=settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def schedule(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        if build_is_due(home, context.scheduled_execution_time):
            return dg.RunRequest()
        return dg.SkipReason("The personal model has nothing new to take in.")

    return schedule
