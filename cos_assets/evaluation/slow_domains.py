"""Where each domain stands that does not run with every brief."""

from collections.abc import Iterator

from cos_assets.domains import enabled_domains
from cos_assets.evaluation.inquiry import Figure, Inquiry, Observation
from resources.surveys import latest_survey
from rules.cadence import Every


def slow_domains(inquiry: Inquiry) -> Iterator[Observation]:
    today = inquiry.at.astimezone(inquiry.settings.zone).date()
    surveys = {
        domain.name: survey
        for domain in enabled_domains(inquiry.settings, inquiry.home)
        if domain.cadence is not Every.BRIEF and (survey := latest_survey(inquiry.home, domain.name))
    }
    if not surveys:
        return
    ages = {name: max(0, (today - survey.day).days) for name, survey in surveys.items()}
    yield Figure("slow_domain_age_days", max(ages.values()), ages)
    matters = {name: len(survey.findings) + len(survey.questions) for name, survey in surveys.items()}
    yield Figure("slow_domain_matters", sum(matters.values()), matters)
