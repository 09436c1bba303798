"""The ledger of every switch of a feature flag, whether by command or in an editor."""

from datetime import datetime

from pydantic import Field

from resources.home import Home
from resources.ledger import Ledger
from rules.records.base import Instant, Record
from rules.records.settings import Features


class FeatureChange(Record):
    schema_name: str = Field("feature-change/v1", alias="schema")
    at: Instant
    flag: str
    value: bool
    how: str


def feature_changes(home: Home) -> Ledger[FeatureChange]:
    return Ledger(home.ledger("feature-changes"), FeatureChange)


def record_feature_changes(home: Home, features: Features, at: datetime, how: str) -> None:
    """Add a row for each flag that no longer stands as the ledger left it."""
    ledger = feature_changes(home)
    recorded = Features().model_dump() | {change.flag: change.value for change in ledger}
    ledger.append(
        *(
            FeatureChange(at=at, flag=flag, value=value, how=how)
            for flag, value in features.model_dump().items()
            if value != recorded[flag]
        )
    )
