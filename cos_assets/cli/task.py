"""`cos task`: watchdogs, the heartbeat and digests, on a schedule of the operator's own."""

import os
import shlex
import shutil
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from cos_assets.cli.options import at_option, at_was_given, json_option, say, say_json
from resources.home import Home
from rules.errors import InputError
from rules.plain_text import one_line

if TYPE_CHECKING:
    from rules.records.settings import Settings
    from rules.tasks.records import Tick

F = TypeVar("F", bound=Callable[..., None])
_BUILT_IN = {"heartbeat": "1h", "digest": "1w"}  # each with its usual interval


def timing_options(command: F) -> F:
    cron = click.option(
        "--cron", default="", metavar="FIELDS", help='In your zone, such as "30 7 * * mon-fri".'
    )
    every = click.option("--every", default="", metavar="INTERVAL", help="Such as 15m, 6h, 1d or 2w.")
    level = click.option(
        "--level",
        type=click.Choice(["review", "act"]),
        default="review",
        help="Of its items; review if unsaid.",
    )
    return cron(every(level(command)))


def opened() -> tuple[Home, "Settings"]:
    from resources.config import load_config

    home = Home.existing()
    config = load_config(home)
    for warning in config.warnings:
        say(warning.text, err=True)
    return home, config.settings


@click.group()
def task() -> None:
    """Schedule a script of your own, the heartbeat, or a digest.

    \b
    Example:
      cos task add disk --every 6h --script ~/bin/check-disk
    """


@task.command()
@click.argument("name")
@click.argument("arguments", metavar="[-- COMMAND...]", nargs=-1)
@click.option("--script", metavar="PATH", help="The program to run. Its arguments go after --.")
@click.option("--heartbeat", "kind", flag_value="heartbeat", help="Ask whether anything needs attention.")
@click.option("--digest", "kind", flag_value="digest", help="Put a digest of runs and spend in the inbox.")
@timing_options
@click.option("--timeout", type=click.IntRange(1, 1800), default=60, show_default=True, help="In seconds.")
@at_option
def add(
    name: str,
    arguments: tuple[str, ...],
    script: str | None,
    kind: str | None,
    timeout: int,
    at: datetime,
    **values: str,
) -> None:
    """Add a task. A running `cos up` picks it up by itself.

    A script runs with no shell, no secrets and a timeout. If it prints nothing, nothing happens. What it
    prints becomes an item, and its failure an alert.

    \b
    Examples:
      cos task add disk --cron "0 8 * * *" --script ~/bin/check-disk -- --above 90
      cos task add heartbeat --every 1h
    """
    from cos_assets.tasks.editing import add_task, checked_task

    home, settings = opened()
    command = [script, *arguments] if script else list(arguments)
    kind = kind or (name if name in _BUILT_IN and not command else "watchdog")
    if not (values["cron"] or values["every"]):
        values["every"] = _BUILT_IN.get(kind, "")
    if command:
        command[0] = _program(command[0])
    added = checked_task(settings, name, {**values, "kind": kind, "command": command, "seconds": timeout})
    add_task(home, name, added, at)
    say(f'Added the {kind} "{name}": {added.timing}. To try it now, run: cos task run {name}')


@task.command("list")
@at_option
@json_option
def list_tasks(at: datetime, as_json: bool) -> None:
    """List the tasks and watches, with their last and next runs.

    \b
    Example:
      cos task list
    """
    say_tasks(at, as_json)


@task.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove it from the schedule. What it has found stays.

    \b
    Example:
      cos task remove disk
    """
    from cos_assets.tasks.editing import remove_task

    remove_task(*opened(), name)
    say(f'Removed "{name}".')


@task.command()
@click.argument("name")
@at_option
@json_option
def run(name: str, at: datetime, as_json: bool) -> None:
    """Run it now, and record what it finds. The exit status is 1 if it fails.

    \b
    Example:
      cos task run disk
    """
    from cos_assets.tasks.editing import named_task
    from cos_assets.tasks.running import run_task

    home, settings = opened()
    named_task(settings, name)
    tick = run_task(home, settings, name, at)
    if tick.wants_brief:
        from cos_assets.launch import launch_brief

        given = at_was_given()
        launch_brief(home, at if given else None, "heartbeat")
    if as_json:
        say_json(tick.model_dump(mode="json"))
    else:
        say_tick(tick)
    if tick.outcome == "failed":
        raise SystemExit(1)


def say_tick(tick: "Tick") -> None:
    published = ["A brief was published early. To read it, run: cos brief"] * tick.wants_brief
    say("\n".join([f"{tick.task}: {tick.text}", *(f"  {line}" for line in tick.details), *published]))


def say_tasks(at: datetime, as_json: bool, only: str = "") -> None:
    from export.text_table import text_table
    from resources.tasks.store import state_of
    from rules.gaps import local_time
    from rules.tasks.due import due_slot, next_time

    home, settings = opened()
    rows, table = [], []
    for name, each in settings.tasks.items():
        if only and each.kind != only:
            continue
        state = state_of(home, name, at)
        due, following = bool(due_slot(each, state, settings, at)), next_time(each, state, settings, at)
        ran = state.model_dump(mode="json", include={"ran_at", "outcome", "failures"})
        coming = {"due": due, "next_run": f"{following:%Y-%m-%dT%H:%M:%SZ}"}
        rows.append({"name": name, **each.model_dump(mode="json"), **ran, **coming})
        last = f"{local_time(settings, state.ran_at)}, {state.outcome}" if state.ran_at else "never"
        what = each.url or shlex.join(each.command)
        table.append(
            [name, each.kind, each.timing, last, "due" if due else local_time(settings, following), what]
        )
    if as_json:
        say_json(rows)
    elif table:
        say(text_table(["name", "kind", "when", "last run", "next run", "what"], table))
    else:
        say(f"There are none. To add one, see: cos {only or 'task'} add --help")


def _program(typed: str) -> str:
    """Its full path, since a service has another PATH and another working folder."""
    path = Path(os.path.expanduser(typed))  # noqa: PTH111 (pathlib raises for an unknown user)
    if os.path.isfile(path) and os.access(path, os.X_OK):  # noqa: PTH113 (this never raises)
        return str(path.absolute())
    if found := shutil.which(typed):
        return str(Path(found).absolute())
    shown = one_line(typed)
    if os.path.isfile(path):  # noqa: PTH113
        raise InputError(f"{shown} is not executable. Nothing was added. Run: chmod +x {shlex.quote(shown)}")
    raise InputError(
        f'There is no program "{shown}". Nothing was added. No shell is used, so give the program and each '
        "argument apart, as in: cos task add NAME --every 1h -- sh -c 'df -h | grep 9.%'"
    )
