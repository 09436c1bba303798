"""A statement from rows, whichever kind of file they came from."""

import re
from collections.abc import Sequence
from decimal import Decimal

from resources.statements.balances import Totals, framed_by_balances
from resources.statements.columns import Layout
from resources.statements.days import readings, settle_days, stamped_order
from resources.statements.descriptions import joined
from resources.statements.doubts import doubts
from resources.statements.figures import Figure, currency_in, decimal_mark, figure, value_of
from resources.statements.ledger import Ledger, negated
from resources.statements.lines import MONEY, Lines
from resources.statements.money import Money, money_of
from resources.statements.ragged import straightened
from resources.statements.refusal import MEND_LINE, on_lines, refusal
from resources.statements.rows import MOST_ROWS, Row, Section, looks_booked, sections
from resources.statements.split_dates import with_whole_dates
from resources.statements.words import has, is_one_of
from resources.statements.years import with_years
from rules.finance.statement import Balance, Statement, Transaction
from rules.records.settings import DateOrder

MOST_COLUMNS = 500
_DAY_THEN_SUM = re.compile(r"^\d\d[-/.\d]{4,8}\s.{0,200}\d[.,]\d\d\b")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b")


def read_tables(
    form: str,
    sheets: Sequence[Sequence[Row]],
    order: DateOrder | None,
    purchases_positive: bool | None = None,
) -> Statement:
    if sum(bool(row.cells) for rows in sheets for row in rows) > MOST_ROWS:
        raise refusal(f"The file has over {MOST_ROWS:,} rows", "Export shorter periods.")
    if any(len(row.cells) > MOST_COLUMNS for rows in sheets for row in rows):
        raise refusal(f"A row has over {MOST_COLUMNS} columns, so the file is no statement")
    remarks: list[str] = []
    parts = (each for rows in sheets for each in sections([*with_whole_dates(rows)]))
    found = [straightened(with_years(each, remarks)) for each in parts]
    tables = _tables(found, remarks)
    # The order of day and month is one for the whole file.
    dated = [(line.row.line, line.date) for _, _, lines in tables for line in lines.found]
    evidence = (text for section, layout, _ in tables for text in _date_evidence(section, layout))
    stamps = ((line.date, " ".join(line.row.cells)) for _, _, lines in tables for line in lines.found)
    days = iter(settle_days(dated, evidence, stamped_order(stamps) or order, remarks))
    transactions: list[Transaction] = []
    closing: list[Balance] = []
    totals = Totals(remarks)
    for section, layout, lines in (each for each in tables if each[2].found):
        preamble = " ".join(cell for row in section.above for cell in row.cells)
        # With no headings, what is said of the account stands among the table's own rows.
        leading = (row for row in section.rows if not section.heading and row.line < lines.found[0].row.line)
        above = " ".join([preamble, *(cell for row in leading for cell in row.cells)])
        booked_on = [next(days) for _ in lines.found]
        ledger = Ledger(layout, lines.found, booked_on, currency_in(preamble), above, purchases_positive)
        money = money_of(ledger, _stated(lines.stated["opening"]))
        remarks += [*money.remarks, *doubts(ledger, money)]
        read = _transactions(ledger, money, _account(section))
        read, newest = _with_balances(ledger, money, read, totals, remarks)
        if not money.balance and framed_by_balances(read):
            edges = on_lines([ledger.lines[at].row.line for at in (0, -1)])
            remarks.append(
                f"Left out as balances, since the lines between lead from one to the other: {edges}."
            )
            read = read[1:-1]
        _check_stated(lines, [each.amount for each in read if not each.pending], totals)
        transactions += read
        totals.note_a_repeat(read)
        closing += newest
    return Statement(
        format=form,
        transactions=tuple(transactions),
        closing=tuple(closing),
        balances_agree=totals.agree,
        remarks=tuple(dict.fromkeys(remarks)),
    )


def _tables(found: list[Section], remarks: list[str]) -> list[tuple[Section, Layout, Lines]]:
    laid_out = [(section, Layout(section)) for section in found]
    usable = [(s, each) for s, each in laid_out if each.dates and each.of_kind(*MONEY, "figure")]
    # Beside a table of transactions, one that describes nothing is a summary.
    described = [(s, each) for s, each in usable if each.descriptions and each.of_kind(*MONEY)]
    for section, layout in laid_out:
        if (section, layout) in (described or usable):
            _refuse_rows_above(section, layout)
        elif (section, layout) in usable:
            remarks.append(f"Left out as a summary: {on_lines([row.line for row in layout.booked])}.")
        elif layout.of_kind(*MONEY) and (priced := _priced(section, layout)):
            raise refusal(f"Line {priced[0].line} has no real date with a year, or no amount", MEND_LINE)
        elif strays := [row.line for row in section.rows if looks_booked(row.cells)]:
            remarks.append(f"Left out, under headings that name no date or amount: {on_lines(strays)}.")
    if not usable and (
        lost := [row.line for s in found for row in s.rows if _DAY_THEN_SUM.search(" ".join(row.cells))]
    ):
        raise refusal(f"Line {lost[0]} looks like a transaction, but its columns can't be told apart")
    if not usable and not any(layout.of_kind(*MONEY) for _, layout in laid_out):
        raise refusal(
            "The file has no table with dates and amounts",
            "Export the transactions as CSV, Excel, OFX, QIF, CAMT or MT940.",
        )
    return [(section, layout, Lines(section, layout, remarks)) for section, layout in described or usable]


def _priced(section: Section, layout: Layout) -> list[Row]:
    """Rows with some trace of a transaction, under headings for one."""
    money = layout.of_kind(*MONEY)
    rows = (row for row in section.rows if not has(" ".join(row.cells), "total", "balance"))
    return [row for row in rows if readings(row.at(0)) or any(re.search(r"\d", row.at(c.at)) for c in money)]


def _refuse_rows_above(section: Section, layout: Layout) -> None:
    """As when a spreadsheet sorted the headings in among the transactions."""
    for row in section.above:
        fits = readings(row.at(layout.dates[0].at)) and any(
            figure(row.at(c.at)) for c in layout.of_kind(*MONEY)
        )
        if fits and looks_booked(row.cells) and any(row.at(c.at)[:1].isalpha() for c in layout.descriptions):
            raise refusal(f"Line {row.line} looks like a transaction, but is above the headings", MEND_LINE)


def _date_evidence(section: Section, layout: Layout) -> list[str]:
    """Descriptions are left out: a merchant writes dates its own way."""
    around = [cell for row in (*section.above, layout.heading) for cell in row.cells]
    return around + [row.at(column.at) for column in layout.dates for row in section.rows]


def _stated(figures: list[Figure]) -> Decimal | None:
    """Several are those of pages or days, and are not checked."""
    values = {value_of(each, decimal_mark([each]), 0) for each in figures if each.point is not None}
    return values.pop() if len(values) == 1 else None


def _check_stated(lines: Lines, booked: list[Decimal], totals: Totals) -> None:
    opening, closing = _stated(lines.stated["opening"]), _stated(lines.stated["closing"])
    owed = opening is not None and opening - sum(booked) == closing  # a card's balance is a debt
    totals.check(opening, negated(booked) if owed else booked, closing)


def _account(section: Section) -> str:
    for row in section.above:
        if iban := _IBAN.search(" ; ".join(row.cells)):
            return iban[0].replace(" ", "")
        label, _, value = row.at(0).partition(":")
        if is_one_of(label, "account") and (value.strip() or row.at(1)):
            return value.strip() or row.at(1)
    return ""


def _transactions(ledger: Ledger, money: Money, account: str) -> list[Transaction]:
    layout = ledger.layout
    currencies = [
        next(filter(None, each), None) for each in zip(*map(ledger.currencies, money.columns), strict=True)
    ]
    accounts, ids = ledger.cells(layout.account), ledger.cells(layout.bank_id)
    told = {out: layout.describing(money_out=out) for out in (True, False)}
    spare = [each for each in layout.of_kind("text") if not each.says("identifier", "currency", "status")]
    return [
        Transaction(
            date=ledger.days[at],
            amount=money.amounts[at],
            description=joined([*(line.row.at(each.at) for each in told[money.amounts[at] < 0]), *line.more])
            or joined(line.row.at(each.at) for each in spare),
            currency=currencies[at],
            account=accounts[at] or account,
            bank_id=ids[at],
            pending=line.pending,
        )
        for at, line in enumerate(ledger.lines)
    ]


def _with_balances(
    ledger: Ledger, money: Money, read: list[Transaction], totals: Totals, remarks: list[str]
) -> tuple[list[Transaction], list[Balance]]:
    """The transactions with their running balances, and each account's newest."""
    undated = [line.row.line for line in ledger.lines if line.dated_above]
    if undated and not money.held:
        raise refusal(f"Line {undated[0]} has an amount but no date", MEND_LINE)
    if not money.balance or (len(read) > 1 and not money.held and len(set(money.balance.cells)) == 1):
        return read, []  # some banks repeat the day's balance on every line
    straight, turned = (ledger.run(each, money.balance) for each in (money.amounts, negated(money.amounts)))
    owed = turned[0].convincing and turned[0].held > straight[0].held  # a card's balance is a debt
    run, accounts = turned if owed else straight
    if run.broken:
        lines = [ledger.lines[at].row.line for at in run.broken]
        remarks.append(f"The running balance doesn't follow from the amounts on {on_lines(lines)}.")
    if run.broken or run.held:
        totals.agree = not run.broken and totals.agree is not False
    read = [
        each.model_copy(update={"balance": 0 - balance if owed and balance else balance})
        for each, balance in zip(read, ledger.values(money.balance), strict=True)
    ]
    newest = (read[positions[-1]] for positions in accounts if positions)
    return read, [
        Balance(account=each.account, date=each.date, amount=each.balance, currency=each.currency)
        for each in newest
        if each.balance is not None
    ]
