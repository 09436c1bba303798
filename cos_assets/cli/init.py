"""`cos init`."""

import sys

import click

from cos_assets.cli.options import date_order_option, say
from resources.home import Home
from rules.errors import InputError


@click.command()
@click.option("--timezone", metavar="ZONE", help="Your IANA time zone, such as Australia/Sydney.")
@click.option("--address", "addresses", metavar="ADDR", multiple=True, help="One of your own addresses.")
@click.option("--work-domain", "work", metavar="DOMAIN", multiple=True, help="Its mail is never stored.")
@date_order_option
def init(
    timezone: str | None, addresses: tuple[str, ...], work: tuple[str, ...], date_order: str | None
) -> None:
    """Create the data home.

    On a terminal it asks for what is missing, down to the mailbox, and ends with the first brief.
    On an existing home it restores missing config files, and changes only what you give.

    \b
    Example:
      cos init --timezone Australia/Sydney --address me@example.org --work-domain employer.example
    """
    from resources.config import check_values, load_config
    from resources.new_home import create_home

    home = Home.locate()
    is_new = not home.config_file("system").exists()
    given = {"timezone": timezone, "addresses": addresses, "work.domains": work, "date_order": date_order}
    values = {key: value for key, value in given.items() if value}
    incomplete = (
        not (timezone and addresses) if is_new else not (values or load_config(home).settings.sources)
    )
    if incomplete and sys.stdin.isatty() and sys.stdout.isatty():
        from cos_assets.cli.wizard import set_up

        check_values(values)
        set_up(home, values)
        return
    if is_new and not (timezone and addresses):
        raise InputError("A new home needs your zone and address: cos init --timezone ZONE --address ADDR")
    create_home(home, values)
    say(f"The data home is {home.root}")
    if is_new:
        say("Next, add a mailbox: cos source add imap --help")
