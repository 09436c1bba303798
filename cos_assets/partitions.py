"""Daily partitions in the operator's zone. A key is only a label: paths and decisions follow the instant."""

from datetime import date, datetime

import dagster as dg

from rules.records.settings import Settings

FIRST_LIVE_DAY = date(2026, 1, 1)
FIRST_HISTORY_DAY = date(2000, 1, 1)


def daily_partitions(settings: Settings, first_day: date = FIRST_LIVE_DAY) -> dg.DailyPartitionsDefinition:
    # Without the offset, a day has no partition until it is over.
    return dg.DailyPartitionsDefinition(
        start_date=first_day.isoformat(), timezone=settings.timezone, end_offset=1
    )


def partition_key(settings: Settings, at: datetime, now: datetime) -> str:
    day = min(at, now).astimezone(settings.zone).date()
    return max(day, FIRST_LIVE_DAY).isoformat()
