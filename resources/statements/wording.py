"""What one line's words say of the way its money went."""

import re
from enum import Enum, auto

from resources.statements.words import folded, has, is_one_of, phrase_in

# A card network's name for a shop: a processor's star, a branch's number, a web address or a helpline.
_DESCRIPTOR = re.compile(r"\b[A-Z]{2,8} ?\* ?[A-Z]|[A-Z] #\d{2,}|\w\.(?:COM|CO\.UK)\b|\b8\d\d-\d{3}-\d{4}\b")
_LAST_CODE = re.compile(r"\S+ +\S+ +([A-Z]{2,3})$")


class Wording(Enum):
    PAID_OFF = auto()  # "Payment received, thank you"
    GIVEN_BACK = auto()
    CARD_CHARGE = auto()
    BARE_PAYMENT = auto()  # to nobody, where a current account's would name the payee
    TAKINGS = auto()  # a seller's, whether they leave the platform or reach the bank
    PAID_OUT = auto()
    INCOME = auto()
    BILLED = auto()  # rent or an invoice, which a card seldom pays
    CREDITED = auto()
    TRANSFER = auto()
    CHAIN = auto()
    SHOP = auto()
    SPENT = auto()
    PAYMENT = auto()
    PLACE = auto()
    NOTHING = auto()


def hint(text: str) -> int:
    """1 if the words suggest money in, -1 if money out, and else 0."""
    return has(text, "earning", "card_payment") - has(text, "spending")


def wording_of(text: str, told: str) -> Wording:
    """`text` is all that the line says, and `told` its description. The most telling wording wins."""
    way = hint(text)
    found = (
        (Wording.PAID_OFF, has(text, "card_payment")),
        (Wording.GIVEN_BACK, has(text, "giving_back")),
        (Wording.CARD_CHARGE, has(text, "card_charge")),
        (Wording.BARE_PAYMENT, _names_no_payee(told)),
        (Wording.TAKINGS, has(text, "takings")),
        (Wording.PAID_OUT, has(text, "paying_out") and way <= 0),
        (Wording.INCOME, has(text, "income")),
        (Wording.BILLED, has(text, "billed") and not has(text, "shop")),
        (Wording.CREDITED, way > 0),
        (Wording.TRANSFER, has(text, "transfer")),
        (Wording.CHAIN, chain_in(text)),
        (Wording.SHOP, has(text, "shop")),
        (Wording.SPENT, way < 0),
        (Wording.PAYMENT, has(text, "any_payment")),
        (Wording.PLACE, _is_placed(told)),
    )
    return next((wording for wording, fits in found if fits), Wording.NOTHING)


def chain_in(text: str) -> str:
    """In lower case, "McDonald's" is not taken for two words."""
    return phrase_in(text.lower(), "chain")


def payee_of(told: str) -> str:
    """Without the numbers that differ from one line to the next."""
    return " ".join(word for word in folded(told).split() if not re.search(r"\d", word))


def _names_no_payee(told: str) -> bool:
    words = payee_of(told).replace("thank you", "thanks").split()
    return has(told, "any_payment") and all(is_one_of(word, "any_payment", "settling") for word in words)


def _is_placed(told: str) -> bool:
    code = _LAST_CODE.search(told[-60:])
    return bool((code and is_one_of(code[1], "region")) or has(told, "town") or _DESCRIPTOR.search(told))
