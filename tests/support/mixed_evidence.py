"""Seeded findings from every kind of source, with so few firms and sums that they keep meeting."""

from datetime import time
from decimal import Decimal

from rules.items.bank_lines import BANK_LINE
from rules.items.merging import CALENDAR_EVENT
from rules.records.base import Visibility
from rules.records.finding import Kind, Payment
from rules.records.routing import Handling, Routing
from rules.relationships.keeping import KEPT, PROMISE, RELATIONSHIPS
from tests.support.desk import on
from tests.support.evidence import SORTS, piece

FIRMS = ("harbour", "lantern", "meadow", "quarry")
_SUMS = (None, "40", "84.20", "84.20", "19.95")


def finding(number, day, chance):
    make = chance.choice([_mail] * 9 + [_bank_line] * 2 + [_memo] * 2 + [_event, _restated, _promise])
    return make(number, day, chance)


def _cited(found, **changes):
    return found.model_copy(update={"source_citation": found.source_citation.model_copy(update=changes)})


def _mail(number, day, chance, sort=None):
    issuer = chance.randrange(len(FIRMS))
    found = piece(
        number,
        sort or chance.choice([*SORTS, "bill", "bill", "receipt", "receipt", "sent"]),
        day,
        issuer=issuer,
        due=chance.choice([None, 3, 10, 30]),
        amount=chance.choice(_SUMS),
        reference=chance.choice([None, None, 1001, 1002]),
        answers=chance.choice([None, None, chance.randint(0, number)]),
        forged=chance.random() < 0.05,
    ).finding
    subject = chance.choice(["", "", "Re: "]) + chance.choice([found.title, "the fence"])
    found = _cited(found, sender_name=FIRMS[issuer], subject=subject)
    twists = [
        {"inferred": True},
        {"routing": Routing(handling=Handling.AUDIT_ONLY)},
        {"issuer": f"clerk@{found.issuer}"},
        {"kind": Kind.NOTE, "visibility": Visibility.NOTE},
        {"kind": Kind.APPOINTMENT, "happens_on": on(day + 5), "starts": time(10), "due": None},
    ]
    return found.model_copy(update=chance.choice(twists + [{}] * 10))


def _own(number, day, chance, domain, title, **facts):
    found = _cited(piece(number, "task", day, due=chance.choice([None, 3, 10])).finding, sender="")
    return found.model_copy(update={"domain": domain, "issuer": "", "title": title} | facts)


def _bank_line(number, day, chance):
    text = chance.choice([*FIRMS, "INV 1001", "somebody"]).upper()
    paid = chance.choice([Payment.PAID] * 3 + [Payment.FAILED])
    facts = {"rule_id": BANK_LINE, "kind": Kind.PAYMENT, "visibility": Visibility.NOTE, "payment": paid}
    return _own(number, day, chance, "finance", text, amount=Decimal(chance.choice(_SUMS[1:])), **facts)


def _memo(number, day, chance):
    title = chance.choice([f"Pay {chance.choice(FIRMS)}", "Mend the fence"])
    kind = chance.choice([Kind.TASK, Kind.TASK, Kind.LEGAL])
    return _own(number, day, chance, chance.choice(["voice", "admin"]), title, kind=kind)


def _restated(number, day, chance):
    withdrawn = {"kind": Kind.NOTE, "visibility": Visibility.NOTE} if chance.random() < 0.3 else {}
    firm = chance.choice(FIRMS)
    return _own(number, day, chance, "memory", f"Pay {firm}", series=f"memory {firm}", **withdrawn)


def _event(number, day, chance):
    facts = {"rule_id": CALENDAR_EVENT, "visibility": Visibility.NOTE, "due": None, "starts": time(10)}
    facts |= {"kind": chance.choice([Kind.APPOINTMENT] * 3 + [Kind.NOTE]), "series": f"witness {number % 5}"}
    return _own(number, day, chance, "calendar", chance.choice(FIRMS), happens_on=on(day + 5), **facts)


def _promise(number, day, chance):
    facts = {"domain": RELATIONSHIPS, "rule_id": chance.choice([PROMISE, KEPT]), "references": ()}
    facts |= {"kind": Kind.TASK, "visibility": Visibility.REVIEW}
    return _mail(number, day, chance, "sent").model_copy(update=facts)
