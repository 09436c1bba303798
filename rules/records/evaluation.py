"""What the system found when it measured itself. Nothing here measures the operator."""

from enum import StrEnum

from pydantic import Field

from rules.records.base import Instant, Record, Visibility


class Period(StrEnum):
    DAILY = "daily"
    WEEKLY = "weekly"
    MONTHLY = "monthly"

    @property
    def days(self) -> int:
        """First Sundays are up to five weeks apart."""
        return {"daily": 1, "weekly": 7, "monthly": 35}[self]


class Measure(Record):
    """It has either a value or the reason why it has none."""

    name: str
    group: str
    title: str
    value: int | float | None = None
    parts: dict[str, int] = Field(default_factory=dict)  # the value, split by reason
    not_measured: str | None = None


class Fault(Record):
    """In our own words: it reaches the brief and Dagster, so it never quotes a source."""

    code: str
    key: str  # the same for the same occurrence, whichever evaluation finds it
    text: str
    evidence: str
    artefact: str  # relative to the data home
    told: bool = False  # a brief or an earlier evaluation has already warned of it


class Glance(Record):
    """A message, by its sender and subject alone."""

    source_id: str
    sender: str = Field(alias="from")
    subject: str
    artefact: str


class Change(Glance):
    before: Visibility
    after: Visibility
    differs: tuple[str, ...]  # of visibility, due and amount


class Comparison(Record):
    """Recent mail judged again by the present rules. It changes no item."""

    compared: int
    changes: tuple[Change, ...] = ()


class Trend(Record):
    title: str
    days: dict[str, float | None]  # by local date
    weekly: tuple[float | None, ...]  # the daily mean of each seven days, oldest first


class Proposal(Record):
    """Only the operator applies one."""

    text: str
    command: str = ""
    artefact: str


class Evaluation(Record):
    schema_name: str = Field("evaluation/v1", alias="schema")
    evaluation_id: str
    period: Period
    since: Instant
    at: Instant
    healthy: bool
    summary: tuple[str, ...]
    version: str
    rules_hash: str
    previous_at: Instant | None = None  # of the last evaluation of this period
    measures: tuple[Measure, ...]
    faults: tuple[Fault, ...] = ()
    unflagged: tuple[Glance, ...] = ()
    comparison: Comparison | None = None
    trends: tuple[Trend, ...] = ()
    proposals: tuple[Proposal, ...] = ()
    risks: tuple[str, ...] = ()
    artefact: str = ""  # known once the folder is sealed, so only the ledger's copy has it
