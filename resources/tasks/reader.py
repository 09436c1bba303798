"""The tasks domain's one source: the ledger of results, counted twice."""

import fcntl
import json
from contextlib import suppress
from datetime import datetime

from resources.sources import Assignment, Cursor, Intake
from resources.tasks.store import results
from rules.email.boundary import mentions_work
from rules.plain_text import counted
from rules.records.base import Notice, sha256
from rules.records.coverage import Outcome, Proof, SourceReport, Tally
from rules.tasks.records import TASKS, ResultEnvelope, TaskResult


class ResultReader:
    """It reads the ledger in full. The cursor only holds its length, so that a loss shows."""

    def __init__(self, assignment: Assignment) -> None:
        self._job, self._ledger = assignment, results(assignment.home)
        self._place = assignment.home.relative(self._ledger.path)

    def describe_capabilities(self) -> dict[str, bool]:
        return {"read_only": True, "history": False}

    def probe(self) -> SourceReport:
        return SourceReport(source=self._job.name, probe=self._place)

    def collect(self, cursor: Cursor | None, intake: Intake) -> tuple[SourceReport, Cursor | None]:
        found, ids = self._read()
        known = intake.located(result.source_id for result in found)
        for result in found:
            if result.source_id not in known:
                self._store(result, intake)
        first = Tally.of("reading the results", (result.result_id for result in found))
        proof = Proof(place=self._place, first=first, second=Tally.of("a scan of its lines", ids))
        warnings = []
        if (lost := (cursor or {}).get("results", 0) - len(found)) > 0:
            text = f"{self._place} has lost {counted(lost, 'record')}. Open items stay. See also: cos inbox"
            warnings.append(Notice(code="task_results_lost", text=text))
        report = self.probe().model_copy(update={"proofs": (proof,), "warnings": tuple(warnings)})
        return report, {"results": len(found)}

    def collect_history(self, start: datetime, end: datetime, intake: Intake) -> SourceReport:
        """A live run reads every result, so history has none to add."""
        return self.collect(None, intake)[0]

    def _read(self) -> tuple[list[TaskResult], list[str]]:
        """The results; then their ids, by a reading that knows no schema."""
        if not self._ledger.path.exists():
            return [], []
        ids = []
        with self._ledger.path.open("rb") as lines:
            fcntl.flock(lines, fcntl.LOCK_SH)  # so that both readings see the same file
            for line in lines:
                with suppress(ValueError, TypeError, KeyError):
                    ids.append(json.loads(line)["result_id"])
            return list(self._ledger), ids

    def _store(self, result: TaskResult, intake: Intake) -> None:
        envelope = ResultEnvelope(
            source_id=result.source_id,
            provider=TASKS,
            source_time=result.at,
            content=result,
            **self._job.provenance(sha256(result.model_dump_json())),
        )
        if mentions_work(envelope.quotable(), self._job.settings.work):  # the boundary has moved since
            intake.pass_over(Outcome.WORK, result.source_id, "", 1)
        else:
            intake.store(envelope, result.source_id, "", 1)
