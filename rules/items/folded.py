"""What a brief knows once every domain's findings are folded, for the bulletins that need all of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from rules.items.item import Item
from rules.records.correction import Correction
from rules.records.survey import Survey, Witness


@dataclass(frozen=True)
class Folded:
    today: date
    last_brief: int  # its sequence number
    items: Sequence[Item]
    corrections: Sequence[Correction]
    witnesses: Sequence[Witness]  # of every verified survey
    survey: Survey  # the last that was verified of the domain that is asked, or an empty one
