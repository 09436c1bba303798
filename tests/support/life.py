"""Typed statements as the slow domains' surveyors meet them, with no data home."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from resources.home import Home
from resources.memory.keeper import Keeper
from rules.life.snapshot import Snapshot, SnapshotEnvelope
from rules.memory.fact import Fact, Provenance, short_id
from rules.records.settings import Settings

SETTINGS = Settings(timezone="UTC")
TYPED_AT = datetime(2026, 3, 10, 9, tzinfo=UTC)


def fact(text, domain=None, days_later=0):
    at = TYPED_AT + timedelta(days=days_later)
    understood = Keeper(Home(Path("unused")), SETTINGS, at).understand(text, domain)
    return Fact(
        fact_id=short_id("f", text),
        domain=understood.domain,
        recorded_at=at,
        effective_at=at,
        statement=understood.statement,
        source=Provenance(source_id="cli", observed_at=at),
        sensitivity=understood.sensitivity,
        document_references=understood.documents,
        subject=understood.subject,
        dates=understood.dates,
    )


def snapshot(*facts, **more):
    """A fact may be given as its words."""
    typed = (fact(each) if isinstance(each, str) else each for each in facts)
    return SnapshotEnvelope(
        source_id="snapshot",
        provider="life",
        account_alias="life",
        observed_at=TYPED_AT,
        source_time=None,
        content_hash="sha256:0",
        collection_id="run",
        content=Snapshot(facts=tuple(typed), **more),
    )


def surveyed(surveyor, today, *facts, **more):
    return surveyor(SETTINGS).survey([snapshot(*facts, **more)], today)
