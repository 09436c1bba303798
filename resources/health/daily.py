"""Readings in, daily values out. Memory grows with the days, and not with the readings."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from rules.health.measurements import DailyValue, rounded
from rules.life.wording import words_of
from rules.plain_text import one_line

# Each measure's name, then what exports call it: in lower case, without accents or marks.
_NAMES = {
    "weight": "weight|body (weight|mass)|gewicht|poids|peso",
    "systolic": "(blood pressure |bp )?sys(tolic|tolisch|tolique|tolica)?( blood)?( pressure| bp)?",
    "diastolic": "(blood pressure |bp )?dia(stolic|stolisch|stolique|stolica)?( blood)?( pressure| bp)?",
    "heart rate": "heart rate|pulse( rate)?|pul|puls|hr|pouls|pulso",
    "resting heart rate": "resting (heart rate|hr)|ruhepuls",
    "steps": "(total )?steps|step count|schritte|pas|pasos",
    "glucose": "(blood )?(glucose|sugar)|blutzucker|glycemie|glucosa",
}
_UNITS = {
    "lbs": "lb",
    "kgs": "kg",
    "mmhg": "mmHg",
    "count/min": "bpm",
    "/min": "bpm",
    "count": "",
    "steps": "",
}
_ONLY_UNIT = {"systolic": "mmHg", "diastolic": "mmHg", "heart rate": "bpm", "resting heart rate": "bpm"}
_ADDS_UP = re.compile(
    r"\b(?:steps|distance|calories|energy|floors|sleep|asleep|minutes|exercise)\b(?! score)"
)


def measure_named(text: str) -> str:
    plain = " ".join(words_of(text.replace("_", " ")))
    known = (name for name, spellings in _NAMES.items() if re.fullmatch(spellings, plain))
    return next(known, one_line(text.replace("_", " ").lower(), 60))


class Days:
    def __init__(self) -> None:
        self._sums: dict[tuple[date, str, str], dict[str, tuple[Decimal, int]]] = {}

    def add(self, day: date, measure: str, unit: str, value: Decimal, device: str = "") -> None:
        devices = self._sums.setdefault((day, measure, unit), {})
        total, count = devices.get(device, (0, 0))
        devices[device] = (total + value, count + 1)

    def __iter__(self) -> Iterator[DailyValue]:
        for (day, measure, unit), devices in sorted(self._sums.items()):
            readings = sum(count for _, count in devices.values())
            totals = [total for total, _ in devices.values()]
            # A phone and a watch count the same steps, so the fuller count stands for the day.
            value = max(totals) if _ADDS_UP.search(measure) else sum(totals, Decimal()) / readings
            shown = _ONLY_UNIT.get(measure) or _UNITS.get(unit.lower(), one_line(unit, 20))
            yield DailyValue(day=day, measure=measure, unit=shown, value=rounded(value), readings=readings)
