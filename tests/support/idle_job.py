"""A Dagster job with the shape of a brief from mail, which does nothing. Run it with an instance's folder."""

import sys

import dagster as dg

CHECKS_BY_STEP = (1, 1, 0, 3, 2)
DAYS = dg.DailyPartitionsDefinition(start_date="2026-01-01", timezone="Australia/Sydney", end_offset=1)


def step(number, checks):
    name, names = f"step_{number}", [f"check_{each}" for each in range(checks)]

    @dg.asset(
        name=name,
        deps=[f"step_{number - 1}"] if number else [],
        partitions_def=DAYS,
        check_specs=[dg.AssetCheckSpec(each, asset=name) for each in names],
    )
    def nothing() -> dg.MaterializeResult:
        results = [dg.AssetCheckResult(check_name=each, passed=True) for each in names]
        return dg.MaterializeResult(check_results=results)

    return nothing


if __name__ == "__main__":
    with dg.DagsterInstance.from_config(sys.argv[1]) as instance:
        dg.materialize(
            [step(*each) for each in enumerate(CHECKS_BY_STEP)],
            instance=instance,
            partition_key=DAYS.get_last_partition_key(),
            run_config={"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
        )
