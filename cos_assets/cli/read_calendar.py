"""`cos read calendar`."""

from datetime import UTC, date, datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import Day, json_option, say, say_json
from rules.errors import InputError
from rules.plain_text import counted, one_line

if TYPE_CHECKING:
    from rules.calendar.event import Occurrence


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--from", "first", type=Day(), required=True, help="The first day.")
@click.option("--to", "last", type=Day(), required=True, help="The last day, which is included.")
@click.option("--timezone", metavar="ZONE", help="Whose days these are. By default the home's zone, or UTC.")
@json_option
def calendar(file: Path, first: date, last: date, timezone: str | None, as_json: bool) -> None:
    """List what an .ics file holds between two days, with recurring events written out.

    An event that can't be read is named, the others are listed, and the exit status is 1.

    \b
    Example:
      cos read calendar personal.ics --from 2026-07-01 --to 2026-07-31 --json
    """
    from resources.calendars.calendar_file import bearing_on, read_calendar
    from rules.calendar.occurrences import occurrences

    if last < first:
        raise InputError("--to is before --from. Give the earlier day first.")
    zone = _zone(timezone)
    try:
        contents = read_calendar(file, zone)
        found, refused = occurrences(contents.events, first, last, zone)
    except InputError as error:
        raise InputError(f"{one_line(file.name)} was not read: {error}.", error.code) from None
    problems = [fault.text for fault in bearing_on([*contents.faults, *refused], first, last)]
    if problems and len(refused) >= len(contents.events):
        raise InputError(f"No event of {one_line(file.name)} could be read. {' '.join(problems[:3])}")
    remarks = [
        f"Times that name no zone were read in {zone}. For another, give --timezone."
    ] * contents.floating
    remarks += ["The file lacks its last line, END:VCALENDAR, so it may be cut short."] * contents.cut_short
    if as_json:
        events = [_described(each) for each in found if not each.event.is_task]
        tasks = [
            {"summary": each.event.title, "due": _written(each.start)} for each in found if each.event.is_task
        ]
        say_json({"occurrences": events, "tasks": tasks, "problems": problems, "remarks": remarks})
    else:
        for each in found:
            say(_line(each, zone))
        say(f"{counted(len(found), 'occurrence')}, by the clock in {zone}.")
    for sentence in (*remarks, *problems):
        say(sentence, err=True)
    if problems:
        raise SystemExit(1)


def _zone(name: str | None) -> tzinfo:
    from resources.calendars.zone_names import zone_named
    from resources.config import load_config
    from resources.home import Home

    if name is None:
        home = Home.locate()
        return load_config(home).settings.zone if home.exists() else UTC
    if not (zone := zone_named(name)):
        raise InputError("--timezone takes a zone such as Australia/Sydney.")
    return zone


def _described(occurrence: "Occurrence") -> dict[str, str]:
    event = occurrence.event
    times = {"start": _written(occurrence.start), "end": _written(occurrence.end)}
    return {"summary": event.title, **times, "location": event.location}


def _written(moment: date) -> str:
    written = moment.astimezone(UTC).isoformat() if isinstance(moment, datetime) else moment.isoformat()
    return written.replace("+00:00", "Z")


def _line(occurrence: "Occurrence", zone: tzinfo) -> str:
    first, last = occurrence.days(zone)
    start, event = occurrence.start, occurrence.event
    clock = f"{start.astimezone(zone):%H:%M}" if isinstance(start, datetime) else "all day"
    mark = " (task)" if event.is_task else f" (until {last})" * (last > first)
    return f"{first}  {clock:7}  {one_line(event.title, 80)}{mark}"
