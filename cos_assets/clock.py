"""The wall clock. Nothing outside this package reads it to decide anything."""

from datetime import UTC, datetime


def wall_clock() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
