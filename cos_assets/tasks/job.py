"""The job that runs one task. It takes that task's lock, and never the run lock."""

import dagster as dg

from cos_assets.clock import wall_clock
from cos_assets.tasks.running import run_task
from resources.config import load_config
from resources.home import Home
from rules.tasks.records import TASK_JOB
from schedules.tasks import TASK_TAG
from sensors.pruning import prune_history


def task_job(home: Home) -> dg.JobDefinition:
    @dg.op(description=f"Run the task that the tag {TASK_TAG} names, if it is still due.")
    def run_due_task(context: dg.OpExecutionContext) -> None:
        prune_history(context.instance)  # the hourly sensor can't keep up with a task that runs every minute
        settings, name = load_config(home).settings, context.run.tags.get(TASK_TAG, "")
        if name not in settings.tasks:
            context.log.info("There is no such task.")
            return
        # Only the outcome: Dagster is never shown what a script printed.
        context.log.info(
            "Outcome: %s", run_task(home, settings, name, wall_clock(), only_if_due=True).outcome
        )

    @dg.job(name=TASK_JOB, executor_def=dg.in_process_executor)
    def job() -> None:
        run_due_task()

    return job
