"""What each column of a section holds, judged by its cells first and its heading second."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from resources.statements.days import readings
from resources.statements.figures import Figure, currency_named, figure, is_blank
from resources.statements.rows import Row, Section, looks_booked
from resources.statements.words import has, is_one_of

_SAMPLE = 400  # cells of a column that its kind is judged on
_SIGN_AS_HEADING = re.compile(r"[\[(]([-+])[\])]|^([-+])(?: ?[A-Z]{3})?$")


@dataclass(eq=False)
class Column:
    at: int
    heading: str
    cells: list[str]  # those that are filled, of rows that look like transactions

    def share(self, test: Callable[[str], object]) -> float:
        sample = self.cells[:: len(self.cells) // _SAMPLE + 1]
        return sum(bool(test(cell)) for cell in sample) / max(len(sample), 1)

    def says(self, *lists: str) -> bool:
        return has(self.heading, *lists)

    @cached_property
    def is_foreign(self) -> bool:
        """Whether it is headed as being in the currency of a purchase abroad."""
        return self.says("foreign") or is_one_of(self.heading, "foreign_alone")

    @cached_property
    def figures(self) -> list[Figure]:
        return [found for cell in self.cells if (found := figure(cell))]

    @cached_property
    def kind(self) -> str:
        """One of date, amount, debit, credit, balance, fee, figure (which may be money), number and text."""
        if self._holds_dates():
            return "date"
        named, numeric = self._money_named(), self.share(figure) >= 0.5
        # A column of money keeps its kind when its cells are spoilt, so that they are reported.
        digits = self.share(lambda cell: re.search(r"\d", cell)) >= 0.5
        worded = (
            named in ("debit", "credit")
            and self.share(lambda cell: len(cell) > 6 and not _is_line_type(cell)) > 0
        )
        spoilt = (digits or worded) and is_one_of(self.heading, named or "net")
        if named and (numeric or spoilt or not self.cells):
            return named
        if not numeric:
            return "text"
        return "number" if self.says("identifier", "not_money", "date") or self._holds_ids() else "figure"

    def _holds_dates(self) -> bool:
        headed = self.says("date") and not self.says("amount", "balance", "currency")
        if self.share(lambda cell: readings(cell, headed=headed)) >= 0.5:
            return not (self.share(figure) == 1 and self.heading and not headed and self._money_or_id())
        return False

    def _money_or_id(self) -> bool:
        return not self.says("date") and self.says("identifier", "amount", "debit", "credit", "balance")

    def _money_named(self) -> str | None:
        if self.says("balance") and not self.says("status"):
            return "balance"
        if is_one_of(re.split(r"\W", self.heading)[0], "fee") and re.search("incl|inkl", self.heading, re.I):
            return "fee"  # as in "Fee incl. VAT"
        if self.says("not_money") or (self.says("date") and (self.says("value_date") or not self.cells)):
            return None
        if self.says("fee") and not re.search(r"after|incl", self.heading, re.I):
            return "fee"
        debit, credit = self.says("debit"), self.says("credit") or is_one_of(self.heading, "credit_alone")
        if self.says("identifier") and not self.says("amount") and self._holds_ids(whole_too=True):
            return None
        if debit == credit and len(signs := _SIGN_AS_HEADING.findall(self.heading)) == 1:
            return "debit" if "-" in signs[0] else "credit"
        if debit != credit:
            return "debit" if debit else "credit"
        return "amount" if debit or self.says("amount") else None

    def _holds_ids(self, *, whole_too: bool = False) -> bool:
        if any(each.point != "" or each.sign or each.unit for each in self.figures):
            return False
        return whole_too or any(len(f.digits) > 8 or re.match(r"0\d", f.digits) for f in self.figures)


class Layout:
    def __init__(self, section: Section) -> None:
        self.heading = section.heading or Row(0, ())
        self.booked = [row for row in section.rows if looks_booked(row.cells)] or section.rows
        width = max((len(row.cells) for row in (self.heading, *self.booked)), default=0)
        self.columns = [
            Column(at, self.heading.at(at), [row.at(at) for row in self.booked if not is_blank(row.at(at))])
            for at in range(width)
        ]
        self._complete_the_pair()

    def _complete_the_pair(self) -> None:
        """Figures that fill just the gaps of the debits beside them are credits, under any heading."""
        known = self.of_kind("amount", "debit", "credit")
        if len(known) != 1 or known[0].kind == "amount":
            return
        for other in (each for each in self.of_kind("figure") if abs(each.at - known[0].at) == 1):
            cells = ((row.at(other.at), row.at(known[0].at)) for row in self.booked)
            if not any(re.search("[1-9]", one) and re.search("[1-9]", two) for one, two in cells):
                other.kind = "credit" if known[0].kind == "debit" else "debit"
                return

    def of_kind(self, *kinds: str) -> list[Column]:
        return [each for each in self.columns if each.kind in kinds]

    @cached_property
    def dates(self) -> list[Column]:
        """The best first."""

        def rank(column: Column) -> tuple[bool, ...]:
            sparse = len(column.cells) * 2 < len(self.booked)
            value, booking = column.says("value_date"), column.says("booking_date")
            known = column.says("transaction_date") or is_one_of(column.heading, "plain_date")
            unknown = not booking and not known
            return sparse, column.says("other_date"), value, not booking, unknown, column.share(figure) == 1

        return sorted(self.of_kind("date"), key=rank)

    @cached_property
    def descriptions(self) -> list[Column]:
        texts = [each for each in self.of_kind("text", "number") if each.cells]
        texts = [each for each in texts if each.says("description") or not each.says("not_description")]
        texts = [each for each in texts if not each.says("own") and each.share(_is_line_type) < 1]
        named = [each for each in texts if each.says("payee") and not each.says("identifier")]
        named += [each for each in texts if each.says("description") and each not in named]
        named += [
            each for each in texts if is_one_of(each.heading, "reference") and each.share(_has_words) > 0.5
        ]
        if named := named or [each for each in texts if each.says("note")]:
            return named
        wordy = [each for each in texts if each.share(_has_words) > 0 and each is not self.account]
        longest = sorted(wordy, key=lambda each: -len(" ".join(set(each.cells))))[:3]
        return [each for each in wordy if each in longest]

    def describing(self, *, money_out: bool) -> list[Column]:
        """Without the column that names the account's holder on such a line."""
        own, other = ("sender", "receiver") if money_out else ("receiver", "sender")
        if not any(each.says(other) and not each.says(own) for each in self.descriptions):
            return self.descriptions
        return [each for each in self.descriptions if each.says(other) or not each.says(own)]

    @cached_property
    def account(self) -> Column | None:
        # Beside a payee's name, a bare "IBAN" or "Account number" that varies is the payee's.
        named = (each for each in self.columns if is_one_of(each.heading, "account"))
        own = (each for each in named if len(each.cells) == len(self.booked))
        return next(
            (each for each in own if len(set(each.cells)) == 1 or each.at < 3 or _is_name(each)), None
        )

    @cached_property
    def bank_id(self) -> Column | None:
        named = (each for each in self.columns if is_one_of(each.heading, "bank_id"))
        # Short numbers merely count the rows of one export.
        return next((c for c in named if len(set(c.cells)) == len(c.cells) and c.share(_is_long) == 1), None)

    def currency_beside(self, amount: Column) -> Column | None:
        named = [each for each in self.of_kind("text") if each.share(currency_named) > 0.5]
        own = [each for each in named if not each.is_foreign]
        return min(own, key=lambda c: (-len(c.cells), abs(c.at - amount.at - 0.25)), default=None)


def _has_words(cell: str) -> bool:
    letters = sum(map(str.isalpha, cell))
    return (
        letters > 1
        and not currency_named(cell)
        and not is_one_of(cell, "in", "out")
        and (" " in cell or letters == len(cell) or not re.search(r"\d", cell))
    )


def _is_line_type(cell: str) -> bool:
    return is_one_of(cell, "in", "out", "line_type")


def _is_name(column: Column) -> bool:
    return column.share(_has_words) == 1


def _is_long(cell: str) -> bool:
    return len(cell) >= 6
