"""The operator's word on an item. Corrections are appended, and an undo is one more of them."""

from datetime import date
from enum import StrEnum

from pydantic import Field

from rules.records.base import Instant, Record


class Action(StrEnum):
    DONE = "done"
    SNOOZE = "snooze"
    DUE = "due"
    NOT_IMPORTANT = "not-important"
    ALWAYS = "always"
    REOPEN = "reopen"  # the receipt or reply that closed it was not its own
    UNDO = "undo"


class Correction(Record):
    schema_name: str = Field("correction/v1", alias="schema")
    item_id: str
    action: Action
    at: Instant
    day: date | None = None  # for snooze and due
    sequence: int | None = None  # of the newest brief at the time; when it is known, `at` orders nothing
    via: str = "cli"
    origin: str = ""  # the message or dropped file that carried it, so that it counts once
