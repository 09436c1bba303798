"""The operator's word on an item. Each command appends one correction, and `cos undo` takes it back."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from typing import TYPE_CHECKING, TypeVar

import click

from cos_assets.cli.items import opened_items
from cos_assets.cli.options import Day, at_option, json_option, say, say_json
from rules.errors import InputError
from rules.plain_text import one_line

if TYPE_CHECKING:
    from rules.items.item import Item
    from rules.records.correction import Correction

F = TypeVar("F", bound=Callable[..., None])


def _on_an_item(command: F) -> F:
    return click.argument("item_id", metavar="ID")(at_option(json_option(command)))


@click.command()
@_on_an_item
def done(item_id: str, at: datetime, as_json: bool) -> None:
    """Close an item. A later failure, demand or new date brings it back.

    \b
    Example:
      cos done k3f9
    """
    _correct(item_id, "done", None, at, as_json)


@click.command()
@_on_an_item
@click.option("--until", type=Day(), required=True, help="The day on which it comes back.")
def snooze(item_id: str, until: date, at: datetime, as_json: bool) -> None:
    """Put an item aside until a day. A later failure, demand or new date brings it back sooner.

    \b
    Example:
      cos snooze k3f9 --until 2026-08-03
    """
    _correct(item_id, "snooze", until, at, as_json)


@click.command()
@_on_an_item
@click.argument("day", metavar="DATE", type=Day())
def due(item_id: str, day: date, at: datetime, as_json: bool) -> None:
    """Give an item its due date, where the mail had none or it was misread.

    \b
    Example:
      cos due k3f9 2026-08-14
    """
    _correct(item_id, "due", day, at, as_json)


@click.command("not-important")
@_on_an_item
def not_important(item_id: str, at: datetime, as_json: bool) -> None:
    """Close an item, and make later notices of its sort from its sender notes.

    Bills, legal mail, deadlines and anything at act are still shown.

    \b
    Example:
      cos not-important k3f9
    """
    _correct(item_id, "not-important", None, at, as_json)


@click.command()
@_on_an_item
def always(item_id: str, at: datetime, as_json: bool) -> None:
    """Always tell me: show all later mail from this item's sender, at review or above.

    \b
    Example:
      cos always k3f9
    """
    _correct(item_id, "always", None, at, as_json)


@click.command()
@_on_an_item
def undo(item_id: str, at: datetime, as_json: bool) -> None:
    """Take back your last correction of an item, or reopen one that the wrong receipt or reply closed.

    \b
    Example:
      cos undo k3f9
    """
    _correct(item_id, "undo", None, at, as_json)


def _correct(item_id: str, name: str, day: date | None, at: datetime, as_json: bool) -> None:
    from export.item_report import item_row
    from resources.message_receipts import record_steps
    from resources.publications import receipts
    from rules.contacts.receipts import item_steps
    from rules.items.correcting import correction_for
    from rules.records.correction import Action

    home, store, settings, as_of = opened_items(at)
    before = store.item(item_id, settings, as_of)
    today = min(at, as_of).astimezone(settings.zone).date()
    if name == Action.SNOOZE and day and day <= today:
        raise InputError(f"{day} is not after today, {today}. Nothing was changed. Give a later day.")
    receipt = receipts(home).last()
    # A brief that failed after recording its evidence has no receipt, yet `cos items` shows that evidence.
    sequence = max(receipt.sequence if receipt else 0, *(piece.sequence for piece in before.evidence))
    correction = correction_for(before, Action(name), day, at, sequence)
    if correction:
        store.correct(correction)
    after = store.item(item_id, settings, as_of)
    if correction:
        with suppress(OSError, sqlite3.Error):  # the correction stands, and the next brief records this
            record_steps(home, at, list(item_steps(after)))
    if as_json:
        made = correction.model_dump(mode="json") if correction else None
        say_json({"correction": made, "item": item_row(after)})
    else:
        say(_report(correction, before, after))


def _report(correction: "Correction | None", before: "Item", after: "Item") -> str:
    from export.item_report import standing_of, what_was_done
    from rules.items.corrections import in_force

    lines = [f"{before.id}  {one_line(before.title, 120)}"]
    if correction is None:
        return f"{lines[0]}\nNothing needed changing. It is {standing_of(after)}."
    if correction.action == "undo":
        lines.append(f"Undone: you had {what_was_done(in_force(before.corrections)[-1])}.")
    else:
        lines.append(f"You {what_was_done(correction)}.")
    if correction.action in ("undo", "due", "reopen"):
        lines.append(f"It is now {standing_of(after)}.")
    if correction.action == "always":
        lines.append(f"Later mail from {one_line(', '.join(after.lead.correspondents))} is at least review.")
    if after.snoozed_until and after.deadline and after.deadline < after.snoozed_until:
        lines.append(f"Take care: its date, {after.deadline}, is before the snooze ends.")
    lines.append("The next brief will follow this.")
    if correction.action != "undo":
        lines[-1] += f" To take it back, run: cos undo {before.id}"
    return "\n".join(lines)
