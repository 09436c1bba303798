"""`cos receipts`: what became of each message."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import json_option, say, say_json
from resources.home import Home
from rules.errors import InputError
from rules.plain_text import one_line

if TYPE_CHECKING:
    from rules.contacts.receipts import MessageReceipt

_STATES = "received routed surfaced digested task_created replied delegated blocked handled failed"
_NEWEST = 50
_SHORTEST_ID = 8


@click.command()
@click.argument("wanted", metavar="[ID]", default="")
@click.option("--state", type=click.Choice(_STATES.split()), metavar="STATE", help=f"One of: {_STATES}.")
@click.option("--audit", is_flag=True, help="Show audit events: these, and each change to a contact.")
@click.option("--all", "everything", is_flag=True, help=f"Show more than the newest {_NEWEST}, as JSON does.")
@json_option
def receipts(wanted: str, state: str | None, audit: bool, everything: bool, as_json: bool) -> None:
    """Show each change in the state of your messages, oldest first.

    ID narrows it to an item, a message (by its id here, or its Message-ID), or a sender's address.

    \b
    Example:
      cos receipts k3f9
    """
    from resources.config import load_config
    from resources.contacts.store import contact_changes
    from resources.message_receipts import message_receipts
    from rules.contacts.audit_events import contact_events, receipt_event

    home = Home.existing()
    found = list(message_receipts(home))
    found = [
        each for each in (_about(home, wanted, found) if wanted else found) if state in (None, each.state)
    ]
    if audit:
        changes = () if wanted or state else contact_events(contact_changes(home))
        events = sorted([*changes, *map(receipt_event, found)], key=lambda each: each.created_at)
        rows = [event.model_dump(mode="json") for event in events]
        columns = ["event_type", "actor", "summary"]
    else:
        rows = [
            each.model_dump(mode="json", exclude={"schema_name", "topic_hash", "dated"}) for each in found
        ]
        columns = ["message_id", "from", "state", "state_detail", "item_id"]
    if as_json:
        say_json(rows)
        return
    from export.text_table import text_table

    zone, shown = load_config(home).settings.zone, rows if everything or wanted else rows[-_NEWEST:]
    lines = (
        [
            f"{datetime.fromisoformat(row['created_at']).astimezone(zone):%Y-%m-%d %H:%M}",
            *map(row.get, columns),
        ]
        for row in shown
    )
    say(text_table(["when", *columns], lines) if shown else "There are no such receipts yet.")
    if len(shown) < len(rows):
        say(f"These are the newest {len(shown)} of {len(rows):,}. For the rest, add --all.")


def _about(home: Home, typed: str, everything: Sequence["MessageReceipt"]) -> list["MessageReceipt"]:
    from resources.config import load_config
    from resources.item_store import ItemStore

    wanted = typed.strip().strip("<>").lower()
    start = wanted.removeprefix("email:")
    ids = {
        each.message_id
        for each in everything
        if wanted in (each.sender, each.original_id.lower())
        or (len(start) >= _SHORTEST_ID and each.message_id.partition(":")[2].startswith(start))
    }
    if not ids:
        store = ItemStore(home)
        try:
            item = store.item(typed, load_config(home).settings, store.briefs[-1])
        except (InputError, IndexError):
            text = f'No message, sender or item is known as "{one_line(typed, 80)}". Run: cos receipts'
            raise InputError(text) from None
        ids = {piece.finding.source_id for piece in item.evidence}
    return [each for each in everything if each.message_id in ids]
