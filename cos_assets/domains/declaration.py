"""What a domain declares. Its assets, checks and stages all follow from this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any, Protocol

from rules.enrichment.model_input import ModelInput
from rules.records.base import Notice
from rules.records.envelope import Envelope
from rules.records.finding import Finding
from rules.records.settings import Settings, Source


class Judge(Protocol):
    @property
    def hash(self) -> str: ...

    def describe(self, rule_id: str) -> str: ...

    def judge(self, envelope: Any, today: date) -> Finding: ...


@dataclass(frozen=True)
class Domain:
    name: str
    label: str  # as a sentence starts: "Email"
    envelope: type[Envelope]
    readers: Mapping[str, str]  # kind of source, then "module:class"; imported only by the collector
    load_judge: Callable[[Settings, Path | None], tuple[Judge, tuple[Notice, ...]]]
    work_breach: Callable[[Any, Settings], str | None]
    secret_breach: Callable[[Any], str | None]
    max_source_age: timedelta
    unchanged: str
    blast_radius: str
    model_input: Callable[[Any, Settings], ModelInput | None] | None = None  # what a model may be shown

    def sources(self, settings: Settings) -> dict[str, Source]:
        return {name: source for name, source in settings.sources.items() if source.kind in self.readers}
