"""The address book, folded from an append-only list of changes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

from pydantic import Field

from rules.records.base import Instant, Record
from rules.records.routing import Tier

_ADDRESS = re.compile(r"""[^\s<>,;:()\[\]"@\x00-\x1f\x7f-\x9f]{1,64}@[\w-]+(?:\.[\w-]+)*""")
_ANGLED = re.compile(r"<([^<>]*)>\s*$")


class Card(Record):
    """A person, as an address book describes them."""

    name: str = ""
    addresses: tuple[str, ...] = ()
    birthday: str | None = None  # 1984-03-09, or --03-09 without its year
    anniversary: str | None = None


class Contact(Card):
    contact_id: str
    tier: Tier = Tier.STANDARD

    @property
    def label(self) -> str:
        return self.name or ", ".join(self.addresses)


class ContactChange(Record):
    """A contact as it stood after the change, or as it last stood before a removal."""

    schema_name: str = Field("contact-change/v1", alias="schema")
    action: Literal["set", "import", "remove", "undo"]
    at: Instant
    contact: Contact


def address_in(text: str) -> str | None:
    """The bare address in "Ann <Ann@example.org>", "mailto:ann@example.org" and the like."""
    angled = _ANGLED.search(text)
    bare = (angled[1] if angled else text).strip().lower().removeprefix("mailto:").strip("'\" ,;.")
    return bare if len(bare) <= 254 and _ADDRESS.fullmatch(bare) else None


class Book:
    """An address belongs to one contact at most."""

    def __init__(self, changes: Iterable[ContactChange] = ()) -> None:
        self.contacts: dict[str, Contact] = {}
        self._owners: dict[str, Contact] = {}
        self._namesakes: defaultdict[str, dict[str, Contact]] = defaultdict(dict)
        self._versions: defaultdict[str, list[Contact | None]] = defaultdict(list)
        self._last_owners: dict[str, Contact] = {}
        for change in changes:
            self.apply(change)

    def owner(self, address: str) -> Contact | None:
        return self._owners.get(spelling(address))

    def last_owner(self, address: str) -> Contact | None:
        """Also finds a contact that was removed."""
        return self.owner(address) or self._last_owners.get(spelling(address))

    def named(self, name: str) -> list[Contact]:
        return list(self._namesakes.get(name.casefold(), {}).values())

    def can_undo(self, contact_id: str) -> bool:
        return bool(self._versions.get(contact_id))

    def apply(self, change: ContactChange) -> None:
        contact_id = change.contact.contact_id
        versions = self._versions[contact_id]
        if change.action == "undo":
            del versions[-1:]
        else:
            versions.append(None if change.action == "remove" else change.contact)
        if old := self.contacts.pop(contact_id, None):
            del self._namesakes[old.name.casefold()][contact_id]
            for address in map(spelling, old.addresses):
                self._owners.pop(address, None)
        if versions and (new := versions[-1]):
            # An undo may bring back an address that another contact has taken since.
            free = tuple(address for address in new.addresses if not self.owner(address))
            new = new if free == new.addresses else new.model_copy(update={"addresses": free})
            self.contacts[contact_id] = self._namesakes[new.name.casefold()][contact_id] = new
            self._owners |= dict.fromkeys(map(spelling, free), new)
        self._last_owners |= dict.fromkeys(map(spelling, change.contact.addresses), change.contact)


def spelling(address: str) -> str:
    """Mail spells an international domain in Punycode, and people don't."""
    if not address.isascii():
        local, _, domain = address.rpartition("@")
        with suppress(UnicodeError):
            return f"{local}@{domain.encode('idna').decode()}"
    return address
