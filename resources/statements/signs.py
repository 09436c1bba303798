"""Which way the money went, when a table has one column of amounts."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from resources.statements.cards import IF_PURCHASES, IN_DOUBT, NEGATIVE_FLAG, TURNED, Clues, as_told
from resources.statements.columns import Column
from resources.statements.figures import figure
from resources.statements.ledger import Amounts, Ledger, leaning, negated
from resources.statements.refusal import refusal
from resources.statements.wording import Wording, hint, payee_of, wording_of
from resources.statements.words import folded, has, is_one_of

# Money out, then money in. A letter means different things in different pairs, so the usual ones come first.
_LETTERS = ("dc", "sh", "dk", "dh", "wd", "ca", "ba", "tj", "χπ", "-+")
_MOST_UNSIGNED = 4  # lines that may all be money in without anything to show it
_TO_A_CARD = (Wording.PAID_OFF, Wording.BARE_PAYMENT, Wording.GIVEN_BACK)
_BY_TYPE = "No amount has a sign, so each line's type gave its direction."
_NAME_THE_COLUMN = (
    f"{IF_PURCHASES} If they are all money in, use {NEGATIVE_FLAG}. If they are both, export as OFX."
)


def directed(
    ledger: Ledger, column: Column, balance: Column | None, opening: Decimal | None, remarks: list[str]
) -> Amounts:
    amounts = ledger.amounts(column)
    unsigned = min(amounts) >= 0
    if marked := _by_marks(ledger, column, amounts) or _by_indicator(ledger, amounts):
        return marked
    if unsigned and (both := _unsigned_both_ways(ledger, amounts, balance, opening, remarks)):
        return both
    if turned := as_card(ledger, amounts, remarks, balance):
        return turned
    moved = _by_balance(ledger, amounts, balance, opening, remarks) if balance else None
    if moved or not unsigned or not any(amounts):
        # A debt rises with each purchase just as savings do with each deposit.
        if ledger.purchases_positive is None and moved in (None, amounts) and any(amounts):
            remarks += [IN_DOUBT] * _clues(ledger, amounts, balance).in_doubt()
        return moved or amounts
    return _all_one_way(ledger, column, amounts, remarks)


def as_card(
    ledger: Ledger, amounts: Amounts, remarks: list[str], balance: Column | None = None
) -> Amounts | None:
    """The amounts turned round, if they are a card's with purchases positive."""
    if ledger.purchases_positive:
        return as_told(amounts, remarks)
    if ledger.purchases_positive is False or not _clues(ledger, amounts, balance).is_card():
        return None
    remarks.append(TURNED)
    return negated(amounts)


def _clues(ledger: Ledger, amounts: Amounts, balance: Column | None = None) -> Clues:
    layout = ledger.layout
    # What all lines say alike, whatever their sign, is said of the account.
    both_ways = min(amounts) < 0 < max(amounts)
    worded = [each for each in layout.of_kind("text") if each.cells]
    alike = [c for c in worded if both_ways and len(c.cells) == len(layout.booked) and len(set(c.cells)) == 1]
    of_account = [c for c in worded if c not in layout.descriptions and (c in alike or c.says("own"))]
    own = [
        each for each in worded if each not in alike and each not in of_account and not each.says("status")
    ]
    balance = balance or next((each for each in layout.of_kind("balance") if each.cells), None)
    return Clues(
        amounts,
        texts=[" ".join(line.row.at(each.at) for each in own) for line in ledger.lines],
        told=ledger.cells(max(layout.descriptions, key=_variety, default=None)),
        headings=[each.heading for each in layout.columns],
        above=" ".join([*(each.cells[0] for each in of_account), ledger.above]),
        has_balance=bool(balance),
        balances=ledger.values(balance) if balance else (),
        plus_written=any(each.sign > 0 for c in layout.of_kind("amount") for each in c.figures),
    )


def _variety(column: Column) -> int:
    return len(set(map(payee_of, column.cells[:50])))


def _unsigned_both_ways(
    ledger: Ledger, amounts: Amounts, balance: Column | None, opening: Decimal | None, remarks: list[str]
) -> Amounts | None:
    """Where payments are positive like the purchases, turning every sign would make them purchases too."""
    said: list[str] = []
    moved = _by_balance(ledger, amounts, balance, opening, said) if balance else None
    found = moved or _by_type(ledger, amounts) or _by_wording(ledger, amounts)
    if not found or not min(found) < 0 < max(found):
        return None
    if not moved:
        remarks += [_BY_TYPE] * (not ledger.purchases_positive)
        return found
    remarks += said
    if ledger.purchases_positive:
        return negated(found) if leaning(found) > 0 else found  # a card's balance is a debt
    return as_card(ledger, found, remarks, balance) or found


def _by_wording(ledger: Ledger, amounts: Amounts) -> Amounts | None:
    """A card's payments and refunds are known by their words, once the other lines show that it is a card."""
    clues = _clues(ledger, amounts)
    back = [wording_of(*line) in _TO_A_CARD for line in zip(clues.texts, clues.told, strict=True)]
    if not any(back) or ledger.purchases_positive is False:
        return None
    bought = [amount * (not is_back) for amount, is_back in zip(amounts, back, strict=True)]
    if not ledger.purchases_positive and not replace(clues, amounts=bought).is_card():
        return None
    return [amount if is_back else 0 - amount for amount, is_back in zip(amounts, back, strict=True)]


def _all_one_way(ledger: Ledger, column: Column, amounts: Amounts, remarks: list[str]) -> Amounts:
    # To a seller, a "sale" or a "charge" is money in.
    takings = column.says("net") and any(each.says("fee") for each in ledger.layout.columns)
    takings = takings and not any(has(text, "paying_out") for text in ledger.texts)
    if not takings and (typed := _by_type(ledger, amounts)):
        remarks.append(_BY_TYPE)
        return typed
    if ledger.purchases_positive is False or all(cell.startswith("+") for cell in ledger.cells(column)):
        return amounts
    hints = [hint(text) for text in ledger.texts]
    doubtful = len(amounts) > _MOST_UNSIGNED or _like_spending(ledger, column)
    income = sum(hints) * 2 >= len(hints) or not _clues(ledger, amounts).in_doubt()
    if not takings and (-1 in hints or (doubtful and not income)):
        raise refusal("No amount has a sign, and nothing else shows which are money out", _NAME_THE_COLUMN)
    remarks.append(f"No amount has a sign, so all were read as money in. {IF_PURCHASES}")
    return amounts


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
    _, ways = max(found, key=lambda each: (len(set(each[1])), each[0].says("debit", "credit", "direction")))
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
    headed = column.says("debit", "credit", "direction") or set(folded(column.heading).split()) == set(
        letters or "?"
    )
    if letters and (
        headed or (len(used) == 2 and not column.says("description", "payee")) or used in ({"d"}, {"s"})
    ):
        meaning = {letters[0]: -1, letters[1]: 1}
    if "" in cells and len(used) == 1 and (headed or used <= {"cr", "dr"}):
        meaning[""] = -meaning[next(iter(used))]
    ways = [meaning.get(cell, 0) for cell in cells]
    return ways if all(ways) else None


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
        known = {cell: _way_of_type(cell) for cell in set(cells)}
        # A payment leaves an account that takes deposits, and comes in to a card that takes none.
        payments = [cell for cell in known if is_one_of(cell, "any_payment") and not known[cell]]
        if any(way > 0 and not has(cell, "giving_back") for cell, way in known.items()):
            known |= dict.fromkeys(payments, -1)
        elif any(has(cell, "purchase") for cell in known):
            known |= dict.fromkeys(payments, 1)
        ways = [known[cell] for cell in cells]
        if all(ways) and (len(set(ways)) == 2 or not column.says("not_description")):
            return [amount if way > 0 else 0 - amount for amount, way in zip(amounts, ways, strict=True)]
    return None


def _way_of_type(cell: str) -> int:
    said = is_one_of(cell, "in") - is_one_of(cell, "out")
    return said or has(cell, "giving_back") or hint(cell) or has(cell, "income") - has(cell, "paying_out")
