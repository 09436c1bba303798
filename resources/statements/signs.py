"""Which way the money went, when a table has one column of amounts."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from resources.statements.columns import Column
from resources.statements.figures import figure
from resources.statements.ledger import Amounts, Ledger, leaning, negated
from resources.statements.refusal import refusal
from resources.statements.words import folded, has, is_one_of, phrase_in

# Money out, then money in. A letter means different things in different pairs, so the usual ones come first.
_LETTERS = ("dc", "sh", "dk", "dh", "wd", "ca", "ba", "tj", "χπ", "-+")
_MOST_UNSIGNED = 4  # lines that may all be money in without anything to show it
_CARD = "Purchases are positive in this file, as on a card's statement, so the signs were turned round."
_MOSTLY_IN = (
    "Most amounts are positive, and were read as money in. If they are purchases, export as OFX instead."
)
_NAME_THE_COLUMN = (
    'Head the column "Debit" if it is money out or "Credit" if it is money in, or export as OFX.'
)


def directed(
    ledger: Ledger, column: Column, balance: Column | None, opening: Decimal | None, remarks: list[str]
) -> Amounts:
    amounts = ledger.amounts(column)
    unsigned = min(amounts) >= 0
    if marked := _by_marks(ledger, column, amounts) or _by_indicator(ledger, amounts):
        return marked
    if turned := as_card(ledger, amounts, remarks):
        return turned
    if balance and (moved := _by_balance(ledger, amounts, balance, opening, remarks)):
        return moved
    if not unsigned or not any(amounts):
        remarks += [_MOSTLY_IN] * _may_be_a_card(ledger, amounts, balance)
        return amounts
    if typed := _by_type(ledger, amounts):
        remarks.append("No amount has a sign, so each line's type gave its direction.")
        return typed
    if all(cell.startswith("+") for cell in ledger.cells(column)):
        return amounts
    hints = [hint(text) for text in ledger.texts]
    doubtful = len(amounts) > _MOST_UNSIGNED or _like_spending(ledger, column)
    if -1 in hints or (doubtful and sum(hints) * 2 < len(hints)):
        raise refusal("No amount has a sign, and nothing else shows which are money out", _NAME_THE_COLUMN)
    remarks.append("No amount has a sign, so all were read as money in.")
    return amounts


def as_card(ledger: Ledger, amounts: Amounts, remarks: list[str]) -> Amounts | None:
    """The amounts turned round, if they are a card's with purchases positive."""
    if not _is_card(ledger, amounts):
        return None
    remarks.append(_CARD)
    return negated(amounts)


def hint(text: str) -> int:
    """1 if the words suggest money in, -1 if money out, and else 0."""
    return has(text, "earning", "card_payment") - has(text, "spending")


def _like_spending(ledger: Ledger, column: Column) -> bool:
    """A card's export, debits whose credits are all blank, or two codes that we don't know."""
    columns = ledger.layout.columns
    blank_beside = not column.heading and any(
        not each.cells for each in columns[column.at + 1 : column.at + 2]
    )
    coded = any(
        len(set(c.cells)) == 2 and c.share(lambda cell: len(cell) < 4) == 1
        for c in ledger.layout.of_kind("text")
    )
    return blank_beside or coded or any(each.says("card", "card_like") for each in columns)


def _by_marks(ledger: Ledger, column: Column, amounts: Amounts) -> Amounts | None:
    """Where only the credits are marked, with CR or a plus, the bare amounts are debits."""
    figures = [figure(cell) for cell in ledger.cells(column)]
    signs = [each.sign if each else 0 for each in figures]
    if -1 not in signs and 1 in signs and 0 in signs:
        return [amount if sign else 0 - amount for amount, sign in zip(amounts, signs, strict=True)]
    return amounts if any(each and each.worded for each in figures) else None


def _by_indicator(ledger: Ledger, amounts: Amounts) -> Amounts | None:
    """A column that says debit or credit. Amounts that are signed already stay as they are."""
    found = [(each, ways) for each in ledger.layout.of_kind("text") if (ways := _ways(ledger, each))]
    found += [(c, ways) for c in ledger.layout.columns if not c.cells and (ways := _ways(ledger, c))]
    if not found:
        return None
    _, ways = max(found, key=lambda each: (len(set(each[1])), each[0].says("debit", "credit")))
    out, came = ([a for a, way in zip(amounts, ways, strict=True) if way == side] for side in (-1, 1))
    if leaning(out) <= 0:
        return amounts if out or min(amounts) >= 0 else None
    turn_in = leaning(came) < 0
    return [0 - a if way < 0 or turn_in else a for a, way in zip(amounts, ways, strict=True)]


def _ways(ledger: Ledger, column: Column) -> list[int] | None:
    cells = [folded(cell) or cell for cell in ledger.cells(column)]
    used = set(cells) - {""}
    if not used or len(used) > 6 or column.says("status"):
        return None
    meaning = {each: is_one_of(each, "in") - is_one_of(each, "out") for each in used}
    letters = next((pair for pair in _LETTERS if used <= set(pair)), None)
    headed = column.says("debit", "credit") or set(folded(column.heading).split()) == set(letters or "?")
    if letters and (headed or (len(used) == 2 and not column.says("description")) or used in ({"d"}, {"s"})):
        meaning = {letters[0]: -1, letters[1]: 1}
    if "" in cells and len(used) == 1 and (headed or used <= {"cr", "dr"}):
        meaning[""] = -meaning[next(iter(used))]
    ways = [meaning.get(cell, 0) for cell in cells]
    return ways if all(ways) else None


def _is_card(ledger: Ledger, amounts: Amounts) -> bool:
    """Whether purchases are positive, and the payments that settle them negative."""
    plus = [text for text, amount in zip(ledger.texts, amounts, strict=True) if amount > 0]
    minus = [text for text, amount in zip(ledger.texts, amounts, strict=True) if amount < 0]
    if not plus or sum(map(hint, plus)) > 0 or any(has(text, "card_payment") for text in plus):
        return False
    if any(has(text, "card_payment") for text in minus):
        return len(plus) >= len(minus) or all(hint(text) >= 0 for text in minus)
    if not ledger.layout.of_kind("balance") and _mostly_shopping(plus, minus):
        return True
    if len(plus) > len(minus) > 0 and _only_settles(ledger, amounts):
        return True
    if not all(hint(text) > 0 or (has(text, "any_payment") and not hint(text)) for text in minus):
        return False
    telling = ("card_heading", "card") if minus and len(plus) > len(minus) else ("card_heading",)
    if any(column.says(*telling) for column in ledger.layout.columns):
        return True
    return bool(minus) and sum(hint(text) < 0 for text in plus) > max(1, len(plus) / 2)


def _mostly_shopping(plus: Sequence[str], minus: Sequence[str]) -> bool:
    """A driver or a seller is paid by one such firm, and not by several."""
    bought, returned = (
        [text for text in side if has(text, "shop") and hint(text) <= 0] for side in (plus, minus)
    )
    several = len({phrase_in(text, "shop") for text in bought}) > 1
    return several and len(plus) > len(minus) and len(bought) >= max(len(plus) / 5, 2 * len(returned))


def _only_settles(ledger: Ledger, amounts: Amounts) -> bool:
    """Whether each negative line is a payment to nobody. From a current account it would name the payee."""
    told = ledger.cells(next(iter(ledger.layout.descriptions), None))
    return not ledger.layout.of_kind("balance") and all(
        has(text, "any_payment") and all(is_one_of(word, "settling") for word in folded(text).split())
        for text, amount in zip(told, amounts, strict=True)
        if amount < 0
    )


def _may_be_a_card(ledger: Ledger, amounts: Amounts, balance: Column | None) -> bool:
    plus = [text for text, amount in zip(ledger.texts, amounts, strict=True) if amount > 0]
    return not balance and len(plus) * 2 > len(amounts) and sum(map(hint, plus)) <= 0


def _by_balance(
    ledger: Ledger, amounts: Amounts, balance: Column, opening: Decimal | None, remarks: list[str]
) -> Amounts | None:
    straight, turned = (ledger.run(each, balance)[0] for each in (amounts, negated(amounts)))
    if min(amounts) < 0:
        # If most are negative already, it is the balance that is turned round: it shows what is owed.
        if turned.convincing and turned.held > straight.held and leaning(amounts) > 0:
            remarks.append("The balance falls with each positive amount, so the signs were turned round.")
            return negated(amounts)
        return amounts
    tried = [_moves(amounts, ledger.values(balance), way, opening) for way in ledger.sequences(balance)]
    ways = max(tried, key=len)
    unknown = [at for at, amount in enumerate(amounts) if amount and at not in ways]
    if not ways or len(unknown) > 1:
        return None
    for at in unknown:  # the oldest line, which has no balance before it
        alike = set(ways.values())
        started = ledger.values(balance)[at] == amounts[at]
        ways[at] = started or hint(ledger.texts[at]) or (alike.pop() if len(alike) == 1 else 0)
        line = ledger.lines[at].row.line
        if not ways[at]:
            fix = "Put a minus before each amount that is money out, or export as OFX."
            raise refusal(f"No amount has a sign, and no earlier balance shows that of line {line}", fix)
        remarks.append(f"The balances gave each amount its sign, but that of line {line} is a guess.")
    return [amount if ways.get(at, 1) > 0 else 0 - amount for at, amount in enumerate(amounts)]


def _moves(
    amounts: Amounts, balances: Sequence[Decimal | None], accounts: list[list[int]], opening: Decimal | None
) -> dict[int, int]:
    ways = {}
    for positions in accounts:
        steps = pairwise([opening, *(balances[at] for at in positions)])
        for at, (before, after) in zip(positions, steps, strict=True):
            if before is not None and after is not None and abs(after - before) == amounts[at]:
                ways[at] = 1 if after > before else -1
    return ways


def _by_type(ledger: Ledger, amounts: Amounts) -> Amounts | None:
    """A column of types such as "ATM withdrawal" and "Deposit", if every one of them is clear."""
    for column in ledger.layout.of_kind("text"):
        cells = ledger.cells(column)
        ways = [is_one_of(cell, "in") - is_one_of(cell, "out") or hint(cell) for cell in cells]
        if all(ways) and (len(set(ways)) == 2 or not column.says("not_description")):
            return [amount if way > 0 else 0 - amount for amount, way in zip(amounts, ways, strict=True)]
    return None
