"""`cos sql`: questions to the ledgers and artefacts."""

import sys
import textwrap
import unicodedata
from dataclasses import asdict

import click

from cos_assets.cli.options import json_option, say, say_json
from rules.errors import InputError

MOST_QUERY_BYTES = 1_000_000
_SHOWN_ROWS = 1000


@click.command()
@click.argument("query", required=False)
@json_option
def sql(query: str | None, as_json: bool) -> None:
    """Run one DuckDB query on the stored runs, mail, findings and briefs. It can change nothing.

    With no QUERY, list the views and their columns. With -, read the query from standard input.

    \b
    Example:
      cos sql "select ran_at, result, seconds from runs order by ran_at desc limit 5"
      cos sql "select sender, count(*) as n from findings group by 1 order by 2 desc" --json
    """
    from export.text_table import text_table
    from resources.home import Home
    from resources.warehouse.query import ask, views

    home = Home.locate()
    if not home.exists():
        say(
            f"There is no data home at {home.root}, so every view is empty. Make one with: cos init", err=True
        )
    if query is None and as_json:
        say_json([asdict(view) for view in views(home)])
    elif query is None:
        for view in views(home):
            say(f"{view.name}\n{_indented(view.purpose)}\n{_indented(', '.join(view.columns))}\n")
    elif as_json:
        answer = ask(home, _typed(query))
        say_json([dict(zip(answer.columns, row, strict=True)) for row in answer.rows])
    else:
        answer = ask(home, _typed(query))
        say(text_table(answer.columns, answer.rows[:_SHOWN_ROWS]))
        if len(answer.rows) > _SHOWN_ROWS:
            say(
                f"These are the first {_SHOWN_ROWS:,} of {len(answer.rows):,} rows. --json gives all.",
                err=True,
            )


def _typed(query: str) -> str:
    from resources.config import typed_text

    piped = sys.stdin.buffer.read(MOST_QUERY_BYTES + 1) if query == "-" else b""
    if max(len(piped), len(query)) > MOST_QUERY_BYTES:
        raise InputError(f"The query is over {MOST_QUERY_BYTES:,} bytes. Nothing was run.")
    text = typed_text(piped) if query == "-" else query
    if "\0" in text or text.encode(errors="replace").decode() != text:
        raise InputError("The query is not text in UTF-8. Nothing was run.")
    return unicodedata.normalize("NFC", text)  # as stored mail is


def _indented(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="  ", subsequent_indent="  ")
