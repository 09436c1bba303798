"""Taking in new frames of activity, apart from any brief."""

from datetime import datetime

from cos_assets.domains.activity import ACTIVITY
from cos_assets.stages import DOMAIN_STAGES, Launcher, begin, in_child, run_stage
from resources.config import load_config
from resources.home import Home
from rules.records.base import Notice


def take_in(home: Home, at: datetime, launch: Launcher = in_child) -> list[Notice]:
    """Runs the domain's stages now, without Dagster, and returns what went wrong."""
    if not ACTIVITY.is_enabled(load_config(home).settings, home):
        return []
    with begin(home, at) as task:
        outcomes = [run_stage(task, stage, ACTIVITY.name, launch) for stage in DOMAIN_STAGES]
    return [Notice(code=each.failure.code, text=each.failure.cause) for each in outcomes if each.failure]
