"""Finds the single days that a text names."""

from rules.dates.found import FoundDate
from rules.dates.reader import DateReader

__all__ = ["DateReader", "FoundDate"]
