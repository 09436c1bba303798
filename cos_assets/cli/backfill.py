"""`cos backfill`."""

import time
from datetime import date, datetime
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import Day, at_option, json_option, say, say_json
from cos_assets.cli.progress import working
from resources.home import Home
from rules.errors import InputError
from rules.plain_text import counted

if TYPE_CHECKING:
    from cos_assets.history import Scan


@click.command()
@click.option("--since", type=Day(), required=True, help="The first day to read.")
@click.option(
    "--wait", is_flag=True, help="When the day's downloads are used up or the server is busy, wait."
)
@click.option("--status", is_flag=True, help="Say how far the scan has come, and read nothing.")
@at_option
@json_option
@click.pass_context
def backfill(
    context: click.Context, since: date, at: datetime, as_json: bool, wait: bool = False, status: bool = False
) -> None:
    """Read older mail for dates that are still ahead.

    It publishes nothing: the next brief carries what it finds. A scan that was stopped goes on with the
    months that it had not finished. Once all are, it looks through them again for mail that it has not read.

    \b
    Example:
      cos backfill --since 2025-01-01
    """
    from cos_assets.history import Scan
    from resources.config import load_config
    from rules.history import FIRST_DAY, Days

    home = Home.existing()
    settings = load_config(home).settings
    last = at.astimezone(settings.zone).date()
    if not FIRST_DAY <= since <= last:
        raise InputError(f"--since must be from {FIRST_DAY} to {last}.")
    if not settings.sources:
        raise InputError("There is no source to read. Add one: cos source add imap --help")
    scan = Scan(home, settings, Days(since, last), at)
    if not status:
        _read(scan, wait=wait)
    pause = scan.pause() if scan.left else None
    if as_json:
        progress = {"months": scan.months, "months_finished": scan.finished}
        resume_at = pause.until.isoformat() if pause else None
        say_json({"stored": scan.stored, "problems": scan.problems, **progress, "resume_at": resume_at})
    elif status:
        say(f"{_progress(scan)}. {pause.text if pause else ''}".strip())
    elif scan.problems:
        go_on = "Run it again then, or now with --wait" if pause else "Run it again to go on"
        say("\n".join([*scan.problems, f"The scan stopped there. {go_on}; nothing is read twice."]))
    else:
        say(f"Read {counted(scan.stored, 'older message')}. The next brief shows any date still ahead.")
    context.exit(1 if scan.problems else 0)


def _read(scan: "Scan", *, wait: bool) -> None:
    scan.left = scan.left or list(scan.days.months())
    if scan.finished:
        say(f"Going on: {_progress(scan)}.", err=True)
    while True:
        readings = scan.read()
        while True:
            with working(f"Reading older mail, {_progress(scan)}"):
                reading = next(readings, None)
            if reading is None:
                break
            (first, last), count = reading
            say(f"{first} to {last}: {counted(count, 'new message')}; {_progress(scan)}", err=True)
        if not (wait and scan.problems and (pause := scan.pause())):
            return scan.warn_if_stopped()
        say(pause.text, err=True)
        time.sleep((pause.until - scan.now).total_seconds() + 1)


def _progress(scan: "Scan") -> str:
    return f"{scan.finished} of {counted(scan.months, 'month')} finished"
