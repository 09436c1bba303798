"""The resource that gives every asset of a run its home, its one instant, and the lock."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from datetime import date, datetime, time, timedelta
from pathlib import Path

import dagster as dg
from pydantic import Field, PrivateAttr

from cos_assets.apart import begin_apart
from cos_assets.children.task import Task
from cos_assets.dagster_turns import letting_others_in
from cos_assets.domains import DOMAINS
from cos_assets.early_start import EarlyStart, early_start_of
from cos_assets.history_stages import HistoryStages
from cos_assets.partitions import month_start
from cos_assets.stages import StageOutcome, already_served, begin, run_stage
from cos_assets.stages import run_token as run_token
from resources.alerts import raise_alert
from resources.config import load_config
from resources.home import Home
from rules.records.base import Notice
from rules.records.run import Stage, Window

AT_TAG = "cos/at"
TRIGGER_TAG = "cos/trigger"
SLOT_TAG = "cos/scheduled_for"
DAYS_TAG = "cos/days"  # the first and last day of a history run, where whole months are not meant
PARTITION_TAG = "dagster/partition"
RANGE_TAGS = ("dagster/asset_partition_range_start", "dagster/asset_partition_range_end")


class RunResource(dg.ConfigurableResource["RunResource"]):
    """Holds the lock from the run's first step to its last. History runs take turns instead."""

    home: str
    history: bool = False
    unwired: dict[str, list[str]] = Field(default={})
    _task: Task = PrivateAttr()
    _served: bool = PrivateAttr()
    _domains_run: set[str] = PrivateAttr()
    _scan: HistoryStages | None = PrivateAttr(None)
    _early: EarlyStart | None = PrivateAttr(None)
    _is_watched: bool = PrivateAttr(False)  # by a command, which gives its own warning

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["RunResource"]:
        assert context.run
        tags, run_id = context.run.tags, context.run.run_id
        self._early = early_start_of(run_id)
        with self._early.resumed(self.unwired) if self._early else self._begin(tags, run_id) as task:
            self._task, self._served, self._domains_run = task, already_served(task), set()
            self._scan = HistoryStages(task) if self.history else None
            self._is_watched = DAYS_TAG in tags
            with closing(self._scan) if self._scan else nullcontext():
                yield self

    def _begin(self, tags: Mapping[str, str], run_id: str) -> AbstractContextManager[Task]:
        home = Home(Path(self.home))
        return begin(
            home,
            _instant(tags, AT_TAG),
            tags.get(TRIGGER_TAG, "history" if self.history else "manual"),
            _instant(tags, SLOT_TAG),
            history=_window(home, tags) if self.history else None,
            token=run_token(run_id),
            unwired=self.unwired,
            locked=not self.history,
        )

    def run_stage(self, stage: Stage, domain: str) -> StageOutcome:
        """History has no brief below it, so it may fail: Dagster then knows which months to run again."""
        if self._scan is None:
            return (self._early.run_stage if self._early else run_stage)(self._task, stage, domain)
        with letting_others_in():
            outcome = self._scan.run(stage, domain)
        if shortfall := self._scan.shortfall(stage, domain, outcome):
            if not self._is_watched:
                text = f"A backfill of older mail fell short. {shortfall} Re-execute its failed partitions."
                notice, at = Notice(code="history_incomplete", text=text), self._task.run.at
                raise_alert(self._task.home, at, notice, f"backfill {at.date()}")
            raise dg.Failure(shortfall, allow_retries=False)
        return outcome

    @property
    def task(self) -> Task:
        return self._task

    def wake(self, domain: str) -> None:
        """Whoever selects a slow domain's assets wants them run, whether or not it is their turn."""
        resting = tuple(name for name in self._task.resting if name != domain)
        self._task = self._task.model_copy(update={"resting": resting})

    @property
    def domains_run(self) -> set[str]:
        """Each of a domain's steps adds its name."""
        return self._domains_run

    @property
    def slot_already_served(self) -> bool:
        return self._served


class ApartRunResource(RunResource):
    """Holds the lock of one domain that runs apart from the brief."""

    domain: str

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[RunResource]:
        assert context.run
        home, tags, token = Home(Path(self.home)), context.run.tags, run_token(context.run.run_id)
        trigger = tags.get(TRIGGER_TAG, "manual")
        with begin_apart(home, DOMAINS[self.domain], _instant(tags, AT_TAG), trigger, token) as task:
            self._task, self._served, self._domains_run = task, False, set()
            yield self


def _instant(tags: Mapping[str, str], tag: str) -> datetime | None:
    return datetime.fromisoformat(tags[tag]) if tag in tags else None


def _window(home: Home, tags: Mapping[str, str]) -> Window:
    if DAYS_TAG in tags:
        first, last = map(date.fromisoformat, tags[DAYS_TAG].split("/"))
    else:
        first, month = (date.fromisoformat(tags.get(tag) or tags[PARTITION_TAG]) for tag in RANGE_TAGS)
        last = month_start(month, 1) - timedelta(days=1)
    zone = load_config(home).settings.zone
    return Window(
        start=datetime.combine(first, time(), zone),
        end=datetime.combine(last + timedelta(days=1), time(), zone),
    )
