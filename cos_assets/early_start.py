"""Collecting the mail while Dagster is imported, which takes about as long as a visit to the server."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import cache
from uuid import uuid4

from cos_assets.children.task import Task
from cos_assets.domains.email import EMAIL
from cos_assets.stages import (
    DOMAIN_STAGES,
    StageAttempt,
    StageOutcome,
    begin,
    is_skipped,
    run_briefs,
    run_domains,
    run_stage,
    run_token,
    without_lacking_domains,
)
from resources.home import Home
from resources.processes import Failure
from rules.records.base import Notice
from rules.records.run import Receipt, Result, Stage

_waiting: dict[str, "EarlyStart"] = {}


class EarlyStart:
    """A run that a command has begun, with its lock. The Dagster run with the same id takes it over."""

    def __init__(self, home: Home, at: datetime | None) -> None:
        self.run_id = str(uuid4())
        self._held = ExitStack()
        self._task = self._held.enter_context(begin(home, at, token=run_token(self.run_id)))
        self._collected = _collecting(self._task)
        self._is_awaited = False
        _waiting[self.run_id] = self

    @property
    def is_waiting(self) -> bool:
        return self.run_id in _waiting

    @contextmanager
    def resumed(self, unwired: Mapping[str, Sequence[str]]) -> Iterator[Task]:
        """In place of `begin`."""
        del _waiting[self.run_id]
        with self._held:
            yield without_lacking_domains(self._task, unwired) if unwired else self._task
            if not self._is_awaited:
                self._collected()  # the lock must outlast the collector

    def run_stage(self, task: Task, stage: Stage, domain: str) -> StageOutcome:
        """Stages still run one at a time."""
        self._is_awaited = True
        collected = self._collected()
        return collected if (stage, domain) == (Stage.SOURCE, EMAIL.name) else run_stage(task, stage, domain)

    def finish(self, warning: Notice) -> Receipt:
        """For when Dagster never came to take it over."""
        with self.resumed({}) as begun:
            task = begun.model_copy(update={"warnings": (warning, *begun.warnings)})
            for stage in DOMAIN_STAGES:
                self.run_stage(task, stage, EMAIL.name)
            run_domains(task, done={EMAIL.name})
            return run_briefs(task)

    def close(self) -> None:
        """Lets go of the lock, however far the run came."""
        _waiting.pop(self.run_id, None)
        self._held.close()


def _collecting(task: Task) -> Callable[[], StageOutcome]:
    """Starts the collector, and returns the way to wait for it.

    Whoever waits records its outcome, so one that ended with an interrupted command is not taken for a crash.
    """
    if is_skipped(task, EMAIL.name):
        return lambda: StageOutcome(Result.SKIPPED)
    attempt = StageAttempt(task, Stage.SOURCE, EMAIL.name)
    ended: Future[Failure | None] = Future()

    def launch() -> None:
        try:
            ended.set_result(attempt.launch())
        except Exception as error:
            ended.set_exception(error)

    threading.Thread(target=launch, daemon=True).start()
    return cache(lambda: attempt.outcome(ended.result()))


def early_start_of(dagster_run_id: str) -> EarlyStart | None:
    return _waiting.get(dagster_run_id)
