"""The memory domain's one source: the fact ledgers, each counted twice."""

import fcntl
import json
from collections.abc import Iterator
from datetime import datetime

from resources.memory.ledgers import fact_domains, facts_of
from resources.sources import Assignment, Cursor, Intake
from rules.email.boundary import mentions_work
from rules.memory.fact import MEMORY, Facts
from rules.memory.reminders import FactEnvelope, Reminder, reminders
from rules.plain_text import counted
from rules.records.base import Notice, sha256
from rules.records.coverage import Outcome, Proof, SourceReport, Tally


class FactReader:
    """It reads every ledger in full. The cursor only holds their sizes, so that a loss shows."""

    def __init__(self, assignment: Assignment) -> None:
        self._job, self._home = assignment, assignment.home

    def describe_capabilities(self) -> dict[str, bool]:
        return {"read_only": True, "history": False}

    def probe(self) -> SourceReport:
        found = counted(len(fact_domains(self._home)), "ledger")
        return SourceReport(source=self._job.name, probe=f"{found} of facts")

    def collect(self, cursor: Cursor | None, intake: Intake) -> tuple[SourceReport, Cursor | None]:
        today = self._job.at.astimezone(self._job.settings.zone).date()
        proofs, position, due = [], {}, []
        warnings: list[Notice] = []
        for domain in sorted({*fact_domains(self._home), *(cursor or {})}):
            facts, ids, unreadable = self._read(domain)
            first, second = Tally.of("reading the facts", facts.records), Tally.of("a scan of its lines", ids)
            proofs.append(Proof(place=self._place(domain), first=first, second=second))
            position[domain] = {"facts": len(facts.records), "unreadable": len(unreadable)}
            warnings += self._losses(domain, (cursor or {}).get(domain, {}), len(facts.records), unreadable)
            due += reminders(facts, today)
        kept = {each.series for each in due if each.date}  # a fact that has moved is not withdrawn
        self._store([each for each in due if each.date or each.series not in kept], intake)
        report = self.probe().model_copy(update={"proofs": tuple(proofs), "warnings": tuple(warnings)})
        return report, position

    def collect_history(self, start: datetime, end: datetime, intake: Intake) -> SourceReport:
        """A live run reads every fact, so history has none to add."""
        return self.collect(None, intake)[0]

    def _read(self, domain: str) -> tuple[Facts, list[str], list[int]]:
        """The facts; then, by a reading that knows no schema, their ids and the lines that are no JSON."""
        ids, unreadable = [], []
        path = self._home.fact_ledger(domain)
        if not path.exists():
            return Facts(()), [], []
        with path.open("rb") as lines:
            fcntl.flock(lines, fcntl.LOCK_SH)  # so that both readings see the same file
            for number, line in enumerate(lines, 1):
                try:
                    ids.append(json.loads(line)["fact_id"])
                except (ValueError, TypeError, KeyError):
                    unreadable += [number] * bool(line.strip())
            return facts_of(self._home, domain), ids, unreadable

    def _losses(self, domain: str, before: dict[str, int], facts: int, bad: list[int]) -> Iterator[Notice]:
        """Each is told once: an append-only file can't be mended, so repeating it would only nag."""
        fix = "Its open items stay. Restore the file from a backup, or see what is left with: cos memory list"
        if (lost := before.get("facts", 0) - facts) > 0:
            yield Notice(
                code="facts_lost", text=f"{self._place(domain)} has lost {counted(lost, 'record')}. {fix}"
            )
        elif len(bad) > before.get("unreadable", 0):
            text = f"Line {bad[-1]} of {self._place(domain)} can't be read, so a fact may be missing. {fix}"
            yield Notice(code="facts_lost", text=text)

    def _store(self, due: list[Reminder], intake: Intake) -> None:
        known = intake.located(each.source_id for each in due)
        for reminder in (each for each in due if each.source_id not in known):
            if mentions_work(reminder.statement, self._job.settings.work):
                intake.pass_over(Outcome.WORK, reminder.source_id, "", 1)
                continue
            envelope = FactEnvelope(
                source_id=reminder.source_id,
                provider=MEMORY,
                source_time=reminder.recorded_at,
                content=reminder,
                **self._job.provenance(sha256(reminder.model_dump_json())),
            )
            intake.store(envelope, reminder.source_id, "", 1)

    def _place(self, domain: str) -> str:
        return self._home.relative(self._home.fact_ledger(domain))
