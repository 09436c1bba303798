"""The decisions among some facts, each with the outcomes that were appended to it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

from rules.decisions.wording import Reasoning, is_about_a_decision, outcome_of, reasoning_in
from rules.life.wording import words_of
from rules.memory.fact import FOLLOWS, Fact, Role

_EMPTY_WORDS = frozenset(
    words_of(
        """the a an of for to on in at and or my our i we it is was not with about decision decided choice
        chose"""
    )
)


@dataclass
class Decision:
    fact: Fact
    reasoning: Reasoning
    outcomes: list[Fact] = field(default_factory=list)

    @property
    def id(self) -> str:
        """The same through every amendment."""
        return self.fact.first_id or self.fact.fact_id

    @property
    def review_on(self) -> date | None:
        return min((each.days[0] for each in self.fact.dates if each.role is Role.REVIEW), default=None)

    @property
    def is_reviewed(self) -> bool:
        """A review that was set after the last outcome is a new one."""
        return any(each.recorded_at >= self.fact.recorded_at for each in self.outcomes)


def outcome_text(outcome: Fact) -> str:
    return (outcome_of(outcome.statement) or ("", outcome.statement))[1]


def concerns_a_decision(fact: Fact) -> bool:
    return is_about_a_decision(fact.statement, fact.domain)


def decisions_in(facts: Iterable[Fact]) -> tuple[list[Decision], list[Fact]]:
    """Oldest first; then the outcomes that fit no one decision."""
    ordered = sorted(filter(concerns_a_decision, facts), key=lambda each: each.recorded_at)
    outcomes = [each for each in ordered if outcome_of(each.statement)]
    decisions = [Decision(each, reasoning_in(each.statement)) for each in ordered if each not in outcomes]
    strays = []
    for outcome in outcomes:
        meant = _meant(outcome, decisions)
        if len(meant) == 1:
            meant[0].outcomes.append(outcome)
        elif not outcome.source.source_id.startswith(FOLLOWS):  # else its decision was forgotten
            strays.append(outcome)
    return decisions, strays


def _meant(outcome: Fact, decisions: Sequence[Decision]) -> list[Decision]:
    if (source := outcome.source.source_id).startswith(FOLLOWS):
        return [each for each in decisions if each.id == source.removeprefix(FOLLOWS)]
    # A decision made since can't take an outcome away. An amended one keeps no record of its first day.
    earlier = [
        each for each in decisions if each.fact.first_id or each.fact.recorded_at <= outcome.recorded_at
    ]
    about, _ = outcome_of(outcome.statement) or ("", "")
    if len(earlier) == 1 and not _stems(about):
        return earlier
    named = _stems(about) or _stems(outcome_text(outcome))
    shared = [len(named & _stems(f"{each.reasoning.choice} {each.id}")) for each in earlier]
    return [each for each, count in zip(earlier, shared, strict=True) if count == max(shared) > 0]


def _stems(text: str) -> set[str]:
    words = (word for word in words_of(text) if word not in _EMPTY_WORDS)
    return {word.removesuffix("ing").removesuffix("ed").rstrip("se") for word in words}
