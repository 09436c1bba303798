"""Which months have been read to the end. It is worked out from the artefacts, so nothing can drift."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from zoneinfo import ZoneInfo

from resources import layout
from resources.artefacts import DamagedArtefact
from resources.backlog import Backlog
from resources.cursors import scope_of
from rules.history import DAY, Days
from rules.records.base import sha256
from rules.records.coverage import SourceReport
from rules.records.run import Stage
from rules.records.settings import Source


def history_scope(name: str, source: Source) -> str:
    """Changes when the same days would hold other mail."""
    return sha256(f"{scope_of(name, source)}\n{sorted(source.skip_folders)}")[:16]


def unfinished_months(
    backlog: Backlog, sources: Mapping[str, Source], days: Days, zone: ZoneInfo
) -> list[Days]:
    """Newest first. The present month need not be read to its latest day, since live runs do that."""
    finished = list(_finished(backlog, {history_scope(*each) for each in sources.items()}, zone))

    def is_finished(month: Days) -> bool:
        needed = month.first if month.last == days.last else month.last
        return any(each.first <= month.first and each.last >= needed for each in finished)

    return [month for month in days.months() if not is_finished(month)]


def _finished(backlog: Backlog, scopes: set[str], zone: ZoneInfo) -> Iterator[Days]:
    """Every source was read, both counts agreed, and the verifier has been through it."""
    for source in backlog.chain(Stage.SOURCE).newest_first():
        with suppress(DamagedArtefact):
            window = source.manifest.run.history
            if window and not (source.manifest.summary.errors or source in backlog.sources):
                read = {report.scope for report in source.records(layout.REPORTS, SourceReport)}
                if scopes <= read and not source.damage():
                    yield Days(window.start.astimezone(zone).date(), window.end.astimezone(zone).date() - DAY)
