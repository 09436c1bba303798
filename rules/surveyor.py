"""The judge of a domain whose findings come from all its records together."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, ClassVar, Generic, TypeVar

from rules.horizons import standing
from rules.plain_text import one_line
from rules.records.base import Visibility, sha256
from rules.records.envelope import Citation, Envelope
from rules.records.finding import Finding, Kind, Match
from rules.records.settings import Settings
from rules.records.survey import Survey

E = TypeVar("E", bound=Envelope)

RETIRED_RULE = "A rule of an earlier version."  # what `cos why` says of an id that no rule has now


class Surveyor(ABC, Generic[E]):
    domain: ClassVar[str]
    version: ClassVar[str]
    rules: ClassVar[Mapping[str, str]]  # each rule's id, then what `cos why` says of it

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @abstractmethod
    def survey(self, envelopes: Sequence[E], today: date) -> Survey:
        """`envelopes` are all that no earlier survey called spent, oldest first."""

    def audit(self, survey: Survey, envelopes: Sequence[E]) -> list[str]:
        """Only the verifier calls this: it checks the survey by another method, and returns what is wrong."""
        return []

    @property
    def hash(self) -> str:
        return sha256(self.version + self.settings.horizons.model_dump_json())

    def describe(self, rule_id: str) -> str:
        return self.rules.get(rule_id, RETIRED_RULE)

    def judge(self, envelope: E, today: date) -> Finding:
        """By itself, a record says only that it was read."""
        return plain_finding(envelope, self.domain, self.version, "record_read", Kind.RECORD, "")

    def finding(
        self, envelope: E, key: str, rule_id: str, kind: Kind, title: str, today: date, **facts: Any
    ) -> Finding:
        """`key` names the matter, the same in every survey. `facts` are further fields of the finding."""
        series = f"{self.domain} {key}"
        found = plain_finding(envelope, self.domain, self.version, rule_id, kind, title, part=series, **facts)
        level = standing(
            kind, found.deadline, today, self.settings.horizons, urgent=found.urgent, capped=False
        )
        return found.model_copy(update={"series": series, "visibility": level or Visibility.REVIEW})


def plain_finding(
    envelope: Envelope,
    domain: str,
    version: str,
    rule_id: str,
    kind: Kind,
    title: str,
    *,
    part: str = "",
    sentence: str = "",
    citation: Citation | None = None,
    **facts: Any,
) -> Finding:
    """A note, unless `facts` say otherwise. `part` tells apart the findings of one envelope."""
    fields = {
        "finding_id": sha256(" ".join(filter(None, (domain, envelope.source_id, part))))[:24],
        "source_id": envelope.source_id,
        "domain": domain,
        "rule_id": rule_id,
        "rule_version": version,
        "observed_at": envelope.observed_at,
        "visibility": Visibility.NOTE,
        "reason_codes": (rule_id,),
        "matched_evidence": (Match(rule_id=rule_id, sentence=sentence),) if sentence else (),
        "source_citation": citation or envelope.citation(),
        "content_hash": envelope.content_hash,
        "kind": kind,
        "title": one_line(title, 160),
    }
    return Finding(**(fields | facts))
