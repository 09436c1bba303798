"""`cos reconcile`."""

from datetime import datetime

import click

from cos_assets.cli.options import at_option, at_was_given, json_option, say, say_json
from resources.home import Home


@click.command()
@at_option
@json_option
def reconcile(at: datetime, as_json: bool) -> None:
    """Run what was missed or is due for a retry, and nothing else.

    However many briefs were missed, one run catches up. It works from the schedule and the ledgers, so it
    needs no daemon. Call it every hour: `cos service install` sets that up.

    \b
    Example:
      cos reconcile
    """
    from cos_assets.reconciler import reconcile
    from resources.config import load_config
    from resources.updates import check_for_update

    given = at_was_given()
    home = Home.existing()
    done = reconcile(home, at if given else None)
    if as_json:
        say_json(done.model_dump(mode="json"))
    else:
        say(done.account)
    check_for_update(home, load_config(home).settings, at)  # last, so that it can delay no brief
    if done.failed_evaluations:
        raise SystemExit(1)
