"""Which columns hold the money. A running balance is the best witness, and the headings the next."""

from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise

from resources.statements.columns import Column
from resources.statements.figures import currency_in, figure, is_blank
from resources.statements.ledger import Amounts, Ledger, leaning, negated
from resources.statements.lines import is_fee_alone, unnamed_money
from resources.statements.refusal import MEND_LINE, refusal
from resources.statements.signs import as_card, directed
from resources.statements.wording import hint
from resources.statements.words import has, is_one_of
from rules.errors import InputError

_ADD_HEADINGS = 'Put a row of headings above the table, with "Amount" over the right column only.'
_HEAD_THE_PAIR = 'Put a row of headings above the table, with "Debit" and "Credit".'
_MOST_COLUMNS = 8  # of figures with no known heading, which are tried in pairs


@dataclass
class Money:
    columns: tuple[Column, ...]  # one of amounts, or the debits and the credits
    balance: Column | None = None
    amounts: Amounts = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    held: int = 0  # steps of the balance that bear it out, if most do
    guessed: bool = False  # a remark says so


def money_of(ledger: Ledger, opening: Decimal | None) -> Money:
    named = _named(ledger)
    choices = named or _unnamed(ledger)
    if not choices:
        raise refusal("No column holds the amount of every transaction", _ADD_HEADINGS)
    tried: list[Money | InputError] = []
    for columns in choices:
        for balance in _balances(ledger, columns):
            try:
                tried.append(_read(ledger, Money(columns, balance), opening))
            except InputError as error:
                tried.append(error)
    read = [each for each in tried if isinstance(each, Money)]
    if proved := [each for each in read if each.held]:
        return max(proved, key=lambda each: each.held)
    if isinstance(first := tried[0], InputError):
        raise first
    if named:
        _refuse_a_tie(ledger, first, read)
    else:
        _vouch_for(ledger, first, choices)
    return first


def _named(ledger: Ledger) -> list[tuple[Column, ...]]:
    """The likeliest first."""
    debits, credits = (sorted(ledger.layout.of_kind(kind), key=_rank) for kind in ("debit", "credit"))
    choices: list[tuple[Column, ...]] = list(zip(debits, credits, strict=False))
    choices += [(each,) for each in sorted(ledger.layout.of_kind("amount"), key=_rank)]
    if not debits or not credits:
        choices += [(each,) for each in (*debits, *credits)]
    # An amount that contradicts the debit or credit beside it is in another currency.
    if pair := next((each for each in choices if len(each) == 2 and not each[0].is_foreign), None):
        choices = [
            each
            for each in choices
            if len(each) == 2 or _rank(each[0]) < _rank(pair[0]) or _echoes(ledger, each[0], pair)
        ]
    choices.sort(
        key=lambda columns: (columns[0].is_foreign, len(_gaps(ledger, columns)), _is_mixed(ledger, columns))
    )
    return [each for each in choices if not _mostly_nought(ledger, each)] or choices


def _is_mixed(ledger: Ledger, columns: tuple[Column, ...]) -> bool:
    """Amounts in several currencies are those of the purchases, if another column has them in one."""
    return len(set(ledger.currencies(columns[0])) - {None}) > 1


def _mostly_nought(ledger: Ledger, columns: tuple[Column, ...]) -> bool:
    """As is a column for purchases abroad, which some banks fill with 0 for the others."""
    noughts = sum(not each.digits.strip("0.,") for each in columns[0].figures)
    return len(columns) == 1 and columns[0].kind == "amount" and noughts * 2 > len(ledger.lines)


def _echoes(ledger: Ledger, column: Column, pair: tuple[Column, ...]) -> bool:
    lines = zip(*(map(figure, ledger.cells(each)) for each in (column, *pair)), strict=True)
    return all(
        not own or not any(sides) or own.digits in (each.digits for each in sides if each)
        for own, *sides in lines
    )


def _rank(column: Column) -> tuple[bool, ...]:
    likely = (column.says("net"), column.says("settled"), bool(currency_in(column.heading)))
    return column.is_foreign, *(not each for each in likely), not is_one_of(column.heading, column.kind)


def _unnamed(ledger: Ledger) -> list[tuple[Column, ...]]:
    columns = unnamed_money(ledger.layout)[:_MOST_COLUMNS]
    pairs: list[tuple[Column, ...]] = [
        pair
        for pair in pairwise(columns)
        if not any(a and b for a, b in zip(*map(ledger.amounts, pair), strict=True))
        and all(any(ledger.amounts(each)) for each in pair)
    ]
    singles = [(each,) for each in columns if any(ledger.amounts(each)) and not any(each in p for p in pairs)]
    # A pair with a few gaps stays, to be refused, or the balance beside it would pass for the amount.
    whole = [each for each in pairs if len(_gaps(ledger, each)) * 2 < len(ledger.lines)]
    whole = [each for each in whole if each[1].at - each[0].at == 1 or not _gaps(ledger, each)]
    whole += [each for each in singles if not _gaps(ledger, each)]
    return sorted(whole, key=lambda each: len(each) == 1 and min(ledger.amounts(each[0])) >= 0)


def _gaps(ledger: Ledger, columns: tuple[Column, ...]) -> list[int]:
    cells = zip(ledger.lines, *map(ledger.cells, columns), strict=True)
    blank = (line.row for line, *each in cells if all(map(is_blank, each)))
    return [row.line for row in blank if not is_fee_alone(row, ledger.layout)]


def _balances(ledger: Ledger, taken: tuple[Column, ...]) -> list[Column | None]:
    """An unnamed column counts as the balance only if the amounts follow it."""
    named = [each for each in ledger.layout.of_kind("balance") if each.cells]
    unnamed = [each for each in ledger.layout.of_kind("figure")[:_MOST_COLUMNS] if each not in taken]
    return [*named] or [None, *unnamed]


def _read(ledger: Ledger, money: Money, opening: Decimal | None) -> Money:
    if gaps := _gaps(ledger, money.columns):
        raise refusal(f"Line {gaps[0]} has no amount in the column where the others have theirs", MEND_LINE)
    first = money.columns[0]
    if len(money.columns) == 2:
        money.amounts = _from_pair(ledger, money)
    elif first.kind in ("debit", "credit"):
        money.amounts = ledger.amounts(first)
        if first.kind == "debit" and leaning(money.amounts) > 0:
            money.remarks += ["The only column of amounts was read as money out, as it is headed."] * (
                min(money.amounts) < 0
            )
            money.amounts = negated(money.amounts)
    else:
        money.amounts = directed(ledger, first, money.balance, opening, money.remarks)
    money.held = _held(ledger, money.amounts, money.balance)
    _take_fees(ledger, money)
    return money


def _held(ledger: Ledger, amounts: Amounts, balance: Column | None) -> int:
    runs = [ledger.run(each, balance)[0] for each in (amounts, negated(amounts))] if balance else []
    return max((run.held for run in runs if run.convincing), default=0)


def _from_pair(ledger: Ledger, money: Money) -> Amounts:
    """Each column has its usual sign, and a figure with the other sign is a reversal."""
    written = [ledger.amounts(each) for each in money.columns]
    out, came = (negated(each) if leaning(each) < 0 else each for each in written)
    amounts = [credit - debit for debit, credit in zip(out, came, strict=True)]
    if money.columns[0].kind == "debit":
        return amounts
    if leaning(written[0]) < 0:
        return as_card(ledger, amounts, money.remarks) or amounts
    paid = [a for a, text in zip(amounts, ledger.texts, strict=True) if has(text, "card_payment")]
    if paid and min(paid) > 0:  # a card, whose balance rises with each debit
        return amounts
    if leaning(written[1]) < 0:
        return negated(amounts)
    if money.balance:
        straight, turned = (ledger.run(each, money.balance)[0] for each in (amounts, negated(amounts)))
        if straight.held != turned.held:
            return amounts if straight.held > turned.held else negated(amounts)
    vote = sum(hint(text) * (1 if a > 0 else -1) for a, text in zip(amounts, ledger.texts, strict=True))
    if not vote and leaning(amounts) > 0:
        raise refusal("Nothing shows which of the two columns of amounts is money out", _HEAD_THE_PAIR)
    money.remarks.append(
        f"With no headings, the {'second' if vote < 0 else 'first'} column of amounts was read as money out. "
        f"Is that wrong? {_HEAD_THE_PAIR}"
    )
    return negated(amounts) if vote < 0 else amounts


def _take_fees(ledger: Ledger, money: Money) -> None:
    """A fee in a column of its own is taken off if the balance shows that the amount leaves it out."""
    for column in ledger.layout.of_kind("fee"):
        if money.columns[0].says("net") or not any(fees := ledger.amounts(column)):
            continue
        net = [amount - abs(fee) for amount, fee in zip(money.amounts, fees, strict=True)]
        if (held := _held(ledger, net, money.balance)) > money.held:
            money.amounts, money.held = net, held
        elif held == money.held:
            money.remarks.append("The file has a column of fees, which was not added to the amounts.")


def _refuse_a_tie(ledger: Ledger, first: Money, read: list[Money]) -> None:
    for other in (
        each for each in read if _is_mixed(ledger, each.columns) == _is_mixed(ledger, first.columns)
    ):
        alike = len(other.columns) == len(first.columns) and _rank(other.columns[0]) == _rank(
            first.columns[0]
        )
        if alike and list(map(abs, other.amounts)) != list(map(abs, first.amounts)):
            one, two = (each.columns[0].at + 1 for each in (first, other))
            raise refusal(f"Columns {one} and {two} may each be the amount", "Delete the one that is not.")


def _vouch_for(ledger: Ledger, first: Money, choices: list[tuple[Column, ...]]) -> None:
    """With neither headings nor balances to go by, only one column may look like money in and out."""
    rivals = [each[0] for each in choices[1:] if ledger.amounts(each[0]) != first.amounts]
    own = first.columns[0]
    if min(ledger.amounts(own)) >= 0:
        rivals += [each for each in unnamed_money(ledger.layout) if each.at < own.at]
    if not rivals or len(first.columns) == 2:
        return
    unsigned = min(ledger.amounts(own)) >= 0
    if (unsigned and (min(first.amounts) >= 0 or any(each.at < own.at for each in rivals))) or any(
        min(ledger.amounts(each)) < 0 for each in rivals
    ):
        raise refusal(f"Columns {own.at + 1} and {rivals[0].at + 1} may each be the amount", _ADD_HEADINGS)
    first.guessed = True
    first.remarks.append(
        f"With no headings, column {own.at + 1} was read as the amount. No balance bears it out. "
        f"Is that wrong? {_ADD_HEADINGS}"
    )
