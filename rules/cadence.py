"""How often a domain is looked at when nothing that it reads has changed."""

from datetime import date, timedelta
from enum import StrEnum


class Every(StrEnum):
    BRIEF = "brief"
    DAY = "day"
    WEEK = "week"
    MONTH = "month"

    def period_start(self, day: date) -> date:
        """Weeks start on Monday."""
        if self is Every.WEEK:
            return day - timedelta(days=day.weekday())
        return day.replace(day=1) if self is Every.MONTH else day

    @property
    def longest_gap(self) -> timedelta:
        """Between two looks, with room for one late run."""
        return timedelta(days={Every.WEEK: 7, Every.MONTH: 31, Every.DAY: 1}.get(self, 0), hours=26)
