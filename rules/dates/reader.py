"""Reads dates with a month's name."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from rules.dates.found import FoundDate
from rules.records.settings import DateOrder


class DateReader:
    def __init__(self, packs: Mapping[str, Mapping[str, Any]]) -> None:
        self._months = {name: n for pack in packs.values() for n, name in enumerate(pack["months"], 1)}
        names = "|".join(self._months)
        self._form = re.compile(rf"(?i)\b(?:(\d\d?) ({names})|({names}) (\d\d?))\b(?:,? (\d{{4}}))?")

    def find(
        self, text: str, *, today: date, order: DateOrder | None, language: str | None
    ) -> list[FoundDate]:
        found = []
        for m in self._form.finditer(text):
            with suppress(ValueError):
                day = date(int(m[5] or today.year), self._months[(m[2] or m[3]).lower()], int(m[1] or m[4]))
                found.append(FoundDate(m[0], m.start(), m.end(), day))
        return found
