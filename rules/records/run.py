"""A run, and the records that prove what each of its stages did."""

from enum import StrEnum

from pydantic import Field

from rules.records.base import Instant, Notice, Record


class Stage(StrEnum):
    SOURCE = "source"
    RULES = "rules"
    CANDIDATES = "candidates"
    VERIFICATION = "verification"
    BRIEFS = "briefs"


class Result(StrEnum):
    STARTED = "started"
    COMPLETED = "completed"
    PARTIAL = "partial"
    FAILED = "failed"
    SKIPPED = "skipped"  # the stage before it left nothing to work on


class Guard(StrEnum):
    ABSENCE_PROOF = "absence_proof"
    WORK_BOUNDARY = "work_boundary"
    DETERMINISTIC_FLOOR = "deterministic_floor"
    CITATION = "citation"
    IDENTITY_AND_SECRETS = "identity_and_secret_exclusion"
    ARTEFACT_EXISTENCE = "artefact_existence"
    DARK_FEATURES = "dark_feature_enforcement"


class Breach(Record):
    """A guard's evidence, in our own words: it reaches Dagster, so it never quotes a source."""

    subject: str  # a source id, a source's name or an artefact's path
    reason: str


class Window(Record):
    start: Instant
    end: Instant


class Run(Record):
    run_id: str
    at: Instant
    trigger: str = "manual"
    scheduled_for: Instant | None = None
    history: Window | None = None  # set for the history job, which reads by date
    apart: bool = False  # one domain's own job, which publishes nothing


class ArtefactRef(Record):
    """One link of a chain. The manifest lists every file's hash, so its own hash seals the folder."""

    chain: str
    sequence: int
    path: str
    sha256: str
    partition: str = ""  # history chains link within a partition


class Disclosure(Record):
    """What one request showed a model server."""

    source_id: str
    model: str
    prompt_version: str
    fields: dict[str, str]  # each field's name, then the SHA-256 of its value
    request_sha256: str


class Summary(Record):
    """What a stage has to say about its own work."""

    result: Result = Result.COMPLETED
    counts: dict[str, int] = Field(default_factory=dict)
    errors: tuple[str, ...] = ()
    warnings: tuple[Notice, ...] = ()
    guards: dict[Guard, tuple[Breach, ...]] = Field(default_factory=dict)
    config_hash: str = ""
    rules_hash: str = ""
    model: str | None = None
    model_inputs: tuple[Disclosure, ...] = ()


class Manifest(Record):
    schema_name: str = Field("manifest/v1", alias="schema")
    component: str
    version: str
    run: Run
    seconds: float
    previous: ArtefactRef | None
    inputs: tuple[ArtefactRef, ...]
    outputs: dict[str, str]  # file name, then its SHA-256
    summary: Summary


class RunEvent(Record):
    schema_name: str = Field("run-event/v1", alias="schema")
    run_id: str
    at: Instant
    trigger: str = "manual"
    scheduled_for: Instant | None = None
    component: str  # a chain's name, such as "source/email"
    result: Result
    errors: tuple[str, ...] = ()
    warning: Notice | None = None  # what the brief says about a failure
    seconds: float = 0
    artefact: ArtefactRef | None = None


class Receipt(Record):
    """Appended once `latest.json` is in place. Until then, a brief has accounted for nothing."""

    schema_name: str = Field("publication-receipt/v1", alias="schema")
    publication_id: str
    sequence: int
    run: Run
    brief_path: str
    brief_sha256: str
    artefact: ArtefactRef
    coverage_confirmed: bool
    emergency: bool
    warnings: tuple[str, ...]


def chain_name(stage: Stage, domain: str, *, history: bool = False) -> str:
    if stage is Stage.BRIEFS:
        return stage.value
    return f"{'history/' if history else ''}{stage}/{domain}"
