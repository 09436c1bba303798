"""A brief within minutes of a direct contact's message, outside the scheduled ones."""

from collections.abc import Callable
from datetime import datetime

import dagster as dg
from pydantic import ValidationError

from resources.contacts.store import mark_trust
from resources.home import Home
from resources.processes import Failure
from resources.recent_runs import is_locked
from rules.contacts.lookout import TRIGGER, Lookout
from rules.records.base import sha256


def direct_senders_sensor(
    home: Home,
    job: str,
    request: Callable[[str, datetime | None, str], dg.RunRequest],
    look_out: Callable[[Home, Lookout, datetime], Lookout | Failure],
    clock: Callable[[], datetime],
) -> dg.SensorDefinition:
    @dg.sensor(
        description="Starts one run when a direct contact has written.",
        job_name=job,
        minimum_interval_seconds=120,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def direct_senders(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        if not mark_trust(home)[0].trust(home).has_direct_contact:
            return dg.SkipReason("There is no direct contact.")
        if is_locked(home, "run"):
            return dg.SkipReason("A run is under way.")
        before = _remembered(context.cursor)
        after = look_out(home, before, clock())
        if isinstance(after, Failure):
            return dg.SkipReason(f"The look for new mail failed ({after.code}). The next brief reads it.")
        context.update_cursor(after.model_dump_json())
        if new := sorted(set(after.seen) - set(before.seen)):
            return request(TRIGGER, None, f"{TRIGGER} {sha256(' '.join(new))[:16]}")
        return dg.SkipReason("Nothing new was found from a direct contact.")

    return direct_senders


def _remembered(cursor: str | None) -> Lookout:
    try:
        return Lookout.model_validate_json(cursor or "{}")
    except ValidationError:
        return Lookout()
