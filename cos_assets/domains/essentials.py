"""The five things without which a domain could starve unnoticed. One that lacks any is not run."""

from collections.abc import Iterable
from datetime import timedelta
from enum import StrEnum

from cos_assets.domains.declaration import Domain
from rules.records.base import Notice


class Essential(StrEnum):
    SCHEDULE = "a schedule"
    ARTEFACT = "an expected artefact"
    ROUTE = "a route into the brief"
    SILENCE_DETECTOR = "a silence detector"
    UNCHANGED_LINE = "a line for when nothing changed"


def undeclared(domain: Domain) -> list[Essential]:
    """What the declaration itself leaves out. The rest shows only in the graph."""
    declared = {
        Essential.SILENCE_DETECTOR: domain.max_source_age >= timedelta(minutes=1),
        Essential.UNCHANGED_LINE: bool(domain.unchanged.strip()),
    }
    return [essential for essential, present in declared.items() if not present]


def not_enabled(domain: Domain, lacks: Iterable[str]) -> Notice:
    text = (
        f"{domain.label} is not enabled, so its sources were not read: it lacks {' and '.join(lacks)}. "
        "Nothing was lost. The fault is in the installed code, so update or reinstall cos."
    )
    return Notice(code="domain_not_enabled", text=text)
