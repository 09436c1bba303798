"""The registry of domains. A new domain is one more entry here."""

from collections.abc import Callable
from functools import cache

from cos_assets.domains.activity import ACTIVITY
from cos_assets.domains.admin import ADMIN
from cos_assets.domains.calendar import CALENDAR
from cos_assets.domains.decisions import DECISIONS
from cos_assets.domains.declaration import Domain, Judge
from cos_assets.domains.email import EMAIL
from cos_assets.domains.finance import FINANCE
from cos_assets.domains.health import HEALTH
from cos_assets.domains.immigration import IMMIGRATION
from cos_assets.domains.learning import LEARNING
from cos_assets.domains.memory import MEMORY
from cos_assets.domains.relationships import RELATIONSHIPS
from cos_assets.domains.tasks import TASKS
from cos_assets.domains.voice import VOICE
from resources.home import Home
from rules.items.witnessing import WITNESS_RULES
from rules.records.run import Stage, chain_name
from rules.records.settings import Settings

DOMAINS: dict[str, Domain] = {
    domain.name: domain
    for domain in (
        EMAIL,
        MEMORY,
        TASKS,
        VOICE,
        FINANCE,
        CALENDAR,
        ADMIN,
        ACTIVITY,
        IMMIGRATION,
        HEALTH,
        RELATIONSHIPS,
        DECISIONS,
        LEARNING,
    )
}


def enabled_domains(settings: Settings, home: Home) -> list[Domain]:
    """Those that run for a brief. A domain runs once it has a source or a fact, and is silent until then."""
    return [domain for domain in _with_the_brief() if domain.is_enabled(settings, home)]


def apart_domains(settings: Settings, home: Home) -> list[Domain]:
    """Those that are on, and run in jobs of their own."""
    return [domain for domain in DOMAINS.values() if domain.apart and domain.is_enabled(settings, home)]


def _with_the_brief() -> list[Domain]:
    return [domain for domain in DOMAINS.values() if not domain.apart]


def begun_domains(settings: Settings, home: Home) -> list[Domain]:
    """Those that the job holds. One that has run stays, as a daemon's plan may still name its steps."""
    return [
        domain
        for domain in _with_the_brief()
        if domain.is_enabled(settings, home)
        or (domain.is_expected and domain.is_expected(settings))
        or home.chain(chain_name(Stage.SOURCE, domain.name)).exists()
    ]


def describe_rule(settings: Settings, home: Home, domain: str, rule_id: str) -> str:
    return rule_describer(settings, home)(domain, rule_id)


def rule_describer(settings: Settings, home: Home) -> Callable[[str, str], str]:
    """An item may cite several domains, and one domain may raise another's matter, so each is asked."""

    @cache
    def judge_of(name: str) -> Judge:
        return DOMAINS[name].load_judge(settings, home.rule_pack(name))[0]

    def describe(domain: str, rule_id: str) -> str:
        if rule_id in WITNESS_RULES:
            return WITNESS_RULES[rule_id]
        for name in sorted(DOMAINS, key=lambda name: (name != domain, DOMAINS[name].is_mail)):
            if (said := judge_of(name).describe(rule_id)) != (unknown := judge_of(name).describe("")):
                return said
        return unknown

    return describe
