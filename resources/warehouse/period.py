"""A warehouse that knows one stretch of time, and the briefs that were due in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import islice, pairwise

from resources.home import Home
from resources.ledger import Ledger
from resources.publications import receipts
from resources.warehouse.database import Warehouse, warehouse
from resources.warehouse.files import Files
from rules.records.run import RunEvent
from rules.records.settings import Settings
from rules.timetable import slots

# So that the first run of the period can be compared with the one before it.
_LOOK_BEHIND = timedelta(days=1)
_MACROS = """
create macro starts() as getvariable('starts');
create macro ends() as getvariable('ends');
create macro began() as getvariable('began')::timestamptz;
create macro setting(key) as getvariable('settings')::json ->> ('$.' || key);
create macro during(moment) as moment > starts() and moment <= ends();
create macro grace() as to_minutes(setting('schedules.grace_minutes')::int);
create macro still_running(moment) as moment + to_seconds(setting('limits.run_seconds')::int) > ends();
create macro wall_clock(moment) as timezone(setting('timezone'), moment);
create macro local(moment) as strftime(wall_clock(moment), 'on %a %-d %b at %H:%M');
create macro rank_of(visibility) as list_position(['note', 'review', 'act'], visibility);
create table slots (due timestamptz, next_due timestamptz);
create table sources (name varchar, kind varchar);
"""


def days_before(settings: Settings, at: datetime, days: int) -> datetime:
    """By the operator's clock, so that a day on which it changes still holds each slot once."""
    return (at.astimezone(settings.zone) - timedelta(days=days)).astimezone(at.tzinfo)


def _first_run(home: Home) -> datetime | None:
    """By either ledger, so that losing one doesn't pass for a home that never ran."""
    events = (
        event for path in sorted(home.run_ledgers.glob("*/*/*.jsonl")) for event in Ledger(path, RunEvent)
    )
    ran = [event.at for event in islice(events, 1)]
    published = [receipt.run.at for receipt in islice(receipts(home), 1)]
    return min(ran + published, default=None)


@contextmanager
def period_warehouse(home: Home, settings: Settings, since: datetime, at: datetime) -> Iterator[Warehouse]:
    began = _first_run(home)
    variables = {"starts": since, "ends": at, "began": began, "settings": settings.model_dump_json()}
    with warehouse(Files(home, (since - _LOOK_BEHIND, at))) as opened:
        execute = opened.connection.execute
        for name, value in variables.items():
            execute(f"set variable {name} = ?", [value])
        execute(_MACROS)
        for name, source in settings.sources.items():
            execute("insert into sources values (?, ?)", [name, source.kind])
        due = _due(settings, began, since, at) if began else {}
        execute("insert into slots select unnest(?), unnest(?)", [list(due), list(due.values())])
        yield opened


def _due(settings: Settings, began: datetime, since: datetime, at: datetime) -> dict[datetime, datetime]:
    """Each slot, then the one after it. Nothing was due before the home's first run."""
    # The first run may itself be the slot's, and begin a moment after it.
    opens = max(since, began - timedelta(minutes=5))
    return {
        due: following
        for due, following in pairwise(slots(settings, opens, at + timedelta(days=2)))
        if due <= at
    }
