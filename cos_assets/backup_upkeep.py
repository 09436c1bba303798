"""The job that makes scheduled backups and tests restores. It is apart from the brief's, and can't delay it."""

import dagster as dg

from cos_assets.stages import wall_clock
from resources.config import load_config
from resources.home import Home

BACKUP_JOB = "backups"


def backup_definitions(home: Home, timezone: str) -> dg.Definitions:
    @dg.op(description="Make a backup if one is due, and about monthly restore the newest into scratch.")
    def keep_backups_up(context: dg.OpExecutionContext) -> None:
        from resources.backups.upkeep import keep_up

        made, test = keep_up(home, load_config(home).settings, wall_clock())
        context.add_output_metadata(
            {"backed_up": made is not None, "restore_test": test.outcome.value if test else "not due"}
        )
        if test and not test.passed:
            raise dg.Failure(test.text)

    @dg.job(name=BACKUP_JOB, executor_def=dg.in_process_executor)
    def job() -> None:
        keep_backups_up()

    @dg.schedule(
        job=job,
        name=BACKUP_JOB,
        # Hourly, for a machine that is not always on. A tick with nothing to do starts no run.
        cron_schedule="40 * * * *",
        execution_timezone=timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def schedule(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        from resources.backups.upkeep import is_due

        if is_due(home, load_config(home).settings, context.scheduled_execution_time):
            return dg.RunRequest()
        return dg.SkipReason("No backup and no restore test is due.")

    return dg.Definitions(jobs=[job], schedules=[schedule])
