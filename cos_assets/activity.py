"""Taking in new frames of activity, and saying how capture stands."""

from datetime import datetime
from typing import Literal

from cos_assets.apart import run_apart
from cos_assets.domains.activity import ACTIVITY
from cos_assets.stages import Launcher, in_child
from resources.activity.guarding import pauses
from resources.activity.timeline import Timeline, with_timeline
from resources.apart import last_run
from resources.config import load_config
from resources.home import Home
from resources.recent_runs import is_locked
from rules.activity.frames import to_instant, to_millis
from rules.activity.pauses import FOR_EVER
from rules.records.base import Instant, Notice, Record


class SourceStatus(Record):
    name: str
    frames: int
    latest: Instant | None


class CaptureStatus(Record):
    state: Literal["off", "on", "paused"]
    paused_until: Instant | None
    sources: tuple[SourceStatus, ...]
    retention_days: int | None
    last_run: Instant | None
    problems: tuple[Notice, ...]
    warnings: tuple[Notice, ...]


def take_in(home: Home, at: datetime, launch: Launcher = in_child) -> list[Notice]:
    """Runs the domain's stages now, without Dagster, if anything is new. Returns what went wrong."""
    return run_apart(home, ACTIVITY, at, launch=launch)


def capture_status(home: Home, at: datetime) -> CaptureStatus:
    settings, last = load_config(home).settings, last_run(home, ACTIVITY.name)
    is_on, pause = ACTIVITY.is_enabled(settings, home), pauses(home).around(to_millis(at))
    held = with_timeline(home, settings, Timeline.holdings)
    waiting = [name for name in ACTIVITY.sources(settings) if name not in (*held, ACTIVITY.own_source)]
    is_settled = is_on and not is_locked(home, ACTIVITY.name)
    return CaptureStatus(
        state="paused" if pause else "on" if is_on else "off",
        paused_until=to_instant(pause[1]) if pause and pause[1] < FOR_EVER else None,
        sources=(
            *(
                SourceStatus(
                    name="the drop endpoint" if name == ACTIVITY.own_source else name,
                    frames=count,
                    latest=to_instant(latest),
                )
                for name, (count, latest) in held.items()
            ),
            *(SourceStatus(name=name, frames=0, latest=None) for name in waiting),
        ),
        retention_days=settings.activity.retention_days or None,
        last_run=last.at if last else None,
        problems=last.problems if last and is_settled else (),
        warnings=last.warnings if last else (),
    )
