"""Options and output that many commands share."""

import json
from datetime import UTC, date, datetime

import click
from click.core import ParameterSource

from rules.plain_text import printable

_YEARS = range(1971, 2200)


def _instant(_context: click.Context, _parameter: click.Parameter, text: str | None) -> datetime:
    """The one reading of the wall clock that a command makes."""
    if text is None:
        return datetime.now(UTC).replace(microsecond=0)
    try:
        moment = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        raise click.BadParameter("write an instant such as 2026-07-29T17:30:00+10:00.") from None
    if moment.tzinfo is None:
        raise click.BadParameter("add Z or a UTC offset, as in 2026-07-29T17:30:00+10:00.")
    if moment.year not in _YEARS:
        raise click.BadParameter(f"the year must be from {_YEARS[0]} to {_YEARS[-1]}.")
    return moment.astimezone(UTC).replace(microsecond=0)


class Day(click.ParamType[date]):
    name = "date"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> date:
        try:
            day = date.fromisoformat(str(value).strip())
        except ValueError:
            self.fail("write a real day as year-month-day, such as 2026-07-31.", param, ctx)
        if day.year not in _YEARS:
            self.fail(f"the year must be from {_YEARS[0]} to {_YEARS[-1]}.", param, ctx)
        return day


at_option = click.option(
    "--at", metavar="INSTANT", callback=_instant, help="Treat this RFC 3339 instant as now."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
date_order_option = click.option(
    "--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read a date such as 04/08."
)
purchases_option = click.option(
    "--purchases-positive/--purchases-negative",
    default=None,
    help="The sign of purchases, where amounts are not marked as debits and credits.",
)


def at_was_given() -> bool:
    """Whether `--at` was typed, and did not merely default to now."""
    return click.get_current_context().get_parameter_source("at") is ParameterSource.COMMANDLINE


def say(text: str, *, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def say_json(value: object) -> None:
    click.echo(json.dumps(value, default=str))
