"""The registry of domains. A new domain is one more entry here."""

from cos_assets.domains.declaration import Domain
from cos_assets.domains.email import EMAIL
from rules.records.settings import Settings

DOMAINS: dict[str, Domain] = {domain.name: domain for domain in (EMAIL,)}


def enabled_domains(settings: Settings) -> list[Domain]:
    """A domain runs once it has a source, and is silent until then."""
    return [domain for domain in DOMAINS.values() if domain.sources(settings)]
