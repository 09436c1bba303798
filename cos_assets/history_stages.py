"""The stages of one history run among several: they fetch side by side, and take turns to judge."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime, timedelta

from filelock import FileLock, Timeout

from cos_assets.children.task import Task
from cos_assets.stages import DOMAIN_STAGES, Launcher, StageOutcome, in_child, run_stage
from resources import layout
from resources.allowance import Allowance, brief_is_running, connections_allowed, longest_pause
from resources.artefacts import DamagedArtefact
from resources.backlog import Backlog
from rules.history import GAVE_WAY
from rules.records.coverage import SourceReport
from rules.records.run import Guard, Result, Stage
from rules.records.settings import MOST_HISTORY_CONNECTIONS

_SECONDS_BETWEEN_TRIES = 0.2


class HistoryStages:
    def __init__(self, task: Task, launch: Launcher = in_child) -> None:
        self._task, self._launch, self._began = task, launch, time.monotonic()
        self._turn = self._lock("history")

    def close(self) -> None:
        self._turn.release(force=True)

    def run(self, stage: Stage, domain: str) -> StageOutcome:
        if stage is Stage.SOURCE:
            return self._fetch(domain)
        self._turn.acquire()  # kept to the run's end, or the next run would judge the same backlog again
        return self._done_by_another(stage, domain) or run_stage(self._task, stage, domain, self._launch)

    def shortfall(self, stage: Stage, domain: str, outcome: StageOutcome) -> str:
        """Why the months are not finished, if they aren't. What was fetched is judged all the same."""
        if outcome.result is Result.FAILED and outcome.failure and stage is not Stage.CANDIDATES:
            return f"The {stage} stage failed: {outcome.failure.cause}."
        if stage is not Stage.SOURCE or not outcome.artefact:
            return ""
        breaches = outcome.artefact.manifest.summary.guards[Guard.ABSENCE_PROOF]
        if not breaches:
            return ""
        for later in DOMAIN_STAGES[1:]:
            self.run(later, domain)
        pause = longest_pause(self._task.home, self._task.settings, self._now())
        return pause.text if pause else breaches[0].reason

    def _fetch(self, domain: str) -> StageOutcome:
        while True:
            with self._lane() as (lane, alone):
                task = self._task.model_copy(update={"lane": lane})
                outcome = run_stage(task, Stage.SOURCE, domain, self._launch)
                reports = outcome.artefact.records(layout.REPORTS, SourceReport) if outcome.artefact else ()
                problems = [(report, problem.code) for report in reports for problem in report.problems]
                for report, code in problems:
                    if code == "throttled":
                        allowance = Allowance(task.home, task.settings, report.source, self._now())
                        allowance.note_throttling(alone=alone)
            if not any(_is_worth_another_try(report, code, alone=alone) for report, code in problems):
                return outcome

    @contextmanager
    def _lane(self) -> Iterator[tuple[int, bool]]:
        """Waits for the right to one connection to each account. Gives its lane, and if it is alone."""
        task = self._task
        while True:
            allowed = connections_allowed(task.home, task.settings, task.run.at)
            for lane in range(1 if brief_is_running(task.home) else allowed):
                with ExitStack() as held:
                    # Runs that began when more were allowed may still be connected.
                    needed = range(MOST_HISTORY_CONNECTIONS) if allowed == 1 else [lane]
                    try:
                        for each in needed:
                            held.enter_context(self._lock(f"history-{each}").acquire(timeout=0))
                    except Timeout:
                        continue
                    yield lane, allowed == 1
                    return
            time.sleep(_SECONDS_BETWEEN_TRIES)

    def _done_by_another(self, stage: Stage, domain: str) -> StageOutcome | None:
        """Each stage takes the whole backlog, so the run before may have judged this one's mail too."""
        backlog, window = Backlog(self._task.home, domain, history=True), self._task.run.history
        assert window
        sources = backlog.chain(Stage.SOURCE).newest_first()
        own = next((each for each in sources if each.ref.partition == window.start.isoformat()), None)
        if own and own not in backlog.sources:
            for artefact in backlog.chain(stage).newest_first():
                with suppress(DamagedArtefact):
                    if own.ref in artefact.manifest.inputs:
                        return StageOutcome(artefact.manifest.summary.result, artefact)
        return None

    def _lock(self, name: str) -> FileLock:
        return FileLock(self._task.home.lock(name), mode=0o600, thread_local=False)

    def _now(self) -> datetime:
        return self._task.run.at + timedelta(seconds=int(time.monotonic() - self._began))


def _is_worth_another_try(report: SourceReport, code: str, *, alone: bool) -> bool:
    if code == "out_of_time":
        return any(report.counts.values())
    return code == GAVE_WAY or (code == "throttled" and not alone)
