"""What the enricher proposes, and what the verifier lets through."""

from enum import StrEnum

from pydantic import Field

from rules.records.base import Instant, Notice, Record
from rules.records.finding import Finding


class Feature(StrEnum):
    """A model's tasks. Each has an `_observe` and a `_visible` flag under [features]."""

    LABELS = "model_labels"
    SUMMARIES = "model_summaries"
    DRAFTS = "draft_generation"


class Statement(Record):
    quote: str
    text: str


class DraftNotes(Record):
    """What stands beside a draft's text. There is no field for a recipient."""

    purpose: str
    facts: tuple[Statement, ...] = ()
    questions: tuple[str, ...] = ()


class Addition(Record):
    """Model text about one source record. No field of it can hide or lower anything."""

    source_id: str
    task: Feature
    text: str  # a label's code, one sentence of a summary, or a draft's proposed text
    quote: str
    shown: bool = False  # proposed for the brief, and not only for observation
    draft: DraftNotes | None = None
    model: str = ""
    prompt_version: str = ""
    made_at: Instant | None = None


class Candidate(Record):
    schema_name: str = Field("candidate/v1", alias="schema")
    finding: Finding
    additions: tuple[Addition, ...] = ()


_BEFORE_FINDING, _AFTER_FINDING = b'{"schema":"candidate/v1","finding":', b',"additions":[]}\n'


def bare_candidate(finding_line: bytes) -> bytes:
    """The line of a candidate that adds nothing, made from its finding's line without parsing it."""
    return _BEFORE_FINDING + finding_line.rstrip() + _AFTER_FINDING


def is_bare(candidate_line: bytes) -> bool:
    return candidate_line.endswith(_AFTER_FINDING)


class Fault(StrEnum):
    """Why an addition was withheld."""

    SOURCE = "source"  # it cites a record that no model may see, or none at all
    QUOTE = "quote"
    FORM = "form"
    DATE = "date"
    AMOUNT = "amount"
    NUMBER = "number"
    NAME = "name"
    NEGATION = "negation"
    UNRELATED = "unrelated"
    REASSURANCE = "reassurance"
    ADDRESSING = "addressing"
    SECRET = "secret"


class Unsupported(Record):
    """It never holds the text that was withheld."""

    source_id: str
    task: Feature
    reason: Fault


class SourceCoverage(Record):
    source: str
    collected_at: Instant
    doubts: tuple[Notice, ...] = ()  # empty when coverage is confirmed


class Verification(Record):
    """Stored beside the findings that the verifier recomputed."""

    schema_name: str = Field("verification/v1", alias="schema")
    coverage: tuple[SourceCoverage, ...]
    additions: tuple[Addition, ...] = ()  # those that their sources support
    withheld_additions: int = 0
    withheld: tuple[Unsupported, ...] = ()
    raised: tuple[Finding, ...] = ()  # what the supported labels make of notes, whether lit or not
    models: dict[Feature, str] = Field(default_factory=dict)  # the tasks that were on, and their models
