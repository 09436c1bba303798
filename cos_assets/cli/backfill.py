"""`cos backfill`."""

from datetime import date, datetime, timedelta

import click

from cos_assets.cli.options import Day, at_option, json_option, say, say_json
from cos_assets.cli.progress import working
from resources.home import Home
from rules.errors import InputError
from rules.plain_text import counted


@click.command()
@click.option("--since", type=Day(), required=True, help="The first day to read.")
@at_option
@json_option
@click.pass_context
def backfill(context: click.Context, since: date, at: datetime, as_json: bool) -> None:
    """Read older mail for dates that are still ahead.

    It publishes nothing: the next brief carries what it finds. Running it again skips what it has read.

    \b
    Example:
      cos backfill --since 2025-01-01
    """
    from cos_assets.history import read_history
    from cos_assets.partitions import FIRST_HISTORY_DAY, HISTORY_MONTHS_PER_RUN, month_start
    from resources.config import load_config

    home = Home.existing()
    settings = load_config(home).settings
    last = at.astimezone(settings.zone).date()
    if not FIRST_HISTORY_DAY <= since <= last:
        raise InputError(f"--since must be from {FIRST_HISTORY_DAY} to {last}.")
    if not settings.sources:
        raise InputError("There is no source to read. Add one: cos source add imap --help")
    stored = 0
    problems: list[str] = []
    while last >= since and not problems:  # newest first, since recent mail matters most
        first = max(since, month_start(last, 1 - HISTORY_MONTHS_PER_RUN))
        with working(f"Reading {first} to {last}"):
            count, problems = read_history(home, first, last, at)
        stored += count
        say(f"{first} to {last}: {counted(count, 'new message')}", err=True)
        last = first - timedelta(days=1)
    if as_json:
        say_json({"stored": stored, "problems": problems})
    elif problems:
        say("\n".join([*problems, "The scan stopped there. Run it again to go on; nothing is read twice."]))
    else:
        say(f"Read {counted(stored, 'older message')}. The next brief shows any date still ahead.")
    context.exit(1 if problems else 0)
