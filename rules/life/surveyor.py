"""The surveyor of a domain whose whole truth is its newest snapshot."""

from abc import abstractmethod
from collections.abc import Sequence
from datetime import date

from rules.life.overview import Part
from rules.life.snapshot import Snapshot, SnapshotEnvelope, newest
from rules.memory.fact import MEMORY, Fact, Role
from rules.memory.reminders import cited_fact
from rules.records.envelope import Citation
from rules.records.survey import Survey
from rules.surveyor import Surveyor


class SnapshotSurveyor(Surveyor[SnapshotEnvelope]):
    @abstractmethod
    def look(self, envelope: SnapshotEnvelope, today: date) -> Survey: ...

    @abstractmethod
    def overview(self, snapshot: Snapshot, today: date) -> list[Part]:
        """What `cos life` prints."""

    def survey(self, envelopes: Sequence[SnapshotEnvelope], today: date) -> Survey:
        envelope, spent = newest(envelopes)
        if envelope is None:
            return Survey(day=today)
        return self.look(envelope, today).model_copy(update={"spent": spent})

    def audit(self, survey: Survey, envelopes: Sequence[SnapshotEnvelope]) -> list[str]:
        """A finding must rest on a fact that stands, and repeat no date that memory keeps for that fact."""
        facts = {fact.fact_id: fact for each in envelopes[-1:] for fact in each.content.facts}
        faults = []
        for finding in survey.findings:
            if (cited := cited_fact(finding.source_citation.source_id)) is None:
                continue
            if (fact := facts.get(cited[1])) is None:
                faults.append(f"{finding.finding_id} cites no standing fact")
            elif any(each.role is Role.DEADLINE and finding.due in each.days for each in fact.dates):
                faults.append(f"{finding.finding_id} repeats a remembered date")
        return faults

    def noted_on(self, fact: Fact) -> date:
        return fact.recorded_at.astimezone(self.settings.zone).date()


def fact_citation(fact: Fact) -> Citation:
    return Citation(
        source_id=f"{MEMORY}:{fact.domain}:{fact.fact_id}:survey",
        subject=fact.statement,
        sender="",
        sender_name=f"your fact {fact.fact_id}",
        received_at=fact.recorded_at,
        account=MEMORY,
        folder=fact.domain,
    )
