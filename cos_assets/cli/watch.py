"""`cos watch`: a task that reports a change in a public page's text."""

import re
from collections.abc import Container
from datetime import datetime
from itertools import count

import click

from cos_assets.cli.options import at_option, json_option, say
from cos_assets.cli.task import opened, remove, run, say_tasks, say_tick, timing_options
from rules.errors import InputError


@click.group()
def watch() -> None:
    """Be told when the text of a public web page changes.

    \b
    Example:
      cos watch add https://immigration.example/processing-times
    """


@watch.command()
@click.argument("url")
@click.option("--name", help="Made from the page's host if unsaid.")
@click.option("--select", default="", metavar="CSS", help='Compare only this part, such as "main table".')
@click.option("--browser", is_flag=True, help="Run the page's scripts, in a headless Chromium.")
@timing_options
@at_option
def add(url: str, name: str | None, browser: bool, at: datetime, **values: str) -> None:
    """Read a page now, and then daily unless you say otherwise.

    Only GET is used, with no credentials. Private, loopback and link-local addresses are refused.

    \b
    Example:
      cos watch add https://immigration.example/processing-times --name visa --select "#partner"
    """
    from cos_assets.tasks.editing import add_task, checked_task
    from cos_assets.tasks.outing import Outing
    from cos_assets.tasks.running import attempt, record
    from resources.watches.browser import browser_program
    from resources.watches.fetch import Fetcher
    from resources.watches.page import check_selector
    from rules.tasks.addresses import target_of
    from rules.tasks.records import Ending, TaskState

    home, settings = opened()
    url = url.strip()
    Fetcher().check(url)
    if values["select"]:
        check_selector(values["select"])
    if browser:
        browser_program()
    if not (values["cron"] or values["every"]):
        values["every"] = "1d"
    for other, each in settings.tasks.items():
        if (each.url, each.select, each.browser) == (url, values["select"], browser):
            raise InputError(f'That page is watched already, as "{other}". Nothing was added.')
    name = name or _free_name(target_of(url).host, {each.lower() for each in settings.tasks})
    added = checked_task(settings, name, {**values, "kind": "watch", "url": url, "browser": browser})
    outing = Outing(home, settings, name, added, at, TaskState(since=at))
    tick = attempt(outing)
    if tick.code in ("fetch_refused", "page_empty", "page_not_text"):
        raise InputError(f"{tick.text} Nothing was added.", tick.code)
    add_task(home, name, added, at)
    say(f'Added the watch "{name}": {added.timing}.')
    say_tick(tick)
    if tick.outcome is Ending.FAILED:
        say(f"It will be tried again. To drop it, run: cos watch remove {name}")
    else:
        record(outing, tick)


@watch.command("list")
@at_option
@json_option
def list_watches(at: datetime, as_json: bool) -> None:
    """List the watches, with their last and next runs.

    \b
    Example:
      cos watch list
    """
    say_tasks(at, as_json, only="watch")


watch.add_command(remove)
watch.add_command(run)


def _free_name(host: str, taken: Container[str]) -> str:
    stem = re.sub(r"[^a-z0-9]+", "-", host.removeprefix("www."))[:34].strip("-") or "page"
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)
