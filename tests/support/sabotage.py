"""Planting a fault in a stage, by giving the real graph another program to start in its place."""

import dataclasses
import textwrap

from cos_assets import stages
from cos_assets.launch import dagster_instance

_PRELUDE = """
from cos_assets.children.task import Task
from resources.processes import serve
"""


def replace_stage(monkeypatch, folder, stage, program):
    """`program` defines `work(task)`, which then runs as the stage's child process."""
    module = f"planted_{stage}"
    (folder / f"{module}.py").write_text(f"{_PRELUDE}{textwrap.dedent(program)}\nserve(Task, work)\n")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.setitem(stages.WORKERS, stage, dataclasses.replace(stages.WORKERS[stage], module=module))


def proposing(expression):
    """An enricher whose candidates are `expression`, which may use `findings`."""
    return f"""
        from datetime import date
        from cos_assets.children.enricher import enrich
        from rules.records.base import Visibility
        from rules.records.candidate import Addition, Candidate

        def work(task):
            enrich(task, lambda findings: {expression})
    """


def failing(name, launch):
    """A launcher for `Installation.run` under which the named worker dies."""
    from resources.processes import Failure

    return lambda worker, task: (
        Failure(code="crashed", cause="it was planted") if worker.name == name else launch(worker, task)
    )


def last_checks(installation):
    """The newest Dagster run's check results, by name."""
    import dagster as dg

    with dagster_instance(installation.home) as instance:
        run = instance.get_runs(limit=1)[0]
        events = instance.all_logs(run.run_id, of_type=dg.DagsterEventType.ASSET_CHECK_EVALUATION)
    return {each.check_name: each for each in (event.dagster_event.event_specific_data for event in events)}


def red_checks(installation):
    return {name for name, check in last_checks(installation).items() if not check.passed}
