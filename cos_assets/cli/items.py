"""`cos items`, `cos upcoming` and `cos why`: what is open, and how it came to be."""

from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import at_option, at_was_given, json_option, say, say_json

if TYPE_CHECKING:
    from resources.home import Home
    from resources.item_store import ItemStore
    from rules.records.settings import Settings


def opened_items(at: datetime) -> tuple["Home", "ItemStore", "Settings", datetime]:
    """The last is the instant to judge items at: --at if it was given, or else that of the last brief."""
    from resources.config import load_config
    from resources.home import Home
    from resources.item_store import ItemStore

    home = Home.existing()
    config, store = load_config(home), ItemStore(home)
    for warning in config.warnings:
        say(warning.text, err=True)
    given = at_was_given()
    return home, store, config.settings, at if given or not store.briefs else store.briefs[-1]


@click.command()
@click.option("--all", "everything", is_flag=True, help="Also list what is closed, done or aged out.")
@at_option
@json_option
def items(everything: bool, at: datetime, as_json: bool) -> None:
    """List what is open, upcoming or snoozed, as of the last brief.

    \b
    Example:
      cos items --all
    """
    from export.item_report import item_row, listing

    _, store, settings, at = opened_items(at)
    listed = store.items(settings, at) if everything else store.live_items(settings, at)
    if as_json:
        say_json([item_row(item) for item in listed])
    elif store.briefs or listed:
        say(listing(listed, at.astimezone(settings.zone)))
    else:
        say("No brief has been published yet. To make one, run: cos run")


@click.command()
@click.argument("item_id", metavar="ID")
@at_option
@json_option
def why(item_id: str, at: datetime, as_json: bool) -> None:
    """Show an item's rule, the sentence that it matched, and its history, as of the last brief.

    It also explains an item that has left the brief.

    \b
    Example:
      cos why k3f9
    """
    from cos_assets.glossary import Glossary
    from export.item_report import explanation, explanation_row

    home, store, settings, at = opened_items(at)
    item = store.item(item_id, settings, at)
    describe = partial(Glossary(home, settings).describe, item.domain)
    if as_json:
        say_json(explanation_row(item, describe, at))
    else:
        say(explanation(item, describe, at.astimezone(settings.zone)))


@click.command()
@click.option("--days", type=click.IntRange(1, 3660), default=90, show_default=True, help="How far to look.")
@at_option
@json_option
def upcoming(days: int, at: datetime, as_json: bool) -> None:
    """List the deadlines and appointments of the next 90 days, from every source, as of the last brief.

    \b
    Example:
      cos upcoming --days 30
    """
    from export.item_wording import Wording
    from export.upcoming import ahead, upcoming_row, upcoming_text

    _, store, settings, at = opened_items(at)
    words = Wording(at, settings.zone)
    listed = ahead(store.live_items(settings, at), words.today, days)
    if as_json:
        say_json([upcoming_row(day, item) for day, item in listed])
    elif store.briefs:
        say(upcoming_text(listed, words, days))
    else:
        say("No brief has been published yet. To make one, run: cos run")
