"""One value a day for each measure, and what a month of them comes to. Nothing is called high or low."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

from rules.life.snapshot import Snapshot, SnapshotEnvelope
from rules.plain_text import counted
from rules.records.base import Record

_HUNDREDTH = Decimal("0.01")


class DailyValue(Record):
    """The day's total of what adds up, such as steps; otherwise the mean of its readings."""

    day: date
    measure: str
    unit: str
    value: Decimal
    readings: int

    @property
    def name(self) -> str:
        return self.measure[:1].upper() + self.measure[1:]

    def __str__(self) -> str:
        return f"{self.name} {self.value} {self.unit}".rstrip()


class HealthEnvelope(SnapshotEnvelope):
    """It holds a snapshot or, from a file, one daily value."""

    content: Snapshot = Snapshot()
    measured: DailyValue | None = None

    def quotable(self) -> str:
        return f"{self.measured.measure} {self.measured.unit}" if self.measured else super().quotable()


def rounded(value: Decimal) -> Decimal:
    """With no needless zeros, so that 72.50 and 72.5 are one record."""
    return Decimal(f"{value.quantize(_HUNDREDTH).normalize() + 0:f}")


def series(values: Iterable[DailyValue]) -> list[list[DailyValue]]:
    """Each measure's days, in order. Of a day's values, that of most readings holds, then the later."""
    best: defaultdict[tuple[str, str], dict[date, DailyValue]] = defaultdict(dict)
    for value in values:
        days = best[value.measure, value.unit]
        if value.readings >= days.get(value.day, value).readings:
            days[value.day] = value
    return [[days[day] for day in sorted(days)] for _, days in sorted(best.items())]


def spread(days: Sequence[DailyValue]) -> str:
    values, unit = [each.value for each in days], f" {days[0].unit}".rstrip()
    if len(days) == 1:
        return f"{values[0]}{unit}, on one day"
    mean = sum(values, Decimal()) / len(values)
    shown = rounded(round(mean, 0 if mean >= 1000 else 1))
    return f"mean {shown}{unit}, from {min(values)} to {max(values)}, over {counted(len(days), 'day')}"
