"""What a domain declares. Its assets, checks and stages all follow from this."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from resources.home import Home
from rules.cadence import Every
from rules.enrichment.model_input import ModelInput
from rules.memory.fact import Testimony
from rules.records.base import Notice
from rules.records.envelope import Envelope
from rules.records.finding import Finding
from rules.records.settings import Settings, Source

if TYPE_CHECKING:
    from rules.items.folded import Folded
    from rules.records.survey import Bulletin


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
    is_mail: bool = False  # only mail accounts count towards a brief's `covered_through`
    searchable: Callable[[Any], bool] | None = None  # which envelopes `cos search` may index
    has_own_records: Callable[[Home], bool] | None = None  # for a domain that reads the data home itself
    is_expected: Callable[[Settings], bool] | None = None  # the job holds it ahead of its first record
    cadence: Every = Every.BRIEF  # between its turns it rests, unless a file that it reads has changed
    own_files: Callable[[Home], Iterable[Path]] | None = None  # those in the data home; folders count whole
    # For an envelope that holds more than one matter, such as a voice memo.
    further_findings: Callable[[Any, Settings, date], Iterable[Finding]] | None = None
    # What an envelope has to tell memory. It is kept once the envelope has been verified.
    testimony: Callable[[Any, Settings], Iterable[Testimony]] | None = None
    # Those that take this brief's own items, which no survey has seen. One replaces the survey's of its key.
    bulletins: "Callable[[Folded], Iterable[Bulletin]] | None" = None
    # It has a job, a lock and a schedule of its own, and a brief reads only its last verified survey.
    apart: bool = False
    after_run: Callable[[Home, Settings, datetime], None] | None = None  # under that lock
    # For work that precedes reading, such as transcribing. Each is "module:function", as it needs Dagster.
    jobs: tuple[str, ...] = ()  # given the home
    sensors: tuple[str, ...] = ()  # given the home, and a slower pace in `seconds` until the domain has begun

    @property
    def is_built_in(self) -> bool:
        """Its one source bears its own name, and needs no setting up."""
        return self.has_own_records is not None and len(self.readers) == 1

    @property
    def own_source(self) -> str:
        """The name and kind of the source that is the data home. No other source's name has a dot."""
        return self.name if self.is_built_in else f"{self.name}.facts"

    @property
    def has_history(self) -> bool:
        """Every other kind of source is read whole by a live run."""
        return self.is_mail

    def is_enabled(self, settings: Settings, home: Home) -> bool:
        return bool(self._configured(settings) or (self.has_own_records and self.has_own_records(home)))

    def sources(self, settings: Settings) -> dict[str, Source]:
        own = {self.own_source: Source(kind=self.own_source)} if self.has_own_records else {}
        return own | self._configured(settings)

    def _configured(self, settings: Settings) -> dict[str, Source]:
        kinds = self.readers.keys() - {self.own_source}
        return {name: source for name, source in settings.sources.items() if source.kind in kinds}
