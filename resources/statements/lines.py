"""Sorting a section's rows into transactions, stated balances and the rest. No row with money is lost."""

import re
from dataclasses import dataclass, field

from resources.statements.columns import Column, Layout
from resources.statements.days import readings
from resources.statements.figures import Figure, currency_named, figure, is_blank
from resources.statements.refusal import MEND_LINE, on_lines, refusal
from resources.statements.rows import Row, Section, looks_booked
from resources.statements.statuses import Statuses
from resources.statements.words import has, is_label, is_one_of

MONEY = ("amount", "debit", "credit")
_REMARKS = {
    "void": "Left out as failed or cancelled: {}.",
    "empty": "Left out for having no amount: {}.",
    "undated": "Left out as pending and without a date: {}.",
    "unpriced": "Left out as pending and not yet charged: {}.",
    "bare": "Left out as a balance, for having no description: {}.",
    "note": "Left out as a note, with a figure but no date: {}.",
    "balance": "Left out as a balance: {}.",
    "footer": "Left out as a note under the table: {}.",
    "title": "Left out as the account's summary, for being written unlike the others: {}.",
}


@dataclass
class Line:
    row: Row
    date: str
    pending: bool = False
    dated_above: bool = False  # its date is that of the line before, which the balances must bear out
    more: list[str] = field(default_factory=list)  # text that ran on into the rows below
    status: str = ""  # one that is not understood, on a line that counts as booked


class Lines:
    def __init__(self, section: Section, layout: Layout, remarks: list[str]) -> None:
        self.found: list[Line] = []
        self.stated: dict[str, list[Figure]] = {"opening": [], "closing": []}
        self._layout = layout
        self._money = layout.of_kind(*MONEY) or unnamed_money(layout)
        sides = layout.of_kind("debit", "credit")
        self._charged = sides if any(each.cells for each in sides) else layout.of_kind("amount")[:1]
        self._balances = layout.of_kind("balance")
        self._statuses = Statuses(layout)
        self._noted: dict[str, list[int]] = {}
        self._pending = bool(section.above) and is_one_of(section.above[-1].at(0), "pending")
        dated = (row for row in reversed(layout.booked) if any(readings(row.at(c.at)) for c in layout.dates))
        self._last = next(dated, layout.booked[-1]).line
        for row in section.above:
            self._states_a_balance(row, dated=False)
        for row in section.rows:
            self._take(row)
        if not self.found and (empty := self._noted.get("empty")):
            raise refusal(f"Line {empty[0]} has a date but no amount, and no other line has both")
        remarks += [_REMARKS[why].format(on_lines(lines)) for why, lines in self._noted.items()]

    def _take(self, row: Row) -> None:
        written = [row.at(column.at) for column in self._layout.dates]
        day = next((each for each in written if readings(each, headed=True)), "")
        has_money = any(not is_blank(row.at(column.at)) for column in self._money)
        if self._states_a_balance(row, dated=bool(day)):
            return
        if self._statuses.is_void(row):
            self._note("void", row)
        elif day and (has_money or is_fee_alone(row, self._layout)):
            self._add(row, written[0], day)
        elif day:
            self._without_money(row)
        elif any(figure(row.at(column.at)) for column in self._money):
            self._without_date(row, written[0])
        else:
            self._text_only(row)

    def _add(self, row: Row, first: str, day: str) -> None:
        if first != day and re.search(r"\d", first):
            raise refusal(f"Line {row.line} has no real date with a year", MEND_LINE)
        unbooked = first != day and (
            self._statuses.sets_apart(row) or self._layout.dates[0].says("booking_date")
        )
        titled = self._pending and not any(figure(row.at(each.at)) for each in self._balances)
        pending = titled or unbooked or self._says_pending(row)
        if pending and self._charged and not any(row.at(each.at) for each in self._charged):
            self._note("unpriced", row)
        elif self._is_bare_edge(row):
            self._note("bare", row)
        elif self._is_summary(row):
            self._note("title", row)
        else:
            self.found.append(Line(row, day, pending, status="" if pending else self._statuses.unknown(row)))

    def _is_summary(self, row: Row) -> bool:
        """With no headings, a first row that alone names a currency and alone writes its date that way."""
        booked, at = self._layout.booked, self._layout.dates[0].at
        if self._layout.heading.cells or len(booked) < 3 or row is not booked[0]:
            return False
        own, *others = (
            (bool(re.match(r"\d{4}", each.at(at))), any(map(currency_named, each.cells))) for each in booked
        )
        return own[1] and set(others) == {(not own[0], False)}

    def _is_bare_edge(self, row: Row) -> bool:
        """With no headings, a short first or last row that alone has no words is the account's balance."""
        booked = self._layout.booked
        if self._layout.heading.cells or len(booked) < 3 or row not in (booked[0], booked[-1]):
            return False
        others = (each for each in booked if each is not row)
        return not _has_words(row) and all(
            _has_words(each) and len(each.cells) > len(row.cells) for each in others
        )

    def _without_money(self, row: Row) -> None:
        if not self.found and not self._layout.heading.cells and sum(map(bool, row.cells)) < 3:
            return  # a preamble
        sparse = [
            each for each in self._layout.of_kind("figure") if len(each.cells) < len(self._layout.booked)
        ]
        strays = (row.at(each.at) for each in (*self._layout.of_kind("text", "date"), *sparse))
        if any((found := figure(cell)) and found.point for cell in strays):
            raise refusal(f"The amount on line {row.line} is not in the column of amounts", MEND_LINE)
        if row.line <= self._last or len(row.cells) > 1:
            self._note("empty", row)

    def _without_date(self, row: Row, first: str) -> None:
        words = [cell for cell in row.cells if re.search(r"[^\W\d]", cell) and not figure(cell)]
        words = [cell for cell in words if not currency_named(cell)]
        outside = row.line > self._last or not self.found
        labelled = bool(first) and not re.search(r"\d", first)
        sums = any(is_one_of(cell, "total", "balance") for cell in words) or (
            (outside or labelled)
            and not re.match(r"\d.{4}", first)
            and any(has(c, "total", "balance") for c in words)
        )
        if self._pending or self._says_pending(row):
            self._note("undated", row)
        elif sums or (outside and not any(re.search("[1-9]", row.at(each.at)) for each in self._money)):
            return
        elif not first and self.found and any(row.at(column.at) for column in self._balances) and words:
            self.found.append(Line(row, self.found[-1].date, dated_above=True))
        elif outside and (not (first or words) or (labelled and words == [first])):
            self._note("note", row)
        else:
            raise refusal(f"Line {row.line} has an amount but no real date with a year", MEND_LINE)

    def _text_only(self, row: Row) -> None:
        if is_one_of(row.at(0), "pending", "posted") and len(row.cells) == 1:
            self._pending = is_one_of(row.at(0), "pending")
        elif self._out_of_line(row) and self._is_footer(row):
            self._note("footer", row)
        elif self._out_of_line(row):
            raise refusal(
                f"Line {row.line} looks like a transaction, but not in the others' columns", MEND_LINE
            )
        elif self.found and not row.at(self._layout.dates[0].at) and not row.at(0):
            self.found[-1].more += [row.at(column.at) for column in self._layout.descriptions]

    def _is_footer(self, row: Row) -> bool:
        """A label with a day and a figure, such as an overdraft's limit, in a short row under the table."""
        short = len(row.cells) < len(self._layout.booked[0].cells)
        return (
            row.line > self._last
            and short
            and _has_words(Row(0, row.cells[:1]))
            and not re.search(r"\d", row.at(0))
        )

    def _out_of_line(self, row: Row) -> bool:
        if not self.found and not self._layout.heading.cells:
            return False
        spoilt = (row.at(each.at) for each in (self._layout.dates[0], *self._money))
        if sum(cell[:1] in tuple("-0123456789") and len(cell) > 2 for cell in spoilt) > 1:
            return True
        cells = row.cells if len(row.cells) > 2 else re.split(r"[;,\t|]", " ".join(row.cells))
        priced = len(row.cells) < 3 or any((found := figure(cell)) and found.point for cell in cells)
        return priced and looks_booked(cells) and not has(" ".join(cells), "total", "balance")

    def _states_a_balance(self, row: Row, *, dated: bool) -> bool:
        words = [cell for cell in row.cells if len(cell) > 1 and not figure(cell) and not readings(cell)]
        if not any(is_label(cell, "opening", "closing", "interim") for cell in words):
            return False
        if dated and self._moves_the_balance(row):
            return False
        for kind, stated in self.stated.items():
            if any(is_label(cell, kind) for cell in words):
                cells = [row.at(column.at) for column in (*self._balances, *self._money)]
                if not dated:
                    cells += [cell for cell in row.cells if re.search("[.,]", cell)]
                overdrawn = any(cell in ("S", "D") or is_one_of(cell, "out") for cell in row.cells)
                figures = [found for cell in cells if (found := figure(cell))][:1]
                stated += [each._replace(sign=-1) if overdrawn else each for each in figures]
                return True
        # "Balance" alone may also be a category or a way to pay, but then the row says more.
        told = [row.at(column.at) for column in self._layout.descriptions]
        words = [cell for cell in words if cell in told] or [
            cell for cell in words if not currency_named(cell)
        ]
        interim = bool(words) and all(is_label(cell, "interim") for cell in words)
        if interim and dated and not self._balances and any(figure(row.at(c.at)) for c in self._money):
            self._note("balance", row)  # nothing but its name tells it from a transaction
        return interim

    def _says_pending(self, row: Row) -> bool:
        """A hotel's line may well be described as "Reservation"."""
        told = {each.at for each in self._layout.descriptions}
        cells = (cell for at, cell in enumerate(row.cells) if at not in told or cell.lower() == "pending")
        said = any(is_one_of(cell, "pending") for cell in cells if not cell[-1:].isdigit())
        return said or self._statuses.is_pending(row)

    def _moves_the_balance(self, row: Row) -> bool:
        money, balances = (
            {
                found.digits
                for each in columns
                if (found := figure(row.at(each.at))) and found.digits.strip("0.,")
            }
            for columns in (self._money, self._balances)
        )
        return bool(money and balances) and not money & balances

    def _note(self, why: str, row: Row) -> None:
        self._noted.setdefault(why, []).append(row.line)


def unnamed_money(layout: Layout) -> list[Column]:
    """Whole numbers are taken for money only where nothing else looks more like it."""
    figures = layout.of_kind("figure")
    return [c for c in figures if any(f.point != "" or f.sign or f.unit for f in c.figures)] or figures


def is_fee_alone(row: Row, layout: Layout) -> bool:
    """A bank's own charge may stand in the column of fees only. It takes a balance to bear that out."""
    priced = (any(re.search("[1-9]", row.at(c.at)) for c in layout.of_kind(k)) for k in ("fee", "balance"))
    return all(priced)


def _has_words(row: Row) -> bool:
    return any(re.search(r"[^\W\d]{2}", cell) for cell in row.cells)
