"""`cos evaluate`: the system's own account of how it is doing."""

from datetime import datetime

import click

from cos_assets.cli.options import at_option, json_option, say, say_json


@click.command()
@click.argument("period", type=click.Choice(["daily", "weekly", "monthly"], case_sensitive=False))
@click.option("--full", is_flag=True, help="Print every measure too.")
@at_option
@json_option
def evaluate(period: str, full: bool, at: datetime, as_json: bool) -> None:
    """Measure how the system did over the last day, week or five weeks.

    The result is stored. Anything that has degraded goes to the top of the next brief, and gives exit
    status 1. Nothing measures you.

    \b
    Example:
      cos evaluate daily
      cos evaluate weekly --full
    """
    from cos_assets import evaluation
    from export.evaluation_report import report_text
    from resources import layout
    from resources.home import Home

    home = Home.existing()
    result = evaluation.evaluate(home, period, at)
    if as_json:
        say_json(result.model_dump(mode="json"))
    else:
        say(report_text(result, full=full))
        if result.trends:
            say(f"\nCharts: {home.root / result.artefact / layout.REPORT_PAGE}")
    if not result.healthy:
        raise SystemExit(1)
