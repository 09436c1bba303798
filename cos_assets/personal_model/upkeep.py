"""The scheduled build, for the daemon and for `cos reconcile` alike."""

from contextlib import suppress
from datetime import datetime

from cos_assets.personal_model.building import LOCK, build_model
from resources.alerts import raise_alert
from resources.home import Home
from resources.personal_model.store import Store, last_build
from resources.publications import receipts
from resources.recent_runs import is_locked
from rules.errors import CosError
from rules.personal_model.build import Build, is_due
from rules.records.base import Notice

# The brief has its own warning for the first two, and a search says when it can't go by meaning.
_TOLD_ELSEWHERE = ("frames", "language_model", "vectors")


def build_is_due(home: Home, now: datetime) -> bool:
    last, first_brief = last_build(home), next((each.run.at for each in receipts(home)), None)
    if not is_due(last, now, True, first_brief) or is_locked(home, LOCK):
        return False
    try:
        return is_due(last, now, Store(home).has_news(), first_brief)
    except OSError:
        return True  # the build will say which file


def build_unattended(home: Home, at: datetime) -> Build:
    """Nobody is watching, so a failure is told in the next brief, once a week."""
    build = build_model(home, at)
    for stage in (each for each in build.failures if each.name not in _TOLD_ELSEWHERE):
        text = (
            f"The personal model's {stage.name} stage failed. Briefs are not affected. Run: cos model status"
        )
        raise_alert(home, at, Notice(code="model_degraded", text=text), key=f"model_degraded {at:%G-%V}")
    return build


def build_if_due(home: Home, now: datetime) -> str | None:
    """The build's status, or None if none ran. It never raises, since the reconciler has more to do."""
    with suppress(CosError, OSError):
        return build_unattended(home, now).status if build_is_due(home, now) else None
    return "unfinished"
