"""What the enricher proposes, and what the verifier lets through."""

from typing import Literal

from pydantic import Field

from rules.records.base import Instant, Notice, Record
from rules.records.finding import Finding


class Addition(Record):
    """Model text about one source record. No field of it can hide or lower anything."""

    source_id: str
    task: Literal["model_labels", "model_summaries", "draft_generation"]
    text: str
    quote: str
    shown: bool = False  # proposed for the brief, and not only for observation


class Candidate(Record):
    schema_name: str = Field("candidate/v1", alias="schema")
    finding: Finding
    additions: tuple[Addition, ...] = ()


class SourceCoverage(Record):
    source: str
    collected_at: Instant
    doubts: tuple[Notice, ...] = ()  # empty when coverage is confirmed


class Verification(Record):
    """Stored beside the findings that the verifier recomputed."""

    schema_name: str = Field("verification/v1", alias="schema")
    coverage: tuple[SourceCoverage, ...]
    additions: tuple[Addition, ...] = ()  # those whose quotes are in their sources
    withheld_additions: int = 0
