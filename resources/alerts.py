"""The inbox entries that are warnings raised outside a run. The next brief carries each of them once."""

from datetime import datetime

from resources.home import Home
from resources.inbox import Inbox
from rules.records.base import Notice
from rules.records.inbox import EntryKind, InboxEntry


def raise_alert(home: Home, at: datetime, notice: Notice, key: str = "", unless: str = "") -> bool:
    """False, and nothing is added, if an alert with this `key` was ever raised before."""
    return Inbox(home).deliver(at, EntryKind.ALERT, notice, key=key, unless=unless) is not None


def alerts_after(home: Home, entry_id: str) -> list[InboxEntry]:
    """Oldest first, read or not."""
    return Inbox(home).after(entry_id, EntryKind.ALERT)
