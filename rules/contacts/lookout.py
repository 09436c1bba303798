"""What is remembered from one look for direct senders to the next. It holds hashes and times, and no mail."""

from datetime import timedelta

from pydantic import Field

from rules.records.base import Instant, Record
from rules.records.coverage import Rejection

TRIGGER = "direct"
REST = timedelta(minutes=15)  # for a source that could not be reached, or that asked to be left alone


class Lookout(Record):
    seen: tuple[str, ...] = ()  # a hash for each direct message met so far, the newest last
    rejections: dict[str, Rejection] = Field(default_factory=dict)
    failures: dict[str, Instant] = Field(default_factory=dict)
