"""One ledger of facts for each domain, and the audit of every change that no other ledger would show."""

import re
from datetime import datetime

from pydantic import Field

from resources.home import Home
from resources.ledger import Ledger
from rules.memory.fact import MEMORY, Fact, Facts
from rules.records.base import Instant, Record
from rules.records.run import Stage, chain_name

DOMAIN_NAME = re.compile(r"[a-z][a-z0-9_-]{0,29}")


def fact_ledger(home: Home, domain: str) -> Ledger[Fact]:
    return Ledger(home.fact_ledger(domain), Fact)


def fact_domains(home: Home) -> list[str]:
    names = (path.stem for path in home.fact_ledgers.glob("*.jsonl"))
    return sorted(filter(DOMAIN_NAME.fullmatch, names))


def facts_of(home: Home, domain: str) -> Facts:
    """No link crosses from one domain to another, so this opens no other domain's file."""
    return Facts(fact for fact in fact_ledger(home, domain) if fact.domain == domain)


def has_had_facts(home: Home) -> bool:
    """Still true once the ledgers are lost, so that a run can say that they are."""
    return bool(fact_domains(home)) or home.chain(chain_name(Stage.SOURCE, MEMORY)).exists()


class AuditEvent(Record):
    """It holds ids and hashes, and no words: what was forgotten must not live on here."""

    schema_name: str = Field("memory-audit/v1", alias="schema")
    at: Instant
    via: str
    action: str
    subject: str
    details: dict[str, str] = Field(default_factory=dict)


def audit_ledger(home: Home) -> Ledger[AuditEvent]:
    return Ledger(home.ledger("memory-audit"), AuditEvent)


def audit(home: Home, at: datetime, via: str, action: str, subject: str, **details: str) -> None:
    audit_ledger(home).append(AuditEvent(at=at, via=via, action=action, subject=subject, details=details))
