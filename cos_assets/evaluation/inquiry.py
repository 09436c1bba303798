"""What every probe is given, and what it may hand back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from cos_assets.domains import DOMAINS
from cos_assets.domains.declaration import Judge
from resources.config import Config
from resources.home import Home
from resources.warehouse.database import Row, Warehouse
from resources.warehouse.scripts import scripts
from rules.records.base import sha256
from rules.records.evaluation import Comparison, Evaluation, Fault, Glance, Period, Proposal, Trend
from rules.records.settings import Settings


class Figure(NamedTuple):
    """`name` is one from measures.toml."""

    name: str
    value: float | None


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


Observation = Figure | Fault | Glance | Comparison | Trend | Proposal | Risk
Probe = Callable[[Inquiry], Iterable[Observation]]
