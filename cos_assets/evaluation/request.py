"""What the evaluator is told."""

from pathlib import Path

from rules.records.base import Instant, Record
from rules.records.evaluation import Period


class Request(Record):
    root: Path
    period: Period
    at: Instant
