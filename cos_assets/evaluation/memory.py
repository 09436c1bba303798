"""How sound the remembered facts are. It reports counts, and never a fact's words."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

from cos_assets.evaluation.inquiry import Figure, Inquiry, Observation
from resources.memory.keeper import Keeper
from resources.memory.ledgers import audit_ledger, fact_domains, facts_of
from resources.memory.questions import Questions
from rules.errors import InputError
from rules.memory.fact import Fact, Role
from rules.records.base import sha256
from rules.records.evaluation import Fault, Period
from rules.records.settings import Settings

_SAMPLE = 50
_MONTHLY_SAMPLE = 500


def memory_quality(inquiry: Inquiry) -> Iterator[Observation]:
    home = inquiry.home
    domains = [facts_of(home, name) for name in fact_domains(home)]
    standing = [fact for facts in domains for fact in facts.standing if fact.recorded_at <= inquiry.at]
    if not standing:
        return
    sourced = Counter(fact.domain for fact in standing if fact.source.source_id)
    yield Figure("sourced_facts", sourced.total(), dict(sourced))
    links = (
        other in facts.records
        for facts in domains
        for fact in facts.records.values()
        for other in fact.contradicts
    )
    yield Figure("linked_contradictions", sum(links))
    yield Figure("unlocatable_sources", _unlocatable(inquiry, standing))
    ages = [(fact.domain, (inquiry.at - fact.recorded_at).days) for fact in standing]
    by_domain = {name: int(median(age for own, age in ages if own == name)) for name in dict(ages)}
    yield Figure("median_fact_age_days", median(age for _, age in ages), by_domain)
    yield from _agreement(inquiry, standing)


def _unlocatable(inquiry: Inquiry, standing: list[Fact]) -> int:
    """An answer's source is its question. A statement's is the audit's record of its making."""
    asked = {f"question:{each.question.id}" for each in Questions(inquiry.home)}
    made = {(event.via, event.subject) for event in audit_ledger(inquiry.home)}
    return sum(
        fact.source.source_id not in asked and (fact.source.source_id, fact.fact_id) not in made
        for fact in standing
    )


def _agreement(inquiry: Inquiry, standing: list[Fact]) -> Iterator[Observation]:
    """The source of a date is the statement, so that is read again as of its own day."""
    # An answer's statement is put together from parts that were said on different days.
    stated = [fact for fact in standing if fact.dates and not fact.source.source_id.startswith("question:")]
    size = _MONTHLY_SAMPLE if inquiry.period is Period.MONTHLY else _SAMPLE
    sample = sorted(stated, key=lambda fact: sha256(f"{fact.fact_id} {inquiry.at}"))[:size]
    differing = [fact for fact in sample if not _agrees(inquiry, fact)]
    yield Figure("sampled_agreement", 1 - len(differing) / len(sample) if sample else None)
    for fact in differing:
        yield Fault(
            code="fact_misread",
            key=fact.fact_id,
            text=f"The date kept for fact {fact.fact_id} is not the one that its words now give.",
            evidence=f"To see both, run: cos memory list --domain {fact.domain}",
            artefact=inquiry.home.relative(inquiry.home.fact_ledger(fact.domain)),
        )


def _agrees(inquiry: Inquiry, fact: Fact) -> bool:
    # With neither a date order nor a work boundary, since both may have been set since.
    settings = Settings(timezone=inquiry.settings.timezone)
    try:
        again = Keeper(inquiry.home, settings, fact.effective_at).understand(fact.statement, fact.domain)
    except InputError:
        return False
    days = {day for each in again.dates for day in each.days}
    return all(days.intersection(each.days) for each in fact.dates if each.role is not Role.PAST)
