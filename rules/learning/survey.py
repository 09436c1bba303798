"""Once a month: where to pick each subject up, and a little of what was saved."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import ClassVar

from rules.life.overview import Line, Part, by_day, coming, monthly, months, parts
from rules.life.snapshot import Interest, Snapshot, SnapshotEnvelope
from rules.life.surveyor import SnapshotSurveyor
from rules.life.wording import any_of, words_of
from rules.memory.fact import Fact, Role
from rules.records.survey import Survey

LEARNING = "learning"
INTEREST = Interest(LEARNING, ledgers=(LEARNING, "hobbies"))

_SAVED_SHOWN = 3
_STEP = any_of(
    """next, left off, got up to, i'm up to, stopped at, resume, continue, pick up, nächster schritt,
    als nächstes, weiter mit, prochaine étape, reprendre, siguiente paso, próximo paso, continuar"""
)
_FILLER = frozenset(
    words_of(
        """i m am my the a for in on with is step learn learning studying course lesson lessons hobby practice
        practise"""
    )
)
_TOPIC_AFTER = re.compile(r"^(?: \w+)? (?:for|in|on|with) (.+?)(?::| is |,|$)")


class LearningSurveyor(SnapshotSurveyor):
    domain = LEARNING
    version = "learning-v1"
    rules: ClassVar[Mapping[str, str]] = {}

    def look(self, envelope: SnapshotEnvelope, today: date) -> Survey:
        bulletins = []
        for first in months(today):
            # What was typed in a month is no news in it.
            facts = envelope.content.facts
            steps, saved = _steps(facts), _saved(facts)
            lines = [
                *(each.statement for each in reversed(steps) if self.noted_on(each) < first),
                *_in_turn(
                    [f"Saved: {each.statement}" for each in saved if self.noted_on(each) < first], first
                ),
            ]
            if lines:
                bulletins.append(monthly(LEARNING, "Learning and hobbies", lines, first))
        return Survey(day=today, bulletins=tuple(bulletins))

    def overview(self, snapshot: Snapshot, today: date) -> list[Part]:
        def lines(facts: Iterable[Fact]) -> list[Line]:
            return [Line(text=each.statement, id=each.fact_id) for each in facts]

        return parts(
            {
                "Next steps": lines(_steps(snapshot.facts)),
                "Saved": lines(_saved(snapshot.facts)),
                "Dates": by_day(coming(snapshot.facts, today)),
            }
        )


def _undated(facts: Iterable[Fact]) -> list[Fact]:
    """A fact with a day to keep has its item already."""
    kept = (fact for fact in facts if all(each.role is Role.PAST for each in fact.dates))
    return sorted(kept, key=lambda each: each.recorded_at)


def _steps(facts: Iterable[Fact]) -> list[Fact]:
    """The newest for each subject."""
    newest = {}
    for fact in _undated(facts):
        if step := _STEP.search(fact.statement):
            newest[_subject(fact.statement, step) or fact.fact_id] = fact
    return _undated(newest.values())


def _subject(statement: str, step: re.Match[str]) -> str:
    after = _TOPIC_AFTER.match(statement[step.end() :])
    named = re.split(r"[:,.;]| - ", statement[: step.start()])[0] or (after[1] if after else "")
    return " ".join(sorted(set(words_of(named)) - _FILLER))


def _saved(facts: Iterable[Fact]) -> list[Fact]:
    return [each for each in _undated(facts) if not _STEP.search(each.statement)]


def _in_turn(lines: Sequence[str], month: date) -> list[str]:
    """Each month takes up where the last stopped, so that all of a long list comes round."""
    if len(lines) <= _SAVED_SHOWN:
        return list(lines)
    start = (month.year * 12 + month.month) * _SAVED_SHOWN
    return [lines[(start + step) % len(lines)] for step in range(_SAVED_SHOWN)]
