"""Warnings raised outside a run. The next brief carries each of them once."""

import secrets
from datetime import datetime
from itertools import takewhile

from resources.home import Home
from resources.ledger import Ledger
from rules.records.base import Instant, Notice, Record


class Alert(Record):
    alert_id: str
    at: Instant
    notice: Notice
    key: str = ""
    unless: str = ""  # the code of a brief's own warning that would say the same


def _ledger(home: Home) -> Ledger[Alert]:
    return Ledger(home.ledger("alerts"), Alert)


def raise_alert(home: Home, at: datetime, notice: Notice, key: str = "", unless: str = "") -> bool:
    """False, and nothing is added, if an alert with this `key` was ever raised before."""
    if key and any(alert.key == key for alert in _ledger(home).newest_first()):
        return False
    _ledger(home).append(Alert(alert_id=secrets.token_hex(8), at=at, notice=notice, key=key, unless=unless))
    return True


def alerts_after(home: Home, alert_id: str) -> list[Alert]:
    return list(takewhile(lambda alert: alert.alert_id != alert_id, _ledger(home).newest_first()))[::-1]
