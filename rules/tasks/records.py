"""What a task leaves behind."""

from enum import StrEnum

from pydantic import Field

from rules.records.base import Instant, Record, Visibility
from rules.records.envelope import Citation, Envelope
from rules.records.settings import TaskKind

TASKS = "tasks"  # the domain
TASK_JOB = "task"


class Ending(StrEnum):
    SILENT = "silent"
    FOUND = "found"
    FAILED = "failed"
    SKIPPED = "skipped"


class Tick(Record):
    """How one run of a task ended."""

    task: str
    outcome: Ending
    text: str = ""
    details: tuple[str, ...] = ()
    code: str = ""  # of a failure, where its cause is known
    wants_brief: bool = False


class TaskState(Record):
    """It is replaced at every run, so that a silent tick makes nothing grow."""

    since: Instant
    ran_at: Instant | None = None
    outcome: Ending | None = None
    failures: int = 0  # in a row
    failing_since: Instant | None = None
    told: str = ""  # a hash of the last output
    told_at: Instant | None = None
    page_of: str = ""  # a hash of what was watched when `page` was read
    page: tuple[str, ...] = ()
    login_refused_after: int | None = None  # the sequence of the last brief at the time


class TaskResult(Record):
    """A script's output or a page's change, already redacted."""

    schema_name: str = Field("task-result/v1", alias="schema")
    result_id: str
    task: str
    kind: TaskKind
    at: Instant
    level: Visibility
    origin: str  # the script's file name, or the page's host
    summary: str
    lines: tuple[str, ...]

    @property
    def source_id(self) -> str:
        return f"{TASKS}:{self.task}:{self.result_id}"


class ResultEnvelope(Envelope):
    content: TaskResult

    def quotable(self) -> str:
        return "\n".join([self.content.summary, *self.content.lines])

    def citation(self) -> Citation:
        result = self.content
        return Citation(
            source_id=self.source_id,
            subject=result.summary,
            sender="",
            sender_name=f"{result.kind} {result.task} ({result.origin})",
            received_at=result.at,
            account=TASKS,
            folder=result.task,
        )
