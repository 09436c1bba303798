"""A legal letter's second date. It is an item of its own, so that it outlasts the first."""

from collections.abc import Iterator, Mapping

from rules.dates import FoundDate
from rules.email.assessment import LATER_EXPIRY, Assessment
from rules.email.pack import Rule
from rules.records.finding import Kind, Match


def later_matters(found: Assessment, rules: Mapping[str, Rule]) -> Iterator[Assessment]:
    if found.unsure or not found.due or found.rules[0].kind is not Kind.LEGAL:
        return
    expiry = Match(rule_id=LATER_EXPIRY) if found.expiry else None
    for day, evidence, happens, starts in (
        (found.hearing, found.fixed_hearing, found.hearing, found.hearing_starts),
        (found.expiry, expiry, None, None),
    ):
        # With a reading in common the two would be one item, and the later day could replace the deadline.
        if day and evidence and _readings(day).isdisjoint(_readings(found.due)):
            yield Assessment(
                rules=(rules[evidence.rule_id],),
                about=found.about if found.rules[0].reason == "document_expiry" else "",
                evidence=(evidence,),
                due=day,
                happens=happens,
                starts=starts,
                references=found.references,
                accounts=found.accounts,
            )


def _readings(day: FoundDate) -> set[object]:
    return {day.date} if day.date else set(day.candidates)
