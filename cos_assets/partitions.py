"""Partitions in the operator's zone. A key is only a label: paths and decisions follow the instant."""

from contextlib import suppress
from datetime import UTC, date, datetime

import dagster as dg

from resources.home import Home
from rules.history import DAY, FIRST_DAY, MONTHS_PER_RUN
from rules.months import in_month
from rules.records.settings import Settings

FIRST_LIVE_DAY = date(2026, 1, 1)
FIRST_HISTORY_DAY = FIRST_DAY
HISTORY_MONTHS_PER_RUN = MONTHS_PER_RUN


def first_day_of(home: Home, now: datetime) -> date:
    """The eve of the home's first run, so that every zone's day is included. Before that, nothing can be."""
    days = [now.astimezone(UTC).date()]
    for ledger in sorted(home.run_ledgers.glob("*/*/*.jsonl"))[:1]:
        with suppress(ValueError):
            days.append(date(*map(int, ledger.with_suffix("").parts[-3:])))
    return max(FIRST_LIVE_DAY + DAY, min(days)) - DAY


def daily_partitions(settings: Settings, first_day: date = FIRST_LIVE_DAY) -> dg.DailyPartitionsDefinition:
    # Without the offset, a day has no partition until it is over.
    return dg.DailyPartitionsDefinition(
        start_date=first_day.isoformat(), timezone=settings.timezone, end_offset=1
    )


def history_partitions(settings: Settings) -> dg.MonthlyPartitionsDefinition:
    """By month: Dagster records an event for each partition, and days made that most of a scan's cost."""
    return dg.MonthlyPartitionsDefinition(
        start_date=FIRST_HISTORY_DAY.isoformat(), timezone=settings.timezone, end_offset=1
    )


def month_start(day: date, months_later: int = 0) -> date:
    return in_month(day, months_later, 1)


def history_key(settings: Settings, day: date, now: datetime) -> str:
    return month_start(min(day, now.astimezone(settings.zone).date())).isoformat()


def partition_key(settings: Settings, at: datetime, now: datetime) -> str:
    day = min(at, now).astimezone(settings.zone).date()
    return max(day, FIRST_LIVE_DAY).isoformat()
