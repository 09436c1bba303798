"""Checks of the installation itself. The publisher puts what each one says on top of the brief."""

from collections.abc import Callable, Iterable, Iterator

from cos_assets.briefing.apart import other_jobs
from cos_assets.domains import DOMAINS, enabled_domains
from cos_assets.lateness import missed_runs, unfinished_runs
from resources.backups.aftermath import restore_notices
from resources.config import load_config
from resources.disk import low_disk_notices
from resources.drop import absorb_drops
from resources.home import Home
from resources.no_send import sending_code
from resources.processes import Failure
from resources.publications import receipts
from resources.run_ledger import events_of
from resources.tasks.store import overdue_tasks
from rules.records.base import Notice
from rules.records.run import Run
from rules.records.settings import Settings

Inspection = Callable[[Home, Settings, Run], Iterable[Notice]]


def _failed_stages(home: Home, settings: Settings, run: Run) -> Iterator[Notice]:
    """Those of any domain but mail are told in that domain's one line."""
    for event in events_of(home, run):
        domain = DOMAINS.get(event.component.rpartition("/")[2])
        if event.warning and (domain is None or domain.is_mail):
            yield event.warning


def _sources(home: Home, settings: Settings, run: Run) -> Iterator[Notice]:
    if not (settings.sources or enabled_domains(settings, home) or load_config(home).source_warnings):
        yield Notice(
            code="no_source", text="No mailbox is set up, so nothing was read. Run: cos source add --help"
        )
    kinds = {kind for domain in DOMAINS.values() for kind in domain.readers}
    for name, source in settings.sources.items():
        if source.kind not in kinds:
            known = ", ".join(sorted(kinds))
            text = f'"{name}" was not read: its kind in config/providers.toml must be one of {known}.'
            yield Notice(code="config_invalid", text=text)


def _clock(home: Home, settings: Settings, run: Run) -> Iterator[Notice]:
    last = receipts(home).last()
    if last and run.at < last.run.at:
        text = (
            f"This run is dated before the last brief, of {last.run.at:%Y-%m-%d %H:%M} UTC. "
            "Nothing was lost. If you gave no --at, check this machine's clock."
        )
        yield Notice(code="clock_went_back", text=text)


def _drops(home: Home, settings: Settings, run: Run) -> Iterable[Notice]:
    return absorb_drops(home, run.at)


INSPECTIONS: tuple[Inspection, ...] = (
    _failed_stages,
    _sources,
    _clock,
    missed_runs,
    unfinished_runs,
    _drops,
    low_disk_notices,
    restore_notices,
    sending_code,
    overdue_tasks,
    other_jobs,
)


def inspect(home: Home, settings: Settings, run: Run) -> list[Notice]:
    notices: list[Notice] = []
    for inspection in INSPECTIONS:
        try:
            notices += inspection(home, settings, run)
        except Exception as error:  # a broken check is one more warning, never a missing brief
            name = inspection.__name__.strip("_").replace("_", " ")
            text = f"The check of {name} did not run: {Failure.of(error).cause}. Run: cos doctor"
            notices.append(Notice(code="inspection_failed", text=text))
    return notices
