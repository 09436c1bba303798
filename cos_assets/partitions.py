"""Partitions in the operator's zone. A key is only a label: paths and decisions follow the instant."""

from datetime import date, datetime

import dagster as dg

from rules.records.settings import Settings

FIRST_LIVE_DAY = date(2026, 1, 1)
FIRST_HISTORY_DAY = date(2000, 1, 1)
HISTORY_MONTHS_PER_RUN = 6


def daily_partitions(settings: Settings) -> dg.DailyPartitionsDefinition:
    # Without the offset, a day has no partition until it is over.
    return dg.DailyPartitionsDefinition(
        start_date=FIRST_LIVE_DAY.isoformat(), timezone=settings.timezone, end_offset=1
    )


def history_partitions(settings: Settings) -> dg.MonthlyPartitionsDefinition:
    """By month: Dagster records an event for each partition, and days made that most of a scan's cost."""
    return dg.MonthlyPartitionsDefinition(
        start_date=FIRST_HISTORY_DAY.isoformat(), timezone=settings.timezone, end_offset=1
    )


def month_start(day: date, months_later: int = 0) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months_later, 12)
    return date(year, month + 1, 1)


def history_key(settings: Settings, day: date, now: datetime) -> str:
    return month_start(min(day, now.astimezone(settings.zone).date())).isoformat()


def partition_key(settings: Settings, at: datetime, now: datetime) -> str:
    day = min(at, now).astimezone(settings.zone).date()
    return max(day, FIRST_LIVE_DAY).isoformat()
