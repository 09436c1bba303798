"""The digest of runs, coverage and spend, as text."""

from collections.abc import Iterator
from datetime import datetime, tzinfo
from typing import Any

from export.text_table import text_table
from rules.plain_text import counted, one_line

_COLUMNS = ("due", "missed", "runs", "briefs", "confirmed", "warnings", "messages", "tokens")


def digest_text(digest: dict[str, Any], zone: tzinfo) -> str:
    lines = [
        f"From {_local(digest['since'], zone)} to {_local(digest['until'], zone)}",
        f"Runs: {digest['runs']:,}, of which {digest['short_runs']:,} fell short. "
        f"Briefs: {digest['briefs']:,} published, {digest['due']:,} due, {digest['missed']:,} missed.",
        *_coverage(digest["coverage"], zone),
        *_spend(digest["spend"]["models"]),
    ]
    if days := digest["days"]:
        rows = ([f"{day['day']:%a %Y-%m-%d}", *(day[name] for name in _COLUMNS)] for day in days)
        lines += ["", text_table(["day", *_COLUMNS], rows)]
    return "\n".join(lines)


def _coverage(sources: list[dict[str, Any]], zone: tzinfo) -> Iterator[str]:
    if not sources:
        yield "Coverage: no source is set up."
    for source in sources:
        last = source["confirmed_through"]
        yield (
            f'Coverage of "{source["source"]}": {source["confirmed"]:,} of '
            f"{counted(source['collections'], 'collection')} confirmed"
            + (f", the last on {_local(last, zone)}" if last else "")
            + f"; {counted(source['stored'], 'message')} stored, "
            + f"{source['work_excluded']:,} left out as work."
        )


def _spend(models: list[dict[str, Any]]) -> Iterator[str]:
    if not models:
        yield "Spend: nothing, as no model was called."
    for model in models:
        tokens = model["input_tokens"] + model["output_tokens"]
        bound = "at most " if model["estimated_calls"] else ""
        yield (
            f"Spend on {one_line(model['model'], 60)}: {counted(model['calls'], 'call')}, "
            f"{bound}{counted(tokens, 'token')}, {model['cost']:f} {model['currency']}."
        )


def _local(moment: datetime, zone: tzinfo) -> str:
    local = moment.astimezone(zone)
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M}"
