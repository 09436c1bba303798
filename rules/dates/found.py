"""What the date reader returns."""

import datetime
from typing import NamedTuple


class FoundDate(NamedTuple):
    text: str  # as written
    start: int
    end: int
    date: datetime.date | None  # None when it has two readings
    candidates: tuple[datetime.date, ...] = ()  # those two readings
    assumption: str = ""  # a sentence for the brief, when evidence chose between readings
    relative: bool = False  # counted from the message's own day
