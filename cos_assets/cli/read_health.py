"""`cos read health`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import date_order_option, json_option, say, say_json
from rules.errors import InputError

if TYPE_CHECKING:
    from rules.records.settings import DateOrder


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@date_order_option
@json_option
def health(file: Path, date_order: "DateOrder | None", as_json: bool) -> None:
    """List the daily values in a CSV file of measurements, or in an Apple Health export or its zip.

    \b
    Example:
      cos read health blood-pressure.csv --json
    """
    from export.text_table import text_table
    from resources.health.reader import read_measurements

    try:
        values, remark = read_measurements(file, date_order)
    except InputError as error:
        raise InputError(f"{file} was not read: {str(error).rstrip('.')}.") from None
    if as_json:
        say_json({"values": [each.model_dump(mode="json") for each in values]})
    else:
        rows = ((str(each.day), each.measure, str(each.value), each.unit, each.readings) for each in values)
        say(text_table(("day", "measure", "value", "unit", "readings"), rows))
    if remark:
        say(remark, err=True)
