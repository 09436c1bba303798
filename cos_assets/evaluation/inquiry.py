"""What every probe is given, and what it may hand back."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from importlib.metadata import version
from itertools import takewhile
from typing import NamedTuple

from cos_assets.domains import DOMAINS
from cos_assets.domains.declaration import Judge
from resources.config import Config, load_config
from resources.evaluation_ledger import evaluations_newest_first
from resources.home import Home
from resources.warehouse.database import Row, Warehouse
from resources.warehouse.period import days_before, period_warehouse
from resources.warehouse.scripts import scripts
from rules.records.base import sha256
from rules.records.evaluation import Comparison, Evaluation, Fault, Glance, Period, Proposal, Trend
from rules.records.settings import Settings

# Long enough that the monthly evaluation knows all that the others have reported.
_REMEMBERED = timedelta(days=Period.MONTHLY.days + 2)


class Figure(NamedTuple):
    """`name` is one from measures.toml."""

    name: str
    value: float | None
    parts: dict[str, int] | None = None


class Risk(NamedTuple):
    text: str


@dataclass(frozen=True)
class Inquiry:
    home: Home
    config: Config
    period: Period
    since: datetime
    at: datetime
    version: str
    warehouse: Warehouse
    earlier: list[Evaluation]  # the recent ones, newest first

    @property
    def settings(self) -> Settings:
        return self.config.settings

    @cached_property
    def judges(self) -> dict[str, Judge]:
        return {
            name: domain.load_judge(self.settings, self.home.rule_pack(name))[0]
            for name, domain in DOMAINS.items()
        }

    @property
    def rules_hash(self) -> str:
        return sha256(" ".join(judge.hash for judge in self.judges.values()))

    def rows(self, step: str) -> list[Row]:
        return self.warehouse.rows(scripts("steps")[step])


@contextmanager
def inquire(home: Home, period: Period, at: datetime) -> Iterator[Inquiry]:
    config = load_config(home)
    since = days_before(config.settings, at, period.days)
    earlier = list(takewhile(lambda each: each.at > at - _REMEMBERED, evaluations_newest_first(home)))
    with period_warehouse(home, config.settings, since, at) as warehouse:
        yield Inquiry(home, config, period, since, at, version("personal-cos"), warehouse, earlier)


Observation = Figure | Fault | Glance | Comparison | Trend | Proposal | Risk
Probe = Callable[[Inquiry], Iterable[Observation]]
