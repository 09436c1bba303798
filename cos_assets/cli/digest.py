"""`cos digest`: runs, coverage and spend over the last days."""

from datetime import datetime

import click

from cos_assets.cli.options import at_option, json_option, say, say_json


@click.command()
@click.option(
    "--days", type=click.IntRange(1, 3660), default=7, show_default=True, help="How far to look back."
)
@at_option
@json_option
def digest(days: int, at: datetime, as_json: bool) -> None:
    """Report the runs, the coverage of each source, and what a model cost. It stores nothing.

    \b
    Example:
      cos digest --days 30
    """
    from export.digest_text import digest_text
    from resources.config import load_config
    from resources.home import Home
    from resources.warehouse.digest import digest_of
    from resources.warehouse.query import plain

    home = Home.existing()
    settings = load_config(home).settings
    report = digest_of(home, settings, at, days)
    if as_json:
        say_json(plain(report))
    else:
        say(digest_text(report, settings.zone))
