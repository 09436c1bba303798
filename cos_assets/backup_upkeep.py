"""The job that makes scheduled backups and tests restores. It runs apart from the brief's."""

import dagster as dg

from cos_assets.clock import wall_clock
from resources.backups.upkeep import is_due, keep_up
from resources.config import load_config
from resources.home import Home

BACKUP_JOB = "backups"


def backup_job(home: Home) -> dg.JobDefinition:
    @dg.op(description="Make a backup if one is due, and about monthly restore the newest into scratch.")
    def keep_backups_up(context: dg.OpExecutionContext) -> None:
        made, test = keep_up(home, load_config(home).settings, wall_clock())
        if test and not test.passed:
            raise dg.Failure(test.text)
        context.log.info("Backup: %s. Test: %s", made.path if made else "none", test.text if test else "none")

    @dg.job(name=BACKUP_JOB, executor_def=dg.in_process_executor)
    def job() -> None:
        keep_backups_up()

    return job


def backup_schedule(home: Home) -> dg.ScheduleDefinition:
    @dg.schedule(
        name=BACKUP_JOB,
        job_name=BACKUP_JOB,
        # Hourly, for a machine that is not always on. A tick with nothing to do starts no run.
        cron_schedule="40 * * * *",
        execution_timezone=load_config(home).settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def schedule(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        if is_due(home, load_config(home).settings, context.scheduled_execution_time):
            return dg.RunRequest()
        return dg.SkipReason("No backup and no restore test is due.")

    return schedule
