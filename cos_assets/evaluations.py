"""The daily, weekly and monthly evaluations, as assets below `briefs`."""

from datetime import datetime, timedelta

import dagster as dg

from cos_assets.briefs import BRIEFS
from cos_assets.clock import wall_clock
from cos_assets.evaluation import evaluate
from cos_assets.run_resource import AT_TAG
from resources.home import Home
from rules.errors import CosError
from rules.records.evaluation import Evaluation, Period
from sensors.conditions import AFTER_A_FAILED_CHECK

_DESCRIPTIONS = {
    Period.DAILY: "Whether the day's briefs came on time, from proven mail, and reached the phone.",
    Period.WEEKLY: "The week's measures, with fixture recall, stored counts and a sample of unflagged mail.",
    Period.MONTHLY: "Five weeks' measures, with trends, remaining risks and changes that you might make.",
}
_SLACK = timedelta(hours=2)


def evaluation_assets(home: Home) -> list[dg.AssetsDefinition]:
    return [_asset(home, period) for period in Period]


def _key(period: Period) -> dg.AssetKey:
    return dg.AssetKey(["evaluations", period.value])


def _asset(home: Home, period: Period) -> dg.AssetsDefinition:
    every = timedelta(days=period.days)

    @dg.asset(
        key=_key(period),
        deps=[BRIEFS],
        group_name="evaluations",
        description=_DESCRIPTIONS[period],
        kinds={"duckdb"},
        automation_condition=AFTER_A_FAILED_CHECK if period is Period.DAILY else None,
        freshness_policy=dg.FreshnessPolicy.time_window(fail_window=2 * every, warn_window=every + _SLACK),
    )
    def evaluation(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        told = context.run.tags.get(AT_TAG)
        at = datetime.fromisoformat(told) if told else wall_clock()
        try:
            result = evaluate(home, period, at)
        except CosError as error:
            raise dg.Failure(str(error), allow_retries=False) from None
        return dg.MaterializeResult(metadata=_metadata(result))

    return evaluation


def _metadata(evaluation: Evaluation) -> dict[str, float | int | str]:
    """Each measure is always a float, since the UI plots a series only while its type stays the same."""
    figures = {each.name: float(each.value) for each in evaluation.measures if each.value is not None}
    summary = "\n".join(evaluation.summary)
    return {"faults": len(evaluation.faults), "summary": summary, "artefact": evaluation.artefact, **figures}


EVALUATION_JOBS = [
    dg.define_asset_job(f"evaluate_{period}", [_key(period)], description=_DESCRIPTIONS[period])
    for period in Period
]
