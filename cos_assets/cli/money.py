"""`cos money`."""

from datetime import datetime

import click

from cos_assets.cli.options import at_option, json_option, say, say_json
from resources.home import Home

_COUNT = click.IntRange(0, 1000)


@click.command()
@click.option("--weeks", type=_COUNT, default=1, show_default=True, help="How many whole weeks to sum up.")
@click.option("--months", type=_COUNT, default=1, show_default=True, help="How many whole months to sum up.")
@at_option
@json_option
def money(weeks: int, months: int, at: datetime, as_json: bool) -> None:
    """Sum up your statements, and list the recurring charges and the cash due in 30 days.

    It reports what runs have stored. For a new file, first run: cos run

    \b
    Example:
      cos money --months 6
    """
    from export.money_report import money_json, money_lines
    from resources import layout
    from resources.artefacts import Chain
    from resources.config import load_config
    from rules.finance.book import Book
    from rules.finance.records import FINANCE, StatementEnvelope
    from rules.records.run import Stage, chain_name

    home = Home.existing()
    settings = load_config(home).settings
    collected = Chain(home, chain_name(Stage.SOURCE, FINANCE)).after(None)
    envelopes = [each for source in collected for each in source.records(layout.ENVELOPES, StatementEnvelope)]
    book = Book.of(envelopes, settings, at.astimezone(settings.zone).date())
    if as_json:
        say_json(money_json(book, weeks, months))
    else:
        say("\n".join(money_lines(book, weeks, months)))
