"""Work done after a brief is out, so that the commands typed on reading it answer at once.

Each would otherwise do this work for itself, so nothing here may fail a run or hold it up.
"""

import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from cos_assets.children.task import Task
from cos_assets.domains import DOMAINS
from cos_assets.glossary import Glossary
from resources.disk import space
from resources.search.index import SearchIndex
from rules.items.item import Item

_SECONDS = 2.0


class _OutOfTime(BaseException):
    """No handler on the way may take it for a fault in one record, and carry on."""


def prepare_answers(task: Task, items: Iterable[Item], seconds: float = _SECONDS) -> None:
    home = task.home
    with suppress(Exception, _OutOfTime), _within(seconds):
        if space(home).is_full:
            return
        glossary = Glossary(home, task.settings)
        for item in (item for item in items if item.is_live):
            finding = item.lead.finding
            for rule_id in {match.rule_id for match in finding.matched_evidence} or {finding.rule_id}:
                glossary.describe(item.domain, rule_id)
        if home.index("search").exists():  # whoever never searches needs no index
            SearchIndex(home, DOMAINS.values, patience=0).document("")


@contextmanager
def _within(seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> NoReturn:
        raise _OutOfTime

    before = signal.signal(signal.SIGALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
