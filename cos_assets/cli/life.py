"""`cos life` and `cos health`: where the slow domains stand now."""

from datetime import datetime
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import at_option, json_option, say, say_json

if TYPE_CHECKING:
    from rules.life.overview import Part

# Each domain, then how to begin it.
_FIRST_STEPS = {
    "immigration": 'cos remember "passport expires 3 March 2027, kept in the home safe"',
    "health": 'cos remember "Metformin, 60 tablets, two a day, from today"',
    "relationships": "cos contact import contacts.vcf",
    "decisions": 'cos decision add "Renew the lease" --review "in 6 months"',
    "learning": 'cos remember "Spanish: next, lesson 12" --domain learning',
}
_OTHER_NAMES = {"legal": "immigration", "hobbies": "learning", "journal": "decisions"}


@click.command()
@click.argument(
    "domain", required=False, type=click.Choice([*_FIRST_STEPS, *_OTHER_NAMES], case_sensitive=False)
)
@at_option
@json_option
def life(domain: str | None, at: datetime, as_json: bool) -> None:
    """Show what the slow domains hold: all of them, or one.

    \b
    Example:
      cos life immigration
    """
    from export.life_report import parts_rows, parts_text

    states = {
        name: state_of(name, at) for name in ([_OTHER_NAMES.get(domain, domain)] if domain else _FIRST_STEPS)
    }
    if as_json:
        say_json({name: parts_rows(parts) for name, parts in states.items()})
        return
    texts = (
        f"{name.upper()}\n\n" + (parts_text(parts) or f"Nothing yet. To begin: {_FIRST_STEPS[name]}")
        for name, parts in states.items()
    )
    say("\n\n".join(texts))


@click.command()
@at_option
@json_option
@click.pass_context
def health(context: click.Context, at: datetime, as_json: bool) -> None:
    """Show visits, saved questions, medication, refill dates and the latest measurements.

    \b
    Example:
      cos health
    """
    context.invoke(life, domain="health", at=at, as_json=as_json)


def state_of(domain: str, at: datetime) -> "list[Part]":
    """Facts and contacts as they are now; items, events and measurements as the last run left them."""
    from resources.config import load_config
    from resources.home import Home
    from resources.life.state import overview

    home = Home.existing()
    settings = load_config(home).settings
    return overview(domain, home, settings, at.astimezone(settings.zone).date())
