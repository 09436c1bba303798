"""Of all the sums and numbers in a message, the one owed or paid, and those that identify the matter."""

import re
from collections.abc import Collection
from itertools import filterfalse

from rules.amounts import FoundAmount, amount_after_label
from rules.email.phrases import Span
from rules.email.reading import Reading

_MOST = 60
OWED_WEIGHT = 5  # of a label that calls a sum owed
_OF_THE_DAY = 6  # outweighs any label but a total's
_MONEY_WORDS = (
    "bill",
    "card",
    "duty",
    "fee",
    "owed_label",
    "pay",
    "payment",
    "renew",
    "sum_label",
    "toll",
    "total_after",
    "trial",
)
_NUMBER = re.compile(
    r"""[\s:\#.°º(-]{0,4}
        (?: (?:number|no|nr|num|id|n[°ºo]|n\.º|n[uú]mero|ref|reference|is|ist|lautet|est|es|ending(?:\ in)?)\b
            [\s:\#.°º]{0,4} ){0,2}
        (?<![a-z0-9]) ( ••\d{2,4} | (?=[a-z/-]{0,12}\d) [a-z0-9][a-z0-9/-]{2,29} )
        (?! [.,]\d | \w | \ ?[€$%] )""",
    re.IGNORECASE | re.VERBOSE,
)
_INVOICE_NUMBER = re.compile(r"INV-?\d[\dA-Z-]{1,29}")
_DATE_LIKE = re.compile(
    r"\d\d?[/-]\d\d?(?:[/-]\d{2,4})?|(?:19|20)\d\d(?:[/-]\d\d(?:[/-]?\d\d)?)?|\d\d?(?:ST|ND|RD|TH)"
)


def speaks_of_money(reading: Reading) -> bool:
    return not reading.spans.keys().isdisjoint(_MONEY_WORDS)


def sum_at_stake(
    reading: Reading, matched: Collection[Span], *, paid: bool, dated: Span | None = None
) -> FoundAmount | None:
    """The sum that is owed, or with `paid` the sum that was paid. `dated` is the deadline's sentence."""
    label, opposite = ("paid_label", "owed_label") if paid else ("owed_label", "paid_label")
    amounts = reading.all_amounts[:_MOST]
    if not amounts:
        labels = reading.first((label, "sum_label"), _MOST)
        amounts = [found for span in labels if (found := amount_after_label(reading.text, span[1]))]
    ranked = []
    for amount in amounts:
        sentence = reading.sentence(amount.start)
        # "Your payment of" stands before sums owed and sums paid alike, so the rule's own sentence decides.
        weight = _weight(reading, amount, label, "other_sum" if sentence in matched else opposite)
        weight += 2 if sentence in matched else -4 * reading.says(sentence, "promotion", "aside")
        weight -= 2 * any(
            reading.has(name, sentence[0], amount.start) for name in ("condition", "afterwards")
        )
        if amount.value > 0 and weight >= 0:
            weight += _OF_THE_DAY * (sentence == dated and _has_rival_day(reading, sentence, matched))
            # Of equals, a table's total is its largest line, and a sentence leads with the sum that matters.
            leads = reading.amounts(sentence)[:1] in ([], [amount])
            ranked.append(((weight, leads), amount.value, -amount.start, amount))
    if not ranked:
        return None
    best = max(ranked, key=lambda entry: entry[:3])
    # Several sums with nothing to choose between them are a price list, unless they add up.
    return _result(amounts) if best[0][0] == 0 and len({entry[1] for entry in ranked}) > 1 else best[3]


def _has_rival_day(reading: Reading, dated: Span, matched: Collection[Span]) -> bool:
    """Whether another sum falls due at another time, as a second instalment does."""
    others = (each for each in matched if each != dated and each[0] > reading.subject[1])
    return any(reading.amounts(each) and reading.says(each, "due", "by") for each in others)


def _result(amounts: list[FoundAmount]) -> FoundAmount | None:
    """The sum that those above it come to, added together or taken from the first."""
    values = [amount.value for amount in amounts]
    for count in reversed(range(2, len(values))):
        if values[count] > 0 and values[count] in (sum(values[:count]), values[0] - sum(values[1:count])):
            return amounts[count]
    return None


def only_sum(reading: Reading) -> FoundAmount | None:
    """A demand that names one sum, and doesn't call it paid, is for that sum."""
    sums = [amount for amount in reading.amounts((0, reading.opening_end)) if amount.value > 0]
    if len({amount.value for amount in sums}) != 1:
        return None
    names = reading.names(reading.sentence(sums[0].start))
    other = "ultimatum" not in names and not names.isdisjoint(("paid", "condition", "consequence"))
    return None if other or not names.isdisjoint(("refund", "reward", "price_change")) else sums[0]


def label_weight(reading: Reading, amount: FoundAmount) -> int:
    """How strongly the words beside a sum call it owed. It is negative if they call it something else."""
    return _weight(reading, amount, "owed_label", "paid_label")


def _weight(reading: Reading, amount: FoundAmount, label: str, opposite: str) -> int:
    """The nearest label decides, and of two that end together, the longer."""
    # A receipt for a part payment shows the invoice's total too.
    own = 8 if label == "paid_label" else OWED_WEIGHT
    weights = {"total_label": 7, label: own, "sum_label": 3, opposite: -3, "other_sum": -3}
    if reading.after("total_after", amount.end, 0):
        return weights["total_label"]
    near = [
        (span[1], -span[0], weight)
        for name, weight in weights.items()
        if (span := reading.before(name, amount.start, 4))
        and not _sum_between(reading, span[1], amount.start)
        and not (weight < 0 and reading.has("conjunction", span[1], amount.start))
    ]
    weight = max(near)[2] if near else 0
    if reading.after("other_sum_after", amount.end, 0):
        return min(weight, -1) if weight < OWED_WEIGHT else weight - 2
    if label != "owed_label":
        return weight
    if weight < 0:  # even a tax or a fee is the sum, when it "is payable" and nothing else is
        return (
            -1
            if reading.after("owed_after", amount.end, 0) and reading.after("due", amount.end, 2)
            else weight
        )
    return max(weight, OWED_WEIGHT) if reading.after("owed_after", amount.end, 2) else weight


def _sum_between(reading: Reading, start: int, end: int) -> bool:
    return bool(reading.amounts((start, end)))


def identifiers(reading: Reading) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The account numbers, and the references."""
    accounts = _numbers_after(reading, "account_label")
    return accounts, tuple(filterfalse(accounts.__contains__, _numbers_after(reading, "reference_label")))


def _numbers_after(reading: Reading, label: str) -> tuple[str, ...]:
    """The identifiers that follow a list's phrases, such as "invoice no." or "policy"."""
    found = []
    for _, end in reading.spans.get(label, [])[:_MOST]:
        if number := _NUMBER.match(reading.text, end):
            found.append(_tag(reading, number.start(1), number[1]) + number[1].upper().rstrip("/-"))
    if label == "reference_label":
        found += _INVOICE_NUMBER.findall(reading.text)[:_MOST]
    if not found:
        return ()
    return tuple(
        dict.fromkeys(number for number in found if len(number) > 2 and not _DATE_LIKE.fullmatch(number))
    )[:8]


def _tag(reading: Reading, start: int, number: str) -> str:
    """Marks a card's or a receipt's number, which may look like that of another account or invoice."""
    if number[0].isalpha():
        return ""
    if reading.before("receipt_label", start, 1):
        return "RECEIPT "
    return "CARD " if reading.before("card", start, 2) else ""
