"""A prompt on each decision's review date. It quotes the reasoning, and an outcome ends it."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import ClassVar

from rules.day_wording import spelt
from rules.decisions.record import Decision, concerns_a_decision, decisions_in, outcome_text
from rules.decisions.wording import DECISIONS
from rules.life.overview import Line, Part
from rules.life.snapshot import Interest, Snapshot, SnapshotEnvelope
from rules.life.surveyor import SnapshotSurveyor, fact_citation
from rules.memory.words import KNOWN_DOMAINS
from rules.plain_text import one_line
from rules.records.base import Notice, Visibility
from rules.records.finding import Finding, Kind
from rules.records.survey import Survey

INTEREST = Interest(DECISIONS, ledgers=(*KNOWN_DOMAINS, "legal"), fact=concerns_a_decision)


class DecisionSurveyor(SnapshotSurveyor):
    domain = DECISIONS
    version = "decisions-v1"
    rules: ClassVar[Mapping[str, str]] = {
        "decision_review": "The day on which you meant to look at a decision again. An outcome ends it."
    }

    def look(self, envelope: SnapshotEnvelope, today: date) -> Survey:
        decisions, strays = decisions_in(envelope.content.facts)
        waiting = [each for each in decisions if each.review_on and not each.is_reviewed]
        questions = (
            Notice(
                code="decisions_stray_outcome",
                text=f"Which decision is the outcome {each.fact_id} about? Find it with cos decision list, "
                "then run: cos decision outcome ID TEXT",
            )
            for each in strays
            if decisions
        )
        prompts = (self._prompt(envelope, each, today) for each in waiting)
        return Survey(day=today, findings=tuple(prompts), questions=tuple(questions))

    def overview(self, snapshot: Snapshot, today: date) -> list[Part]:
        decisions, _ = decisions_in(snapshot.facts)
        return [Part(heading=each.reasoning.choice, lines=tuple(self._story(each))) for each in decisions]

    def _prompt(self, envelope: SnapshotEnvelope, decision: Decision, today: date) -> Finding:
        closing = f"To record what came of it: cos decision outcome {decision.fact.fact_id} TEXT"
        return self.finding(
            envelope,
            f"{decision.id} {decision.review_on}",
            "decision_review",
            Kind.TASK,
            f"Review your decision: {decision.reasoning.choice}",
            today,
            due=decision.review_on,
            prompt=True,
            remarks=(*_quoted(decision), closing),
            sentence=decision.fact.statement,
            citation=fact_citation(decision.fact),
        ).model_copy(update={"visibility": Visibility.REVIEW})

    def _story(self, decision: Decision) -> Iterator[Line]:
        yield Line(text="Recorded.", day=self.noted_on(decision.fact), id=decision.fact.fact_id)
        yield from (Line(text=each) for each in _quoted(decision))
        if decision.review_on and not decision.is_reviewed:
            yield Line(text=f"To review on {spelt(decision.review_on)}.")
        for each in decision.outcomes:
            yield Line(text=f"Outcome: {outcome_text(each)}", day=self.noted_on(each), id=each.fact_id)


def _quoted(decision: Decision) -> Iterator[str]:
    _, alternatives, assumptions, reasons = decision.reasoning
    for label, said in (("Because", reasons), ("Alternatives", alternatives), ("You assumed", assumptions)):
        if said:
            yield f"{label}: " + "; ".join(f'"{one_line(each)}"' for each in said) + "."
