"""What a stage is told."""

import math
import time
from collections.abc import Mapping
from pathlib import Path

from resources.backlog import Backlog
from resources.contacts.store import TrustMark
from resources.home import Home
from rules.records.base import Notice, Record, sha256
from rules.records.run import Run
from rules.records.settings import Settings


class Task(Record):
    """Config and contacts are read once for a run, so an edit can't make two of its stages disagree."""

    root: Path
    run: Run
    settings: Settings
    contacts: TrustMark = TrustMark()
    warnings: tuple[Notice, ...] = ()  # known before the run began, such as a broken config file
    domain: str = ""
    left_out: tuple[str, ...] = ()  # the domains that lack an essential
    idle: tuple[str, ...] = ()  # those with nothing to read as the run began, whatever they gain during it
    resting: tuple[str, ...] = ()  # slow domains whose turn it is not
    stamps: Mapping[str, str] = {}  # what each slow domain's files were as the run began
    lane: int = 0  # of the history runs that fetch at once
    ends_by: float | None = None  # on the monotonic clock; history has no deadline

    @property
    def home(self) -> Home:
        return Home(self.root)

    @property
    def config_hash(self) -> str:
        return sha256(self.settings.model_dump_json())

    def seconds_left(self) -> float:
        return math.inf if self.ends_by is None else math.ceil(self.ends_by - time.monotonic())

    def backlog(self) -> Backlog:
        return Backlog(self.home, self.domain, history=self.run.history is not None, apart=self.run.apart)
