"""From stored files to accounts, in which each movement of money stands once.

Two files are of one account if they give it the same number, or tell the same story of the days that they
share. Lines are paired one to one, so two coffees in each file are two coffees. The copy that was stored
first is kept, which keeps its id.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal

from rules.finance.descriptions import understand
from rules.finance.entries import Account, Entry
from rules.finance.records import BankLine, Export, StatementEnvelope, reading_of
from rules.records.settings import Settings

_SHIFT = 4  # days between the purchase's date in one format and the booking's in another


def accounts_of(envelopes: Sequence[StatementEnvelope], settings: Settings, today: date) -> list[Account]:
    accounts: list[Account] = []
    for new in _exported(envelopes, settings, today):
        same = [account for account in accounts if _is_same(account, new)]
        if not same:
            accounts.append(new)
            continue
        # The new file may be what shows that two earlier ones belong together.
        for other in (*same[1:], new):
            _absorb(same[0], other)
        accounts = [account for account in accounts if account not in same[1:]]
    accounts = _chained(accounts)
    _settle(accounts)
    return accounts


def _exported(envelopes: Sequence[StatementEnvelope], settings: Settings, today: date) -> Iterator[Account]:
    """An account for each export. Of a file that was read under several settings, the present ones hold."""
    lines = {each.source_id: (each, each.content) for each in envelopes if isinstance(each.content, BankLine)}
    exports = [(each, each.content) for each in envelopes if isinstance(each.content, Export)]
    present = {(name, reading_of(source, settings)) for name, source in settings.sources.items()}
    chosen: dict[str, tuple[str, str]] = {}
    for envelope, export in exports:
        if chosen.get(export.digest) not in present:
            chosen[export.digest] = envelope.account_alias, export.reading
    for envelope, export in exports:
        held = [lines[key] for key in export.lines if key in lines and lines[key][1].day <= today]
        if held and chosen[export.digest] == (envelope.account_alias, export.reading):
            days = [line.day for _, line in held]
            span = min(days), max(days)
            account = Account(envelope.account_alias, export.account, {export.format}, [span], envelope)
            account.entries = [_entry(stored, line, account) for stored, line in held]
            yield account


def _entry(stored: StatementEnvelope, line: BankLine, account: Account) -> Entry:
    text = line.description
    return Entry(
        stored.source_id, stored, account, line.day, line.amount, line.currency, text, understand(text)
    )


def _is_same(known: Account, new: Account) -> bool:
    if known.label and (known.source, known.label) == (new.source, new.label):
        return True
    start, end = max(known.first, new.first), min(known.last, new.last)
    if start > end:
        return False
    ours, theirs = _between(known, start, end), _between(new, start, end)
    pairs = _pairs(known, new)
    alike = sum(our.text == their.text or bool(our.about.words & their.about.words) for our, their in pairs)
    share = len(pairs) / max(min(len(ours), len(theirs)), 1)
    if known.label and new.label and known.label != new.label:
        # An IBAN and a domestic number can end differently, but within one format a name is a name.
        return not known.formats & new.formats and len(pairs) >= 3 and share >= 0.8
    if len(pairs) >= 3:
        return share >= 0.6
    # One shared line may be a fee that two accounts both paid, unless the days hold nothing else.
    return (
        alike > 0
        and len(pairs) >= min(len(ours), len(theirs))
        and (known.source == new.source or len(pairs) >= max(len(ours), len(theirs)))
    )


def _between(account: Account, start: date, end: date) -> list[Entry]:
    return [entry for entry in account.entries if start <= entry.day <= end]


def _pairs(known: Account, new: Account) -> list[tuple[Entry, Entry]]:
    """Each line of `new` that `known` already has, the surest matches first."""
    first, last, spans, reformatted = new.first, new.last, known.spans, known.formats != new.formats
    waiting: defaultdict[tuple[Decimal, int], list[Entry]] = defaultdict(list)
    start, end = first.toordinal() - _SHIFT, last.toordinal() + _SHIFT
    for entry in known.entries:
        if start <= (day := entry.day.toordinal()) <= end:
            waiting[entry.amount, day].append(entry)

    def is_restated(our: Entry, their: Entry) -> bool:
        """A file that spans a line's day and lacks the line has it in another form."""
        return first < our.day < last or (
            reformatted and (first <= our.day <= last or any(a <= their.day <= b for a, b in spans))
        )

    def is_alike(our: Entry, their: Entry) -> bool:
        return bool(our.about.words & their.about.words)

    nearby = [shift * sign for shift in range(1, _SHIFT + 1) for sign in (-1, 1)]
    tests: list[tuple[list[int], Callable[[Entry, Entry], bool]]] = [
        ([0], lambda our, their: our.text == their.text),
        ([0], lambda our, their: our.about.payee == their.about.payee != ""),
        ([0], is_restated),
        (nearby, lambda our, their: is_alike(our, their) and is_restated(our, their)),
    ]
    pairs, left = [], new.entries
    for shifts, test in tests:
        unmatched = []
        for their in left:
            day = their.day.toordinal()
            near = (our for shift in shifts for our in waiting.get((their.amount, day + shift), ()))
            if match := next(
                (our for our in near if may_be_one_currency(our, their) and test(our, their)), None
            ):
                waiting[match.amount, match.day.toordinal()].remove(match)
                pairs.append((match, their))
            else:
                unmatched.append(their)
        left = unmatched
    return pairs


def may_be_one_currency(one: Entry, other: Entry) -> bool:
    return one.currency == other.currency or not (one.currency and other.currency)


def _absorb(known: Account, new: Account) -> None:
    pairs = _pairs(known, new) if known.first <= new.last and new.first <= known.last else []
    for our, their in pairs:
        our.currency = our.currency or their.currency
    copies = {their for _, their in pairs}
    known.entries += [entry for entry in new.entries if entry not in copies]
    known.newest = new.newest if new.last > known.last else known.newest
    known.label = known.label or new.label
    known.formats |= new.formats
    known.spans += new.spans


def _chained(accounts: list[Account]) -> list[Account]:
    """Files of one source that follow one another are one account. Of several, the one with their payees."""
    chains: dict[Account, set[str]] = {}
    for new in sorted(accounts, key=lambda account: account.first):
        payees = {entry.about.payee for entry in new.entries}
        before = [chain for chain in chains if _may_follow(chain, new)]
        if before:
            chain = max(before, key=lambda each: len(chains[each] & payees))
            _absorb(chain, new)
            chains[chain] |= payees
        else:
            chains[new] = payees
    return list(chains)


def _may_follow(chain: Account, new: Account) -> bool:
    ours, theirs = ({entry.currency for entry in each.entries} - {None} for each in (chain, new))
    return (
        (chain.source, chain.label) == (new.source, new.label)
        and chain.last <= new.first
        and chain.first < new.first
        and (bool(ours & theirs) or not (ours or theirs))
    )


def _settle(accounts: list[Account]) -> None:
    """Gives each account its own name, and each line its own id and its account's currency."""
    names: Counter[str] = Counter()
    ids: Counter[str] = Counter()
    for account in accounts:
        name = f"{account.source} {account.label}".strip()
        names[name] += 1
        account.name = name if names[name] == 1 else f"{name} ({names[name]})"
        stated = {entry.currency for entry in account.entries} - {None}
        only = stated.pop() if len(stated) == 1 else None
        account.entries.sort(key=lambda entry: entry.day)
        for entry in account.entries:
            entry.account, entry.currency = account, entry.currency or only
            ids[entry.id] += 1
            if ids[entry.id] > 1:  # two unnamed accounts of one source, with the very same line
                entry.id += f"-{ids[entry.id]}"
