"""What a brief says about the runs that should have come before it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from rules.day_wording import with_weekday
from rules.plain_text import counted
from rules.records.base import Notice
from rules.records.run import Run
from rules.records.settings import Settings
from rules.retries import WHOLE_RUN, Attempt
from rules.timetable import last_slot, slots


def gap_notice(
    settings: Settings, published: Sequence[Run], stale_after: datetime, run: Run
) -> Notice | None:
    """`published` is newest first, and `stale_after` is what the newest promised the phone."""
    # The newest may have been dated by a clock that had slipped back, after its slots were served.
    previous = max((each for each in published if each.at <= run.at), key=lambda each: each.at, default=run)
    if run.at <= stale_after or not _was_unattended(settings, published, run):
        return None
    missed = list(slots(settings, previous.at, run.at - timedelta(minutes=settings.schedules.grace_minutes)))
    if not missed:
        return None
    check = "If the machine was on, run: cos doctor"
    years = len({each.astimezone(settings.zone).year for each in (previous.at, run.at)}) > 1
    when = partial(local_time, settings, with_year=years)
    if len(missed) == 1:
        late = f"The brief due at {when(missed[0])} was missed"
    else:
        late = f"{counted(len(missed), 'scheduled brief')} were missed"
    text = (
        f"{late}: nothing was published from {when(previous.at)} to "
        f"{when(run.at)}. This run catches up from the last confirmed collection. {check}"
    )
    return Notice(code="missed_runs", text=text)


def _was_unattended(settings: Settings, published: Sequence[Run], run: Run) -> bool:
    """Someone who runs cos by hand expects no slot to be kept, unless the last one before the gap was."""
    if run.trigger != "manual":
        return True
    since = last_slot(settings, published[0].at)
    return any(earlier.trigger != "manual" and earlier.at >= since for earlier in published)


def unfinished_notice(settings: Settings, unfinished: Sequence[Attempt]) -> Notice | None:
    """`unfinished` is newest first."""
    if not unfinished:
        return None
    newest = unfinished[0]
    when = local_time(settings, newest.at)
    if len(unfinished) == 1:
        what, it = f"The run of {when} never finished", "It was"
    else:
        what, it = f"{counted(len(unfinished), 'run')} never finished, the last at {when}", "They were"
    causes = (
        event.warning.text for event in newest.outcomes if event.component == WHOLE_RUN and event.warning
    )
    cause = next(causes, f"{it} stopped, or the machine went down.")
    return Notice(code="run_unfinished", text=f"{what}. {cause} Nothing was lost: this run took over.")


def local_time(settings: Settings, at: datetime, with_year: bool = False) -> str:
    local = at.astimezone(settings.zone)
    return f"{local:%H:%M} on {with_weekday(local)}" + f" {local.year}" * with_year
