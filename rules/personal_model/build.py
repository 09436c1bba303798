"""The record of one build, and when the next is due."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal

from pydantic import Field

from rules.records.base import Instant, Record

_APART = timedelta(minutes=30)
_AT_LEAST_EVERY = timedelta(hours=24)


class Outcome(StrEnum):
    COMPLETE = "complete"
    SKIPPED = "skipped"
    FAILED = "failed"


class StageRecord(Record):
    name: str
    status: Outcome
    detail: str = ""  # in our own words, since it reaches Dagster
    seconds: float = 0


class Build(Record):
    schema_name: str = Field("model-build/v1", alias="schema")
    at: Instant
    status: Literal["complete", "degraded", "unfinished"] = "unfinished"
    stages: tuple[StageRecord, ...] = ()
    counts: dict[str, int] = Field(default_factory=dict)

    @property
    def failures(self) -> list[StageRecord]:
        return [stage for stage in self.stages if stage.status is Outcome.FAILED]


def is_due(last: Build | None, now: datetime, has_news: bool, first_brief: datetime | None) -> bool:
    """A new home is left to gather a day's evidence, unless the operator builds it."""
    if last is None:
        return has_news and first_brief is not None and now - first_brief >= _AT_LEAST_EVERY
    waited = abs(now - last.at)  # a clock that was set back must not stop the builds
    return waited >= (_APART if has_news or last.status == "unfinished" else _AT_LEAST_EVERY)
