"""`cos inbox`: every warning, alert, digest and proposal, kept until it is acknowledged."""

from datetime import datetime
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import at_option, json_option, say, say_json
from resources.home import Home
from rules.errors import InputError
from rules.plain_text import counted, one_line

if TYPE_CHECKING:
    from resources.inbox import Inbox
    from rules.records.inbox import InboxEntry


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def inbox(context: click.Context, as_json: bool) -> None:
    """Read and acknowledge warnings, alerts, digests and proposals. Alone, it lists what is unread.

    \b
    Example:
      cos inbox
    """
    if context.invoked_subcommand is None:
        context.invoke(list_entries, as_json=as_json)


@inbox.command("list")
@click.option("--all", "everything", is_flag=True, help="Also list what has been acknowledged.")
@json_option
def list_entries(everything: bool, as_json: bool) -> None:
    """List the unread entries, newest first.

    \b
    Example:
      cos inbox list --all
    """
    box = _opened()
    read = box.read_ids()
    entries = list(box.newest_first()) if everything else box.unread()
    if as_json:
        say_json([_row(entry, read) for entry in entries])
        return
    for entry, when in zip(entries, _times(entries), strict=True):
        state = " (read)" if entry.entry_id in read else ""
        say(f"{entry.entry_id}  {when}  {entry.kind:9}  {one_line(entry.notice.text, 160)}{state}")
    if not entries:
        say("The inbox is empty." if everything else "Nothing is unread.")


@inbox.command()
@click.argument("entry_id", metavar="ID")
@json_option
def show(entry_id: str, as_json: bool) -> None:
    """Show one entry in full. It stays unread until you acknowledge it.

    \b
    Example:
      cos inbox show 7kq2xd
    """
    box = _opened()
    entry, read = box.entry(entry_id), box.read_ids()
    if as_json:
        say_json(_row(entry, read))
        return
    state = "read" if entry.entry_id in read else "unread"
    heading = f"{entry.entry_id}  {_times([entry])[0]}  {entry.kind}, {state}"
    say("\n".join([heading, entry.notice.text, *(f"  {line}" for line in entry.details)]))


@inbox.command()
@click.argument("entry_ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Acknowledge all that is unread.")
@at_option
@json_option
def ack(entry_ids: tuple[str, ...], everything: bool, at: datetime, as_json: bool) -> None:
    """Mark entries as read. Nothing is deleted, and doing it twice changes nothing.

    \b
    Example:
      cos inbox ack 7kq2xd
    """
    if bool(entry_ids) == everything:
        raise InputError("Name the entries to acknowledge, or give --all. To see them, run: cos inbox list")
    box = _opened()
    acked = box.ack(entry_ids or [entry.entry_id for entry in box.unread()], at)
    left = len(box.unread())
    if as_json:
        say_json({"acked": acked, "unread": left})
    else:
        done = f"Marked {counted(len(acked), 'entry', 'entries')} as read." if acked else "Already read."
        say(f"{done} Unread: {left:,}.")


@inbox.command()
@json_option
def count(as_json: bool) -> None:
    """Print the number of unread entries.

    \b
    Example:
      cos inbox count
    """
    unread = len(_opened().unread())
    say_json({"unread": unread} if as_json else unread)


def _opened() -> "Inbox":
    from resources.inbox import Inbox

    return Inbox(Home.existing())


def _row(entry: "InboxEntry", read: set[str]) -> dict[str, object]:
    return entry.row().model_dump(mode="json") | {"read": entry.entry_id in read}


def _times(entries: list["InboxEntry"]) -> list[str]:
    from resources.config import load_config

    zone = load_config(Home.existing()).settings.zone
    return [f"{entry.at.astimezone(zone):%Y-%m-%d %H:%M}" for entry in entries]
