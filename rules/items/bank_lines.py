"""A line of a bank statement as evidence about a bill. It closes one only as a receipt would."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from rules.items.closing import apply_payment
from rules.items.evidence import Evidence
from rules.items.matter import Matter
from rules.items.naming import name_parts, names_firm, names_issuer, words
from rules.records.finding import Finding, Payment

if TYPE_CHECKING:
    from rules.records.survey import Witness

BANK_LINE = "bank_line"
_SHORTEST_REFERENCE = 5
# How long after a bill a line with its very sum, and a payee that we can't place, is worth a hint.
_SOON = timedelta(days=45)
_BOUNCES_IN = timedelta(days=7)
_MOST_INSTALMENTS = 12


class Mark(NamedTuple):
    """One thing that a line could know a bill by: a firm's name, a number, or an odd sum."""

    name: str = ""
    issuer: str = ""
    number: str = ""
    odd_sum: str = ""

    def fits(self, line: Finding) -> bool:
        if self.number:
            return _quotes(line.title, self.number)
        if self.odd_sum:
            return line.amount is not None and str(line.amount.normalize()) == self.odd_sum
        return names_firm(line.title, self.name, self.issuer)


def marks_of(finding: Finding) -> Iterator[Mark]:
    """A line that fits none of a bill's marks has no bearing on it."""
    yield Mark(finding.source_citation.sender_name, finding.issuer)
    yield from (Mark(number=number) for number in finding.references if number)
    if finding.amount and finding.amount != finding.amount.to_integral_value():
        yield Mark(odd_sum=str(finding.amount.normalize()))
    elif finding.amount:
        yield from map(Mark, name_parts(finding.source_citation.sender_name))


def could_concern(line: "Witness", bill: Evidence) -> bool:
    finding = bill.finding
    if line.day < bill.dated.date() - timedelta(days=1):
        return False
    return (
        line.amount == finding.amount or bool(_quoted(line.text, finding)) or names_issuer(line.text, finding)
    )


def apply_bank_line(evidence: Evidence, bills: Sequence[Matter]) -> None:
    """`bills` are the matters that were owed before this line's day ended."""
    line, text = evidence.finding, evidence.finding.title
    quoted = tuple(number for bill in bills for each in bill.findings for number in _quoted(text, each))
    named = [
        bill
        for bill in bills
        if not bill.references.isdisjoint(quoted) or any(names_issuer(text, each) for each in bill.findings)
    ]
    if line.payment is Payment.FAILED:
        _take_back(evidence, named)
        return
    # Paying a shop says nothing of the shop's bill, unless the sum or the number is that bill's.
    named = [bill for bill in named if _may_be_for(bill, evidence, quoted)]
    if any(_may_be_the_failed_try(bill, evidence) for bill in named):
        _hint(evidence, named)
    elif not apply_payment(evidence, named, _with(line, quoted)):
        _hint(evidence, [bill for bill in bills if _has_its_sum(bill, evidence)])


def _quoted(text: str, bill: Finding) -> list[str]:
    return [number for number in bill.references if _quotes(text, number)]


def _quotes(text: str, number: str) -> bool:
    bare = _bare(number)
    return bool(
        len(bare) >= _SHORTEST_REFERENCE
        and bare.upper() in _bare(text).upper()
        and re.search(r"(?<!\d)" + r"[\W_]?".join(map(re.escape, bare)) + r"(?!\d)", text, re.IGNORECASE)
    )


@lru_cache(maxsize=16384)
def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def _with(line: Finding, references: tuple[str, ...]) -> Finding:
    return line.model_copy(update={"references": tuple(dict.fromkeys(references))})


def _may_be_for(bill: Matter, line: Evidence, quoted: tuple[str, ...]) -> bool:
    paid = line.finding.amount
    if bill.amount == paid or not bill.references.isdisjoint(quoted):
        return True
    soon = line.dated - bill.last.dated <= _SOON
    return soon and (not paid or not bill.amount or _is_like_a_part(paid, bill.amount))


def _is_like_a_part(paid: Decimal, owed: Decimal) -> bool:
    """Most of the bill, a round sum towards it, or an even instalment. Any other small sum is a purchase."""
    parts = round(owed / paid)
    even = abs(paid * parts - owed) <= Decimal("0.01") * parts
    return paid * 2 >= owed or (parts <= _MOST_INSTALMENTS and (even or paid % 5 == 0))


def _may_be_the_failed_try(bill: Matter, line: Evidence) -> bool:
    """A debit that bounces is booked first, and a statement can end before it is taken back."""
    last = bill.last
    return last.finding.payment is Payment.FAILED and line.dated - last.dated < timedelta(days=1)


def _has_its_sum(bill: Matter, evidence: Evidence) -> bool:
    """A round sum is common, so it takes a part of the name as well: "J MARSH" for Joe Marsh."""
    line = evidence.finding
    parts = (part for each in bill.findings for part in name_parts(each.source_citation.sender_name))
    return (
        line.payment is Payment.PAID
        and line.amount == bill.amount
        and bool(line.amount and (line.amount % 1 or any(part in words(line.title) for part in parts)))
        and not bill.contradicts(line)
        and evidence.dated - bill.last.dated <= _SOON
    )


def _hint(evidence: Evidence, bills: Sequence[Matter]) -> None:
    for bill in bills:
        if not bill.closed_by:
            bill.possibly_paid.append(evidence)


def _take_back(evidence: Evidence, named: Sequence[Matter]) -> None:
    """A returned payment opens the bill that it had closed."""
    # While a bill of that sum is open, the return is most likely its own, and not last month's.
    one_is_open = any(bill.amount == evidence.finding.amount and not bill.closed_by for bill in named)
    within = _BOUNCES_IN if one_is_open else _SOON
    for bill in reversed(named):
        closer = bill.closed_by
        if (
            closer
            and closer.finding.amount == evidence.finding.amount
            and evidence.dated - closer.dated <= within
        ):
            bill.reopen()
            bill.related.append(evidence)
            return
        if any(hint.finding.amount == evidence.finding.amount for hint in bill.possibly_paid):
            bill.related += [*bill.possibly_paid, evidence]
            bill.possibly_paid = []
