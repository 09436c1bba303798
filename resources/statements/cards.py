"""Whether bare amounts are a card's, with purchases positive. No format says, so the clues are weighed.

Each clue has a weight, positive if it speaks for turning the signs round. A file as written is the likelier,
so it takes several clues, or one that leaves little doubt.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from math import inf, log2
from statistics import median
from typing import NamedTuple

from resources.statements.wording import Wording, chain_in, payee_of, wording_of
from resources.statements.wording import hint as hint
from resources.statements.words import among, has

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
_ENOUGH = 4.5  # to turn the signs round
_SAMPLE = 300  # lines
# On a positive line, and on a negative one. A business pays salaries and refunds, so those say less there.
_WEIGHTS = {
    Wording.PAID_OFF: (-7, 6),
    Wording.GIVEN_BACK: (-3, 2.5),
    Wording.CARD_CHARGE: (2.5, -2),
    Wording.BARE_PAYMENT: (-2.5, 3),
    Wording.TAKINGS: (-4, -4),
    Wording.PAID_OUT: (0, -2.5),
    Wording.INCOME: (-4, 0.5),
    Wording.BILLED: (-2.5, -1.5),
    Wording.CREDITED: (-3, 1.5),
    Wording.TRANSFER: (-2.5, 0),
    Wording.CHAIN: (2.5, -2),
    Wording.SHOP: (1.5, -1.5),
    Wording.SPENT: (1.5, -1.5),
    Wording.PAYMENT: (-1, 1),
    Wording.PLACE: (1.5, -1.5),
    Wording.NOTHING: (0, 0),
}
_PURCHASES = (Wording.CHAIN, Wording.SHOP, Wording.SPENT, Wording.PLACE, Wording.NOTHING)


class _Line(NamedTuple):
    size: Decimal
    payee: str
    wording: Wording
    text: str


@dataclass
class Clues:
    amounts: Sequence[Decimal]  # as written
    texts: Sequence[str]  # all that each line says
    told: Sequence[str]  # each line's description alone
    headings: Sequence[str] = ()
    above: str = ""  # what the file says of the account
    has_balance: bool = False
    balances: Sequence[Decimal | None] = ()
    plus_written: bool = False

    def is_card(self) -> bool:
        return self.weight >= _ENOUGH

    def in_doubt(self) -> bool:
        """Whether a file that is not plainly a card's may still be one."""
        return self.weight > (-2 if len(self._plus) >= max(len(self._minus), 1) else 0)

    @cached_property
    def weight(self) -> float:
        if self._headed("net") and self._headed("fee"):
            return -inf  # a seller's or a wallet's
        # That it is a card's says nothing of the signs, except that most of its lines are purchases.
        lead = len(self._plus) - len(self._minus)
        card = self._of_a_card * (1 if lead > 0 else 0.5 if lead == 0 else 0)
        card += 3 * (lead >= 0 and among(self.headings, "positive_layouts"))
        return self._of_wording() + self._of_amounts() + card - self._of_another_account()

    def _of_wording(self) -> float:
        """Each doubling of the payees with one wording adds its weight again. A driver has but one firm."""
        met: defaultdict[tuple[Wording, int], set[str]] = defaultdict(set)
        for side, lines in enumerate((self._plus, self._minus)):
            for line in lines:
                met[line.wording, side].add(chain_in(line.text) or line.payee)
        return sum(_WEIGHTS[wording][side] * (1 + log2(len(each))) for (wording, side), each in met.items())

    def _of_amounts(self) -> float:
        """A card has many odd prices at many payees, and a few large payments. Income is few and large."""
        plus, minus = self._plus, self._minus
        if len(plus) < len(minus):
            return max(2 * log2((len(plus) + 1) / (len(minus) + 1)), -5)
        if not plus:
            return 0
        payees, usual = len({line.payee for line in plus}), median(line.size for line in plus)
        weight = float(len(plus) > len(minus))
        weight += sum(payees >= least for least in (3, 7, 9)) * (len(plus) >= 2 * len(minus))
        priced = [line.payee for line in plus if not _is_round(line.size)]
        weight += -1 if len(priced) * 3 <= len(plus) else len(set(priced)) > 1
        # Where prices have cents, few of a card's run to many hundreds.
        weight -= 1.5 * (usual > 400 and not self._of_a_card and any(line.size % 1 for line in plus))
        return weight + self._of_largest_negative(usual)

    def _of_largest_negative(self, usual: Decimal) -> float:
        lines = (line for line in self._minus if line.wording is not Wording.GIVEN_BACK)
        if not (largest := max(lines, key=lambda line: line.size, default=None)):
            return 0
        if largest.size > 2 * usual:
            return largest.wording not in (Wording.CHAIN, Wording.SHOP)
        return -1.5 * (usual > 2 * largest.size and self._of_a_card < 3)

    @cached_property
    def _of_a_card(self) -> float:
        numbered = _CARD_NUMBER.search(self.above) or all(_CARD_NUMBER.search(e.text) for e in self._plus)
        clues = (
            (3.5, self._headed("card_heading") or self._says_it_is_owed),
            (2, numbered or self._headed("card") or has(self.above, "card", "card_brand")),
            (1, self._headed("card_like")),
        )
        return min(sum(weight for weight, found in clues if found), 5.5)

    def _of_another_account(self) -> float:
        """A current account's or a seller's, whose positive lines are what they seem."""
        clues = (
            (3, has(self.above, "no_card_account")),
            (3, self._headed("no_card_heading") and not self._headed("card_heading")),
            (3, self.has_balance and not (self._says_it_is_owed or self._balance_is_paid_off())),
            (3, self.plus_written),
        )
        return sum(weight for weight, found in clues if found)

    def _balance_is_paid_off(self) -> bool:
        """A debt never falls below nothing, and a payment is often all that was owed on some day."""
        known = [(b, a) for b, a in zip(self.balances, self.amounts, strict=False) if b is not None]
        owed = {each for balance, amount in known for each in (balance, balance - amount)}
        return min(owed, default=-1) >= 0 and any(line.size in owed for line in self._minus)

    def _headed(self, *lists: str) -> bool:
        return any(has(heading, *lists) for heading in self.headings)

    @cached_property
    def _says_it_is_owed(self) -> bool:
        return has(self.above, "card_terms") or self._headed("card_terms")

    @cached_property
    def _plus(self) -> list[_Line]:
        return self._lines(1)

    @cached_property
    def _minus(self) -> list[_Line]:
        lines = self._lines(-1)
        if len(lines) >= len(self._plus):
            return lines
        return [each._replace(wording=Wording.GIVEN_BACK) if self._refunds(each) else each for each in lines]

    def _refunds(self, line: _Line) -> bool:
        """A shop that gives back what it took seldom says so. Only other shops show which line is which."""
        bought = [each for each in self._plus if each.payee and each.wording in _PURCHASES]
        taken = max((e.size for e in bought if e.payee.split()[:2] == line.payee.split()[:2]), default=0)
        others = len({each.payee for each in bought}) - 1
        return line.wording in _PURCHASES and line.size <= taken and others > (line.size == taken)

    def _lines(self, sign: int) -> list[_Line]:
        sampled = range(0, len(self.amounts), len(self.amounts) // _SAMPLE + 1)
        lines = ((self.amounts[at] * sign, self.texts[at], self.told[at]) for at in sampled)
        return [
            _Line(size, payee_of(told), wording_of(text, told), text)
            for size, text, told in lines
            if size > 0
        ]


def _is_round(size: Decimal) -> bool:
    return size % 5 == 0 and len(size.normalize().as_tuple().digits) <= 3


def as_told(amounts: Sequence[Decimal], remarks: list[str]) -> list[Decimal]:
    """Turned round on the operator's word. One folder may hold a current account's files by mistake."""
    if sum((amount < 0) - (amount > 0) for amount in amounts) > 1:
        remarks.append(_AGAINST_THE_FLAG)
    return [0 - amount for amount in amounts]
