"""The recent past, read from receipts, manifests and the run ledger. Dagster's storage plays no part."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import islice, takewhile

from filelock import FileLock, Timeout

from resources.alerts import alerts_after
from resources.home import Home
from resources.inbox import Inbox
from resources.publications import last_standing, receipts
from resources.rejected_logins import login_stamp, rejected_logins
from resources.run_ledger import events_newest_first
from rules.reconciling import URGENT_ALERTS, Past
from rules.records.run import Run, RunEvent, Stage
from rules.records.settings import Settings
from rules.retries import WHOLE_RUN, Attempt, password_retry_at

# Enough to see behind two days of hourly retries, so the cost doesn't grow with the ledgers.
_RECEIPTS = 200
_LOOK_BACK = timedelta(days=2)
_COMPONENTS = {WHOLE_RUN, *Stage}


def is_locked(home: Home, lock: str) -> bool:
    """The kernel frees a lock however its holder ends, so this is true only of work that is alive."""
    try:
        with FileLock(home.lock(lock), timeout=0, mode=0o600):
            return False
    except Timeout:
        return True


def published_runs(home: Home) -> list[Run]:
    """Newest first, by sequence."""
    return [receipt.run for receipt in islice(receipts(home).newest_first(), _RECEIPTS)]


def attempts(home: Home, published: Sequence[Run], now: datetime) -> list[Attempt]:
    """The runs of the brief's job up to `now`, newest first, back to a while before the last brief."""
    since = next((run.at for run in published if run.at <= now), now) - _LOOK_BACK
    runs: dict[str, dict[str, RunEvent]] = {}
    for event in takewhile(lambda event: event.at > since, events_newest_first(home)):
        if event.at <= now and event.component.partition("/")[0] in _COMPONENTS:
            # Moved to the end, so that a run stands where it began and not where it was last spoken of.
            outcomes = runs[event.run_id] = runs.pop(event.run_id, {})
            outcomes.setdefault(event.component, event)
    receipted = {run.run_id for run in published}
    return [
        Attempt(run_id, next(iter(outcomes.values())).at, run_id in receipted, tuple(outcomes.values()))
        for run_id, outcomes in runs.items()
    ]


def is_recorded(home: Home, run_id_ending: str, began: datetime) -> bool:
    recent = takewhile(lambda event: event.at > began - _LOOK_BACK, events_newest_first(home))
    return any(event.run_id.endswith(run_id_ending) for event in recent)


def read_past(home: Home, settings: Settings, domains: Iterable[str], now: datetime) -> Past:
    published = published_runs(home)
    password_retries = [
        password_retry_at(report.rejection, login_stamp(settings.sources[name]), now)
        for domain in domains
        for name, report in rejected_logins(home, domain).items()
        if report.rejection and name in settings.sources
    ]
    warnings = [
        alert.at
        for alert in alerts_after(home, last_standing(home).last_alert)
        if alert.notice.code in URGENT_ALERTS and alert.at <= now
    ]
    urgent = Inbox(home).last_urgent(now)
    return Past(
        attention=urgent.at if urgent else None,
        published=published,
        attempts=attempts(home, published, now),
        password_retry=min(password_retries, default=None),
        unpublished_warning=max(warnings, default=None),
    )
