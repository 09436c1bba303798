"""A scan of older mail: the runs of the history job that it takes, and what came of them."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from queue import SimpleQueue
from threading import Thread

from cos_assets.domains import DOMAINS
from resources.alerts import raise_alert
from resources.allowance import Pause, connections_allowed, longest_pause
from resources.artefacts import Artefact
from resources.backlog import Backlog
from resources.history_progress import unfinished_months
from resources.home import Home
from resources.ledger import Ledger
from rules.history import MONTHS_PER_RUN, Days, runs_of
from rules.records.base import Notice
from rules.records.coverage import Outcome
from rules.records.run import Guard, RunEvent
from rules.records.settings import Settings

_Reading = tuple[int, list[str]]  # how many records were stored, and what went wrong


@dataclass
class Scan:
    home: Home
    settings: Settings
    days: Days
    at: datetime
    stored: int = 0
    problems: list[str] = field(default_factory=list)
    left: list[Days] = field(init=False)  # the months that are not finished, newest first
    _began: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        left: set[Days] = set()
        for domain in DOMAINS.values():
            if domain.has_history:
                backlog, sources = (
                    Backlog(self.home, domain.name, history=True),
                    domain.sources(self.settings),
                )
                left.update(unfinished_months(backlog, sources, self.days, self.settings.zone))
        self.left = sorted(left, reverse=True)

    @property
    def months(self) -> int:
        return sum(1 for _ in self.days.months())

    @property
    def finished(self) -> int:
        return self.months - len(self.left)

    @property
    def now(self) -> datetime:
        return self.at + timedelta(seconds=int(time.monotonic() - self._began))

    def pause(self) -> Pause | None:
        return longest_pause(self.home, self.settings, self.now)

    def read(self) -> Iterator[tuple[Days, int]]:
        """Gives each run's days and new records as it ends. No run is begun after one has fallen short."""
        self.problems = []
        if not self.left:
            return
        connections = connections_allowed(self.home, self.settings, self.now)
        runs = runs_of(self.left, connections, MONTHS_PER_RUN)
        waiting = (days for days in runs if not self.problems)
        readings = _side_by_side(lambda days: _read(self.home, days, self.now), waiting, connections)
        for days, (stored, problems) in readings:
            self.stored += stored
            self.problems = list(dict.fromkeys([*self.problems, *problems]))
            if not problems:
                self.left = [month for month in self.left if not days.first <= month.first <= days.last]
            yield days, stored
        if self.problems and (pause := self.pause()) and pause.text not in self.problems:
            self.problems.insert(0, pause.text)

    def warn_if_stopped(self) -> None:
        if self.problems:
            _warn(self.home, self.now, self.left[0].last, self.problems)


def read_history(home: Home, first: date, last: date, at: datetime) -> tuple[int, list[str]]:
    """One run. Returns how many records were stored, and what went wrong."""
    stored, problems = _read(home, Days(first, last), at)
    if problems:
        _warn(home, at, last, problems)
    return stored, problems


def _read(home: Home, days: Days, at: datetime) -> _Reading:
    from cos_assets.launch import launch_history
    from cos_assets.run_resource import run_token

    result = launch_history(home, *days, at)
    stored, latest = 0, {}  # by stage, since one that was tried again is judged by its last try
    for event in Ledger(home.run_ledger(at), RunEvent):
        if not event.run_id.endswith(run_token(result.run_id)):
            continue
        faults = [event.warning.text.partition(". ")[0] + "."] if event.warning else []
        if event.artefact:
            summary = Artefact(home, event.artefact).manifest.summary
            stored += summary.counts.get(Outcome.STORED, 0)
            faults += [breach.reason for breach in summary.guards.get(Guard.ABSENCE_PROOF, ())]
        latest[event.component] = faults
    problems = [fault for faults in latest.values() for fault in faults]
    return stored, problems or ([] if result.success else ["Dagster could not finish the history job."])


def _warn(home: Home, at: datetime, last: date, problems: Sequence[str]) -> None:
    """The scan may be running in the background, where nobody sees its output."""
    text = f"The scan of older mail stopped at {last}. {problems[0]} To go on, run cos backfill again."
    raise_alert(home, at, Notice(code="history_incomplete", text=text))


def _side_by_side(
    read: Callable[[Days], _Reading], waiting: Iterator[Days], at_once: int
) -> Iterator[tuple[Days, _Reading]]:
    """Threads, since the work is done by children. Unlike a pool's, these don't hold up a Ctrl-C."""
    ended: SimpleQueue[tuple[Days, _Reading | BaseException]] = SimpleQueue()

    def work(days: Days) -> None:
        try:
            ended.put((days, read(days)))
        except BaseException as error:
            ended.put((days, error))

    running = 0
    while True:
        while running < at_once and (days := next(waiting, None)):
            Thread(target=work, args=(days,), daemon=True).start()
            running += 1
        if not running:
            return
        days, reading = ended.get()
        running -= 1
        if isinstance(reading, BaseException):
            raise reading
        yield days, reading
