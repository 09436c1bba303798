"""Telling a warning that still stands from one that is news."""

import re
from collections.abc import Container, Iterable, Sequence

from rules.records.base import Notice
from rules.records.inbox import EntryKind, InboxEntry

_DAY = "Mon|Tue|Wed|Thu|Fri|Sat|Sun"
_MONTH = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_FIGURE = re.compile(rf'("[^"\n]*")|\b(?:{_DAY}|{_MONTH})\b|(?<![\w/-])\d[\d,.:-]*|(?<=[a-z])s\b')


def gist(text: str) -> str:
    """The text without its figures, dates and plurals, which move while a condition lasts. Names stay."""
    return _FIGURE.sub(lambda found: found[1] or "", text)


def new_warnings(
    warnings: Iterable[Notice], before: Iterable[Notice], entries: Sequence[InboxEntry], read: Container[str]
) -> list[Notice]:
    """Those of a brief's warnings that the inbox lacks. `before` are the previous brief's.

    One that went away and came back is news again, unless its first entry is still unread.
    """
    alerts = {entry.notice for entry in entries if entry.kind is EntryKind.ALERT}
    stood = set(map(_identity, before))
    known = {
        identity
        for entry in entries
        if entry.kind is EntryKind.WARNING
        and ((identity := _identity(entry.notice)) in stood or entry.entry_id not in read)
    }
    return [warning for warning in warnings if warning not in alerts and _identity(warning) not in known]


def _identity(notice: Notice) -> tuple[str, str]:
    return notice.code, gist(notice.text)
