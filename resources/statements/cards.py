"""Whether bare amounts are a card's, with purchases positive. No format says, so the clues are weighed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from resources.statements.words import folded, has, is_one_of, phrase_in

POSITIVE_FLAG, NEGATIVE_FLAG = "--purchases-positive", "--purchases-negative"
IF_PURCHASES = f"If they are purchases, say so with {POSITIVE_FLAG}."
TURNED = (
    "Purchases are positive in this file, as on a card's statement, so the signs were turned round. "
    f"If that is wrong, say so with {NEGATIVE_FLAG}."
)
IN_DOUBT = f"The positive amounts were read as money in, though little shows it. {IF_PURCHASES}"
_AGAINST_THE_FLAG = (
    "The signs were turned round as asked, so most lines are now money in. "
    "If purchases are negative in this file, read it without that setting."
)
_CARD_NUMBER = re.compile(
    r"(?<!\d)[3-6]\d{3}[\d -]{0,4}[x*•][x*• -]{3,}\d{4}(?!\d)|(?:[x*•]{4}[ -]?){3}\d{4}", re.I
)
# Card networks end a shop's name with its town and its state or province.
_PLACE = re.compile(r"\S+ +\S+ +([A-Z]{2,3})$")


def hint(text: str) -> int:
    """1 if the words suggest money in, -1 if money out, and else 0."""
    return has(text, "earning", "card_payment") - has(text, "spending")


@dataclass
class Clues:
    amounts: Sequence[Decimal]  # as written
    texts: Sequence[str]  # all that each line says
    told: Sequence[str]  # each line's description alone
    headings: Sequence[str] = ()
    above: str = ""  # what the file says of the account
    has_balance: bool = False

    def is_card(self) -> bool:
        plus, minus = self._plus, self._minus
        if any(has(text, "card_payment") for text in plus):
            return False
        earned, paid_off = sum(map(hint, plus)), [has(text, "card_payment") for text in minus]
        if not plus:
            return bool(minus) and all(paid_off)
        if any(paid_off) and earned * 2 < len(plus):
            return len(plus) >= len(minus) or all(hint(text) >= 0 for text in minus)
        if earned > 0:
            return False
        return not self._other_account and (self._by_wording() or self._by_weight())

    def in_doubt(self) -> bool:
        """Whether a file that is not plainly a card's may still be one."""
        plus, minus = self._plus, self._minus
        if any(has(text, "card_payment") for text in plus):
            return False
        if len(plus) < len(minus):
            returned = sum(has(text, "giving_back", "card_payment") for text in minus)
            return returned * 2 >= len(minus) and not self.has_balance
        if not plus or sum(map(hint, plus)) * 3 >= len(plus):
            return False
        if self._names_a_card or any(map(self._shopping, self._lines(1))):
            return True
        spent = sum(hint(self.texts[at]) < 0 or self._shopping(at) for at in self._lines(-1))
        return not (self.has_balance or self._other_account or spent >= len(plus))

    def _by_wording(self) -> bool:
        plus, minus = self._plus, self._minus
        more = len(plus) > len(minus)
        only_settled = bool(minus) and all(map(self._settles, self._lines(-1)))
        if more and not self.has_balance and (self._several_shops() or only_settled):
            return True
        if not all(hint(text) > 0 or (has(text, "any_payment") and not hint(text)) for text in minus):
            return False
        if self._headed("card_heading") or (minus and more and self._headed("card")):
            return True
        return bool(minus) and sum(hint(text) < 0 for text in plus) > max(1, len(plus) / 2)

    def _by_weight(self) -> bool:
        """Clues that prove nothing alone. Any two do, unless the negative lines look like the spending."""
        plus, minus = self._lines(1), self._lines(-1)
        bought = {self.told[at] for at in plus if self._shopping(at)}
        given_back = any(has(text, "giving_back") for text in self._minus)
        if len(plus) < len(minus) or (len(plus) == len(minus) and not (bought or given_back)):
            return False
        if any(hint(self.texts[at]) < 0 and not self._settles(at) for at in minus):
            return False
        if any(map(self._shopping, minus)) and not (bought and sum(self.amounts) > 0):
            return False
        payees = {self.told[at] for at in plus}
        clues = (
            self._names_a_card,
            self._headed("card_like", "card_heading"),
            len(bought) * 3 >= len(payees),
            len(bought) > 2,
            given_back or any(map(self._settles, minus)) or (len(payees) > 1 and self._part_refunded()),
            len(plus) > len(minus) and len(payees) > 1 and not self.has_balance,
        )
        return sum(clues) >= 2

    def _part_refunded(self) -> bool:
        """A shop gives back less than it took. An equal sum could be either way round."""
        taken: defaultdict[str, Decimal] = defaultdict(Decimal)
        for at in self._lines(1):
            taken[self.told[at]] = max(taken[self.told[at]], self.amounts[at])
        return all(-self.amounts[at] < taken[self.told[at]] for at in self._lines(-1)) and bool(self._minus)

    def _several_shops(self) -> bool:
        """A driver or a seller is paid by one such firm, and not by several."""
        bought, returned = (
            [text for text in side if has(text, "shop") and hint(text) <= 0]
            for side in (self._plus, self._minus)
        )
        several = len({phrase_in(text, "shop") for text in bought}) > 1
        return several and len(bought) >= max(len(self._plus) / 5, 2 * len(returned))

    def _settles(self, at: int) -> bool:
        """Whether the line is a payment to nobody. A current account's would name the payee."""
        words = folded(self.told[at]).split()
        return has(self.told[at], "any_payment") and all(is_one_of(word, "settling") for word in words)

    def _shopping(self, at: int) -> bool:
        place = _PLACE.search(self.told[at][-60:])
        return has(self.texts[at], "shop") or bool(place and is_one_of(place[1], "region"))

    def _lines(self, sign: int) -> list[int]:
        return [at for at, amount in enumerate(self.amounts) if amount * sign > 0]

    def _headed(self, *lists: str) -> bool:
        return any(has(heading, *lists) for heading in self.headings)

    @cached_property
    def _plus(self) -> list[str]:
        return [self.texts[at] for at in self._lines(1)]

    @cached_property
    def _minus(self) -> list[str]:
        return [self.texts[at] for at in self._lines(-1)]

    @cached_property
    def _names_a_card(self) -> bool:
        numbered = all(_CARD_NUMBER.search(text) for text in self.texts) or _CARD_NUMBER.search(self.above)
        return bool(numbered) or self._headed("card") or has(self.above, "card", "card_brand")

    @cached_property
    def _other_account(self) -> bool:
        """A current account's or a seller's, whose positive lines are what they seem."""
        named = has(self.above, "no_card_account") or all(has(text, "no_card_account") for text in self.texts)
        return (
            named or self._headed("no_card_heading") or any(has(text, "paying_out") for text in self._minus)
        )


def as_told(amounts: Sequence[Decimal], remarks: list[str]) -> list[Decimal]:
    """Turned round on the operator's word. One folder may hold a current account's files by mistake."""
    if sum((amount < 0) - (amount > 0) for amount in amounts) > 1:
        remarks.append(_AGAINST_THE_FLAG)
    return [0 - amount for amount in amounts]
