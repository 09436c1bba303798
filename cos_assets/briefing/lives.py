"""What one brief adds to the lives of its messages."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial

from resources.home import Home
from resources.message_receipts import record_steps
from resources.processes import Failure
from resources.workers import head_start
from rules.contacts.receipts import Answer, Step, answer_in, arrival_steps, item_steps, unjudged_steps
from rules.items.item import Item
from rules.records.base import Notice
from rules.records.envelope import Citation
from rules.records.finding import Finding
from rules.records.standing import Standing

_MANY_STEPS = 5_000


class Lives:
    def __init__(self) -> None:
        self._steps: list[Step] = []
        self._answers: list[Answer] = []
        self._are_steps_recorded: Callable[[], bool] = lambda: False

    def following(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """Passes the findings on, so that they are read only once."""
        for finding in findings:
            self._steps += arrival_steps(finding)
            self._answers += filter(None, [answer_in(finding)])
            yield finding

    def take_unjudged(self, citations: Iterable[Citation]) -> None:
        # A mixed work thread keeps no subject, and only the rules can tell it from other such mail.
        self._steps += (step for each in citations if each.subject for step in unjudged_steps(each))

    def begin_recording(self, home: Home, at: datetime) -> None:
        """Call after the last finding. A large backlog's receipts are then written while items are folded."""
        if len(self._steps) > _MANY_STEPS:
            self._are_steps_recorded = head_start(partial(record_steps, home, at, self._steps))

    def record(self, home: Home, at: datetime, items: Sequence[Item], before: Standing) -> list[Notice]:
        """Call before publishing: afterwards, a killed run would never see this mail again."""
        then = [step for item in items if _may_have_moved(item, before) for step in item_steps(item)]
        try:
            record_steps(home, at, () if self._are_steps_recorded() else self._steps, self._answers, then)
        except (OSError, ValueError, sqlite3.Error) as error:
            text = (
                f"Receipts for this brief's mail could not be written: {Failure.of(error).cause}. "
                "The brief is complete. Run: cos doctor"
            )
            return [Notice(code="receipts_failed", text=text)]
        return []


def _may_have_moved(item: Item, before: Standing) -> bool:
    fresh = any(piece.sequence > before.sequence and not piece.historical for piece in item.evidence)
    return item.is_live or item.id in before.shown or fresh
