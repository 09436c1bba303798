"""Comparing what the timetable expects with what the ledgers hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from rules.records.run import Run
from rules.records.settings import Settings
from rules.retries import Attempt, retry_at
from rules.timetable import last_slot, next_slot

# The alerts that get a brief of their own. Any other waits for the next one.
URGENT_ALERTS = frozenset({"stale", "run_failed", "run_stuck"})

# For this long a slot is its schedule's, and the reconciling sensor leaves it alone.
ON_TIME = timedelta(minutes=3)

# A brief dated further ahead than this shows that the clock was put back, and the ledgers' dates mislead.
_CLOCK_RESET = timedelta(hours=24)


class Reason(StrEnum):
    """Why a run is due. Each is also that run's trigger."""

    CATCH_UP = "catch-up"
    RETRY = "retry"
    PASSWORD = "password-retry"
    WARNING = "warning"
    HEARTBEAT = "heartbeat"


@dataclass(frozen=True)
class Due:
    reason: Reason
    at: datetime
    slot: datetime | None = None


@dataclass(frozen=True)
class Past:
    """The recent past. Both sequences are newest first."""

    published: Sequence[Run] = ()
    attempts: Sequence[Attempt] = ()
    password_retry: datetime | None = None  # the earliest among the accounts that refused theirs
    unpublished_warning: datetime | None = None  # when a sensor last raised one that no brief has carried
    attention: datetime | None = None  # when the heartbeat last found something to act on


def next_run(settings: Settings, past: Past, now: datetime) -> Due:
    """The run that is wanted soonest. However many slots were missed, one run serves them all."""
    slot = last_slot(settings, now)
    retry = retry_at(past.attempts)
    last = past.attempts[0] if past.attempts else None
    missed = not is_served(past.published, slot, now)
    if retry and last and not last.published and last.at >= slot:
        # Nothing can be published just now, so every other reason has to wait with this one.
        return Due(Reason.CATCH_UP, retry, slot) if missed else Due(Reason.RETRY, retry)
    if missed:
        return Due(Reason.CATCH_UP, slot, slot)
    if past.published and past.published[0].at > now + _CLOCK_RESET:
        return Due(Reason.CATCH_UP, now)
    following = next_slot(settings, now)
    wanted = [Due(Reason.CATCH_UP, following, following)]
    if retry:
        wanted.append(Due(Reason.RETRY, retry))
    # A run that never reached the account left its rejection as it was, and would be asked for again at once.
    if past.password_retry and last and last.met_rejection:
        wanted.append(Due(Reason.PASSWORD, past.password_retry))
    if past.unpublished_warning and (last is None or past.unpublished_warning > last.at):
        wanted.append(Due(Reason.WARNING, past.unpublished_warning))
    if past.attention and (last is None or past.attention > last.at):
        wanted.append(Due(Reason.HEARTBEAT, past.attention))
    return min(wanted, key=lambda due: due.at)


def is_served(published: Sequence[Run], slot: datetime, now: datetime) -> bool:
    """Any brief since the slot serves it. One dated after `now` was made by a wrong clock, and doesn't."""
    newest = next((run for run in published if run.at <= now), None)
    if newest is None:
        return bool(published) and published[0].at <= now + _CLOCK_RESET
    return max(newest.at, newest.scheduled_for or newest.at) >= slot
