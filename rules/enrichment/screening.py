"""The verifier's verdict on each addition, and all that follows from those it lets through."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from rules.enrichment.claims import ClaimChecker, whole_sentences
from rules.enrichment.drafts import draft_markdown, draft_name
from rules.enrichment.labels import Label, can_be_raised, raised
from rules.enrichment.model_input import ModelInput
from rules.records.candidate import Addition, Fault, Feature, Unsupported
from rules.records.finding import Finding


@dataclass
class Screening:
    checker: ClaimChecker
    at: datetime
    supported: list[Addition] = field(default_factory=list)
    withheld: list[Unsupported] = field(default_factory=list)
    raised: dict[str, Finding] = field(default_factory=dict)  # by source id
    drafts: dict[str, str] = field(default_factory=dict)  # file name, then Markdown

    def take(self, additions: Iterable[Addition], shown: ModelInput | None, finding: Finding) -> None:
        """`shown` and `finding` are the verifier's own recomputations."""
        for addition in additions:
            if shown is None or finding.capped:
                self.withhold(addition, Fault.SOURCE)
            elif fault := self._fault(addition, shown):
                self.withhold(addition, fault)
            else:
                self._keep(_fully_quoted(addition, shown), shown, finding)

    def withhold(self, addition: Addition, reason: Fault) -> None:
        self.withheld.append(Unsupported(source_id=addition.source_id, task=addition.task, reason=reason))

    def _fault(self, addition: Addition, shown: ModelInput) -> Fault | None:
        try:
            return self.checker.fault(addition, shown)
        except Exception:
            # Model text that trips a reader must not bring the verifier down with it.
            return Fault.FORM

    def _keep(self, addition: Addition, shown: ModelInput, finding: Finding) -> None:
        self.supported.append(addition)
        if addition.task is Feature.LABELS and can_be_raised(finding):
            day = self.checker.last_day(addition.quote, shown)
            self.raised[finding.source_id] = raised(finding, Label(addition.text), addition.quote, day)
        if addition.draft:
            self.drafts[draft_name(addition.source_id)] = draft_markdown(
                addition, addition.draft, shown, self.at
            )


def _fully_quoted(addition: Addition, shown: ModelInput) -> Addition:
    notes = addition.draft if addition.task is Feature.DRAFTS else None
    if notes:
        facts = [
            fact.model_copy(update={"quote": whole_sentences(fact.quote, shown)}) for fact in notes.facts
        ]
        notes = notes.model_copy(update={"facts": tuple(facts)})
    return addition.model_copy(update={"quote": whole_sentences(addition.quote, shown), "draft": notes})
