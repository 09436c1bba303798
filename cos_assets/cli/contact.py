"""`cos contact`. Each change is appended to a ledger, and `cos contact undo` takes it back."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import at_option, date_order_option, json_option, say, say_json
from resources.home import Home
from rules.errors import InputError
from rules.plain_text import counted, one_line

if TYPE_CHECKING:
    from rules.contacts.book import Contact
    from rules.records.settings import DateOrder

_TIERS = ("direct", "priority", "standard", "public", "blocked")
_EFFECTS = {
    "deliver_now": "Their mail is at least review, and gets a brief within minutes while cos up runs.",
    "surface_soon": "Their mail is at least review.",
    "digest": "Their mail waits for the brief.",
    "group": "Their mail shares a line of the brief, unless it is pressing.",
    "audit_only": "Their new mail is only counted, and what is already open stays. To take this back, run: "
    "cos contact undo {address}",
}
_FAULTS_SHOWN = 10


@click.group()
def contact() -> None:
    """Say who your contacts are, and how far you trust them.

    \b
    Example:
      cos contact add ann@example.org --tier priority
    """


@contact.command()
@click.argument("addresses", metavar="ADDRESS...", nargs=-1, required=True)
@click.option("--tier", type=click.Choice(_TIERS, case_sensitive=False), help="For a new contact, standard.")
@click.option("--name", default="", help="What to call them.")
@at_option
@json_option
def add(addresses: tuple[str, ...], tier: str | None, name: str, at: datetime, as_json: bool) -> None:
    """Add one person with all their addresses, or change the contact that has any of them.

    \b
    Example:
      cos contact add ann@example.org ann@club.example --name "Ann Lee" --tier direct
    """
    from resources.config import load_config
    from resources.contacts.store import editing_contacts
    from rules.contacts.book import ContactChange
    from rules.contacts.editing import stated
    from rules.email.boundary import is_work
    from rules.records.routing import Tier

    home, bare = Home.existing(), [_address(each) for each in addresses]
    with editing_contacts(home) as edit:
        after = stated(edit.book, bare, one_line(name, 120), Tier(tier) if tier else None)
        if after != edit.book.contacts.get(after.contact_id):
            edit.make(ContactChange(action="set", at=at, contact=after))
    _tell(home, after, as_json)
    work = load_config(home).settings.work
    for address in (each for each in bare if is_work(each, work)):
        say(f"{address} is a work address. Its mail is never stored, so no tier applies to it.", err=True)


@contact.command()
@click.argument("address")
@click.option("--only", is_flag=True, help="Take just this address from its contact.")
@at_option
def remove(address: str, only: bool, at: datetime) -> None:
    """Remove the contact that has this address. Their mail is then a stranger's.

    \b
    Example:
      cos contact remove ann@club.example --only
    """
    from resources.contacts.store import editing_contacts
    from rules.contacts.book import ContactChange, spelling

    address = _address(address)
    with editing_contacts(Home.existing()) as edit:
        if (known := edit.book.owner(address)) is None:
            raise _unknown(address)
        rest = tuple(each for each in known.addresses if spelling(each) != spelling(address))
        if only and rest:
            edit.make(
                ContactChange(action="set", at=at, contact=known.model_copy(update={"addresses": rest}))
            )
        else:
            edit.make(ContactChange(action="remove", at=at, contact=known))
    say(f"Removed {address if only else known.label}. To take it back, run: cos contact undo {address}")


@contact.command()
@click.argument("address")
@at_option
@json_option
def undo(address: str, at: datetime, as_json: bool) -> None:
    """Take back the last change to a contact. If that lifts a block, what it hid is in the next brief.

    \b
    Example:
      cos contact undo offers@shop.example
    """
    from resources.contacts.store import editing_contacts
    from rules.contacts.book import ContactChange

    home, address = Home.existing(), _address(address)
    with editing_contacts(home) as edit:
        known = edit.book.last_owner(address)
        if known is None or not edit.book.can_undo(known.contact_id):
            raise _unknown(address)
        edit.make(ContactChange(action="undo", at=at, contact=known))
    if after := edit.book.contacts.get(known.contact_id):
        _tell(home, after, as_json)
    else:
        say("null" if as_json else f"{known.label} is no longer a contact.")


@contact.command("list")
@click.option("--tier", type=click.Choice(_TIERS, case_sensitive=False), help="Only this tier.")
@json_option
def list_contacts(tier: str | None, as_json: bool) -> None:
    """List the contacts, by tier and name.

    \b
    Example:
      cos contact list --tier blocked
    """
    from export.text_table import text_table
    from resources.contacts.store import contact_changes
    from rules.contacts.book import Book

    everyone = Book(contact_changes(Home.existing())).contacts.values()
    listed = [each for each in everyone if tier in (None, each.tier)]
    listed.sort(key=lambda each: (_TIERS.index(each.tier), each.label.casefold()))
    if as_json:
        say_json([each.model_dump(mode="json") for each in listed])
    elif listed:
        rows = ((each.tier, each.name, ", ".join(each.addresses), each.birthday) for each in listed)
        say(text_table(("tier", "name", "addresses", "birthday"), rows))
    else:
        say("There is no such contact yet. To add one, see: cos contact add --help")


@contact.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--tier", type=click.Choice(_TIERS), default="standard", help="For those who are new.")
@date_order_option
@at_option
@json_option
def import_contacts(
    file: Path, tier: str, date_order: "DateOrder | None", at: datetime, as_json: bool
) -> None:
    """Import a vCard file, or the CSV that Google or Outlook exports. Importing it again adds nothing.

    \b
    Example:
      cos contact import ~/Downloads/contacts.vcf
    """
    from resources.config import load_config
    from resources.contacts.address_books import read_address_book
    from resources.contacts.store import editing_contacts
    from rules.contacts.book import ContactChange
    from rules.contacts.editing import imported
    from rules.records.routing import Tier

    home = Home.existing()
    found = read_address_book(file, date_order or load_config(home).settings.date_order)
    with editing_contacts(home) as edit:
        before = len(edit.book.contacts)
        for card in found.cards:
            if after := imported(edit.book, card, Tier(tier)):
                edit.make(ContactChange(action="import", at=at, contact=after))
    added, changed = len(edit.book.contacts) - before, len(edit.changes)
    counts = {"added": added, "updated": changed - added, "unchanged": len(found.cards) - changed}
    if as_json:
        say_json(counts | {"without_address": found.empty, "left_out": found.left_out})
        return
    say(f"Contacts: {', '.join(f'{count:,} {what}' for what, count in counts.items())}.")
    if found.empty:
        say(f"Passed over: {counted(found.empty, 'entry', 'entries')} with no mail address or birthday.")
    for fault in found.left_out[:_FAULTS_SHOWN]:
        say(f"Left out. {fault}", err=True)
    if rest := found.left_out[_FAULTS_SHOWN:]:
        say(f"{len(rest):,} more were left out. To see them all, add --json.", err=True)


def _address(text: str) -> str:
    from rules.contacts.book import address_in

    if address := address_in(text):
        return address
    raise InputError(
        f'"{one_line(text, 80)}" is not an address such as ann@example.org. Nothing was changed.'
    )


def _unknown(address: str) -> InputError:
    return InputError(f"No contact has the address {address}. To list them, run: cos contact list")


def _tell(home: Home, contact: "Contact", as_json: bool) -> None:
    from resources.contacts.store import load_policy

    policy, warnings = load_policy(home)
    for warning in warnings:
        say(warning.text, err=True)
    if as_json:
        say_json(contact.model_dump(mode="json"))
    else:
        effect = _EFFECTS[policy.tiers[contact.tier]].format(address=next(iter(contact.addresses), "ADDRESS"))
        say(f"{contact.label} is {contact.tier}. {effect}")
