"""`cos search`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import json_option, say, say_json

if TYPE_CHECKING:
    from cos_assets.domains.declaration import Domain


def every_domain() -> Iterable["Domain"]:
    from cos_assets.domains import DOMAINS

    return DOMAINS.values()


# A query such as "-5 degrees" is text, and no option.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, 1000), default=20, show_default=True, help="The most hits.")
@json_option
def search(words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Search facts, the profile, mail, briefs and the personal model, best first.

    Case, accents and English word endings don't matter. Double quotes keep words together.
    After `cos fetch-labeller` and `cos model build`, it also finds what is said in other words.

    \b
    Example:
      cos search passport
    """
    from cos_assets.clock import wall_clock
    from resources.home import Home
    from resources.search.index import SearchIndex

    index = SearchIndex(
        Home.existing(), every_domain, clock=wall_clock, notify=lambda text: say(text, err=True)
    )
    hits = index.search(" ".join(words), limit)
    if as_json:
        say_json([hit._asdict() for hit in hits])
    else:
        say("\n\n".join(f"{hit.text}\n  {hit.source}  [{hit.id}]" for hit in hits) or "Nothing was found.")
