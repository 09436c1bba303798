"""`cos read`: show what one file says. It needs no data home and stores nothing."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import date_order_option, json_option, purchases_option, say, say_json
from cos_assets.cli.read_calendar import calendar
from cos_assets.cli.read_health import health

if TYPE_CHECKING:
    from rules.records.settings import DateOrder


@click.group()
def read() -> None:
    """Show how a file is read, without storing anything.

    \b
    Example:
      cos read statement ~/Downloads/export.csv
    """


read.add_command(calendar)
read.add_command(health)


@read.command()
@click.argument("file", type=click.Path(path_type=Path))
@date_order_option
@purchases_option
@json_option
def statement(
    file: Path, date_order: "DateOrder | None", purchases_positive: bool | None, as_json: bool
) -> None:
    """List the transactions of a bank's export, with money in positive.

    It reads CSV, Excel, OFX, QFX, QIF, CAMT and MT940, whatever the file is called.

    \b
    Example:
      cos read statement export.csv --date-order dmy --json
    """
    from export.text_table import text_table
    from resources.statements import read_statement
    from rules.plain_text import counted, one_line

    found = read_statement(file, date_order, purchases_positive)
    booked = [each for each in found.transactions if not each.pending]
    pending = [each for each in found.transactions if each.pending]
    if as_json:
        lines = {"transactions": booked, "pending": pending}
        say_json(
            found.model_dump(mode="json", exclude={"transactions"})
            | {name: [each.model_dump(mode="json") for each in group] for name, group in lines.items()}
        )
        return
    rows = [
        (
            f"{each.date}",
            f"{each.amount:,}",
            each.currency,
            "(pending) " * each.pending + one_line(each.description, 70),
        )
        for each in found.transactions
    ]
    if rows:
        say(text_table(("date", "amount", "currency", "description"), rows))
    say(f"{counted(len(booked), 'transaction')}." + " The balances agree." * bool(found.balances_agree))
    for remark in found.remarks:
        say(remark, err=True)
