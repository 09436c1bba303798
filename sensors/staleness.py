"""Noticing a source that has outlived its freshness policy."""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, timedelta

import dagster as dg

from resources.alerts import raise_alert
from resources.config import load_config
from resources.home import Home
from resources.publications import last_standing
from resources.recent_runs import published_runs
from rules.gaps import local_time
from rules.reconciling import is_served
from rules.records.base import Notice
from rules.timetable import last_slot

STALENESS_SENSOR = "stale_sources"


def staleness_sensor(
    home: Home, windows: Mapping[str, timedelta], clock: Callable[[], datetime]
) -> dg.SensorDefinition:
    """`windows` has each domain's freshness window.

    Dagster's own verdict is no use here: a run that failed to read anything still materializes its asset.
    """

    @dg.sensor(
        name=STALENESS_SENSOR,
        description="Warns, once, of a source with no confirmed collection within its freshness window.",
        minimum_interval_seconds=300,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def stale_sources() -> dg.SkipReason:
        now = clock()
        raised = sum(raise_alert(home, now, notice, key) for key, notice in _stale(home, windows, now))
        return dg.SkipReason(f"New warnings: {raised}.")

    return stale_sources


def _stale(home: Home, windows: Mapping[str, timedelta], now: datetime) -> Iterator[tuple[str, Notice]]:
    settings, standing = load_config(home).settings, last_standing(home)
    if not is_served(published_runs(home), last_slot(settings, now), now):
        return  # the brief itself is late: the catch-up run accounts for that, and may well cure this
    for domain, window in windows.items():
        for name, confirmed in standing.of(domain).confirmed.items():
            # The data home itself is a source that bears its domain's name.
            if (name in settings.sources or name.partition(".")[0] == domain) and now - confirmed > window:
                text = (
                    f'"{name}" went more than {window / timedelta(hours=1):g} hours without a confirmed '
                    f"collection, from {local_time(settings, confirmed)}. If that lasts, run: cos doctor"
                )
                yield f"stale {domain} {name} {confirmed.isoformat()}", Notice(code="stale", text=text)
