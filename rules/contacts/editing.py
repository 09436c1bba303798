"""Working out the contact that a command or an imported card should leave in the book."""

from collections.abc import Sequence

from rules.contacts.book import Book, Card, Contact
from rules.errors import InputError
from rules.records.base import sha256
from rules.records.routing import Tier


def stated(book: Book, addresses: Sequence[str], name: str, tier: Tier | None) -> Contact:
    """The contact that holds any of these addresses, brought up to date; or else a new one."""
    owners = list(dict.fromkeys(filter(None, map(book.owner, addresses))))
    if len(owners) > 1:
        raise InputError(
            f"These addresses belong to different contacts: {'; '.join(each.label for each in owners)}. "
            "Nothing was changed. To join them, first remove one with: cos contact remove ADDRESS"
        )
    known = owners[0] if owners else _new(book, Card(name=name, addresses=tuple(addresses)))
    update = {"name": name or known.name, "tier": tier or known.tier}
    return known.model_copy(update=update | {"addresses": _joined(book, known, addresses)})


def imported(book: Book, card: Card, tier: Tier) -> Contact | None:
    """None if the card adds nothing. An import changes no tier, name or birthday that is already there."""
    known = _same_person(book, card)
    if known is None:
        if not ((card.birthday or card.anniversary) and card.name) and all(map(book.owner, card.addresses)):
            return None
        known = _new(book, card).model_copy(update={"tier": tier})
    update = {"name": known.name or card.name, "birthday": known.birthday or card.birthday}
    update["anniversary"] = known.anniversary or card.anniversary
    merged = known.model_copy(update=update | {"addresses": _joined(book, known, card.addresses)})
    return None if merged == book.contacts.get(merged.contact_id) else merged


def _same_person(book: Book, card: Card) -> Contact | None:
    """Two people may share a family address, and one must not get the other's tier by it."""
    owners = list(filter(None, map(book.owner, card.addresses)))
    namesakes = book.named(card.name) if card.name else []
    matches = [
        *(owner for owner in owners if owner in namesakes),
        *(owner for owner in owners if not (owner.name and card.name)),
        *(each for each in namesakes if not each.addresses),
        *(each for each in namesakes if len(owners) == len(card.addresses)),
    ]
    return next(iter(matches), None)


def _joined(book: Book, contact: Contact, addresses: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*contact.addresses, *(each for each in addresses if not book.owner(each))]))


def _new(book: Book, card: Card) -> Contact:
    contact_id = sha256(card.model_dump_json())[:10]
    while book.can_undo(contact_id):
        contact_id = sha256(contact_id)[:10]
    return Contact(contact_id=contact_id)
