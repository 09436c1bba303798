"""One thing that a memo says."""

from dataclasses import dataclass

from rules.voice.details import Details
from rules.voice.memo import Passage
from rules.voice.sorting import Sort


@dataclass(frozen=True)
class Statement:
    sort: Sort
    text: str  # the speaker's words
    passage: Passage  # where it starts
    details: Details
    gist: str = ""  # the thing to do, for a title
    unsure: tuple[str, ...] = ()
    is_hearsay: bool = False  # someone else said that the speaker has to
