"""What stands between a source's frames and the disk: the pauses, and the lists of what is private."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from resources.home import Home
from resources.ledger import Ledger
from rules.activity.pauses import Gaps, Switch, paused_stretches
from rules.activity.privacy import Privacy, PrivacyLists
from rules.records.settings import Activity, Settings, Work


def switches(home: Home) -> Ledger[Switch]:
    return Ledger(home.ledger("activity-pauses"), Switch)


def pauses(home: Home) -> Gaps:
    return paused_stretches(switches(home))


def privacy(settings: Settings) -> Privacy:
    return _privacy(settings.work, settings.activity)


@lru_cache(maxsize=1)
def _privacy(work: Work, activity: Activity) -> Privacy:
    return Privacy(Settings(work=work, activity=activity), _lists())


@cache
def _lists() -> PrivacyLists:
    return PrivacyLists(**tomllib.loads(files("rules.activity").joinpath("privacy.toml").read_text("utf-8")))
