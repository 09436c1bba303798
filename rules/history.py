"""Planning a scan of older mail, and deciding when it has to leave an account alone."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from math import ceil
from typing import NamedTuple

from rules.records.base import Instant, Record

PAUSED, GAVE_WAY = "history_paused", "history_gave_way"
FIRST_DAY = date(2000, 1, 1)
MONTHS_PER_RUN = 6
MEGABYTE = 10**6
DAY = timedelta(days=1)
_FIRST_BACK_OFF = timedelta(minutes=5)


class Days(NamedTuple):
    """Both ends are inclusive."""

    first: date
    last: date

    def months(self) -> Iterator["Days"]:
        """Newest first, since recent mail matters most. The two at the ends may be partial."""
        last = self.last
        while last >= self.first:
            first = max(self.first, last.replace(day=1))
            yield Days(first, last)
            last = first - DAY


def runs_of(months: Sequence[Days], connections: int, longest: int) -> list[Days]:
    """Joins neighbouring months, since every run lists every folder, but leaves each connection some work."""
    size = min(longest, ceil(len(months) / connections))
    groups: list[list[Days]] = []
    for month in months:
        if groups and len(groups[-1]) < size and month.last + DAY == groups[-1][-1].first:
            groups[-1].append(month)
        else:
            groups.append([month])
    return [Days(group[-1].first, group[0].last) for group in groups]


class Usage(Record):
    """What a scan took from one account, or that the account's server turned it away."""

    at: Instant
    source: str
    downloaded: int = 0  # bytes
    throttled: bool = False
    alone: bool = False  # no other scan was connected, so fewer connections would not have helped


def budget_returns_at(usage: Sequence[Usage], budget: int) -> datetime | None:
    """Given the last day's usage: None while budget is left, else when half of it is free again."""
    used = sum(each.downloaded for each in usage)
    if used >= budget:
        for each in sorted(usage, key=lambda each: each.at):
            used -= each.downloaded
            if used <= budget // 2:
                return each.at + DAY
    return None


def back_off_until(usage: Sequence[Usage]) -> datetime | None:
    """Given the last day's usage. The wait doubles each time that even one connection was too many."""
    times = [each.at for each in usage if each.throttled and each.alone]
    return max(times) + min(DAY, _FIRST_BACK_OFF * (1 << min(len(times) - 1, 9))) if times else None
