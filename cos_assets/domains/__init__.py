"""The registry of domains. A new domain is one more entry here."""

from cos_assets.domains.declaration import Domain
from cos_assets.domains.email import EMAIL

DOMAINS: dict[str, Domain] = {domain.name: domain for domain in (EMAIL,)}
