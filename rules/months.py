"""Counting in months."""

from calendar import monthrange
from datetime import date


def in_month(day: date, months_on: int, day_of_month: int) -> date:
    """That day of the month so many months on, or the month's last if it has no such day."""
    year, month = divmod(day.year * 12 + day.month - 1 + months_on, 12)
    return date(year, month + 1, min(day_of_month, monthrange(year, month + 1)[1]))
