"""Running a domain apart from the brief: the same stages, under a lock of its own and with no deadline."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from filelock import FileLock

from cos_assets.children.task import Task
from cos_assets.domains import apart_domains
from cos_assets.domains.declaration import Domain
from cos_assets.domains.resting import stamps
from cos_assets.stages import DOMAIN_STAGES, Launcher, in_child, new_task, run_stage, wall_clock
from resources import layout
from resources.apart import LastRun, last_run, note_run
from resources.config import load_config
from resources.files import make_private
from resources.home import Home
from resources.processes import Failure
from resources.recent_runs import is_locked
from resources.run_ledger import failed_stages
from rules.guards import coverage_doubts
from rules.records.base import Notice
from rules.records.coverage import SourceReport
from rules.records.run import Run, Stage
from rules.records.settings import Settings
from rules.retries import FILE_WAITING

_UNFINISHED = Notice(code="run_unfinished", text="Its last run was stopped. Nothing was lost.")


def is_due(home: Home, settings: Settings, domain: Domain, at: datetime) -> bool:
    """Whether its files, the config or its period have changed since a run that left nothing undone."""
    if not domain.is_enabled(settings, home):
        return False
    last = last_run(home, domain.name)
    return not (last and last.stamp and last.stamp == stamps(home, settings, [domain], at).get(domain.name))


@contextmanager
def begin_apart(
    home: Home, domain: Domain, at: datetime | None, trigger: str, token: str | None = None
) -> Iterator[Task]:
    """The caller runs the stages. How they went is noted as the block ends."""
    make_private()
    with FileLock(home.lock(domain.name), mode=0o600):
        at = at or wall_clock()
        run_id = f"{at.astimezone(UTC):%Y%m%dT%H%M%SZ}-{token or secrets.token_hex(4)}"
        task = new_task(home, Run(run_id=run_id, at=at, trigger=trigger, apart=True))
        task = task.model_copy(update={"domain": domain.name})
        stamp = stamps(home, task.settings, [domain], at).get(domain.name, "")
        note_run(home, domain.name, LastRun(at=at, problems=(_UNFINISHED,)))
        yield task
        note_run(home, domain.name, _concluded(task, domain, stamp))


def run_apart(
    home: Home, domain: Domain, at: datetime, trigger: str = "manual", launch: Launcher = in_child
) -> list[Notice]:
    """Runs it if it is due, without Dagster and after any run that is under way. Returns what went wrong."""
    settings = load_config(home).settings
    if not domain.is_enabled(settings, home):
        return []
    with FileLock(home.lock(domain.name), mode=0o600):
        last = last_run(home, domain.name)
        if last and not is_due(home, settings, domain, at):
            note_run(home, domain.name, last.model_copy(update={"at": at}))
            return []
    with begin_apart(home, domain, at, trigger) as task:
        for stage in DOMAIN_STAGES:
            run_stage(task, stage, domain.name, launch)
    last = last_run(home, domain.name)
    return [*last.problems, *last.warnings] if last else []


def run_those_due(home: Home, settings: Settings, at: datetime) -> Iterator[str]:
    """For the reconciler, which is told of each in a line."""
    for domain in apart_domains(settings, home):
        if not is_locked(home, domain.name) and is_due(home, settings, domain, at):
            with suppress(OSError):  # the brief tells of a full disk
                troubles = run_apart(home, domain, at, "catch-up")
                yield " ".join([f"Ran the {domain.name} job.", *(notice.text for notice in troubles)])


def _concluded(task: Task, domain: Domain, stamp: str) -> LastRun:
    problems = failed_stages(task.home, task.run, domain.name)
    warnings: list[Notice] = []
    try:
        source, verified = (
            task.backlog().chain(stage).head() for stage in (Stage.SOURCE, Stage.VERIFICATION)
        )
        if source and source.manifest.run.run_id == task.run.run_id:
            for report in source.records(layout.REPORTS, SourceReport):
                problems += coverage_doubts(report)
                warnings += report.warnings
        if verified and verified.manifest.run.run_id == task.run.run_id:
            for guard in verified.manifest.summary.errors:
                text = (
                    f"The verifier's {guard.replace('_', ' ')} check failed, and what it found was left out."
                )
                problems.append(Notice(code=guard, text=text))
        elif not problems:
            problems.append(_UNFINISHED)
        if domain.after_run:
            domain.after_run(task.home, task.settings, task.run.at)
    except Exception as error:
        failure = Failure.of(error)
        problems.append(Notice(code=failure.code, text=f"Its run did not end well: {failure.cause}."))
    is_done = not problems and all(warning.code != FILE_WAITING for warning in warnings)
    return LastRun(at=task.run.at, stamp=stamp * is_done, problems=tuple(problems), warnings=tuple(warnings))
