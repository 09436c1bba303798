"""How visible a finding is on a given day. Judging a message and folding items share this one answer."""

from datetime import date

from rules.records.base import Visibility
from rules.records.finding import Kind
from rules.records.settings import Horizons

DEADLINE_KINDS = frozenset({Kind.BILL, Kind.LEGAL, Kind.TASK, Kind.QUESTION})


def standing(
    kind: Kind, deadline: date | None, today: date, horizons: Horizons, *, urgent: bool, capped: bool
) -> Visibility | None:
    """Act or review, or None while the deadline is still beyond every horizon."""
    level: Visibility | None = Visibility.REVIEW
    if urgent:
        level = Visibility.ACT
    elif deadline and kind in DEADLINE_KINDS:
        level = _by_days_left(kind, (deadline - today).days, horizons)
    return min(level, Visibility.REVIEW) if level and capped else level


def _by_days_left(kind: Kind, days: int, horizons: Horizons) -> Visibility | None:
    if days <= (horizons.legal_act if kind is Kind.LEGAL else horizons.act):
        return Visibility.ACT
    reminded = kind is Kind.LEGAL and any(mark - 7 < days <= mark for mark in horizons.legal_reminders)
    return Visibility.REVIEW if reminded or days <= horizons.review else None
