"""Documents by name, expiry and place. No number and no content is ever held."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from rules.life.wording import any_of
from rules.memory.fact import Fact, Role

PASSPORT, VISA = "passport", "visa"
_KINDS = {
    PASSPORT: any_of("passport, reisepass, passeport, pasaporte"),
    VISA: any_of("visa, visum, visado, h-1b, h1b"),
    "residence permit": any_of(
        """residence permit, residency permit, residence card, green card, brp, aufenthaltstitel,
        aufenthaltserlaubnis, titre de séjour, permiso de residencia"""
    ),
    "work permit": any_of("work permit, ead"),
}
STAYS = frozenset(_KINDS) - {PASSPORT}
_EXPIRY = any_of("expir*, exp, valid, runs out, ends, lapses, läuft, gültig, valable, caduca, vence")
_NOT_THE_DOCUMENT = re.compile(r" (?:photo|application|appointment|interview|fee|form|medical|office)", re.I)
_HOLDER = re.compile(r"(\w+)['’]s?(?: \w+){0,2} $")
_PUT = re.compile(
    r"(?:\b(?:is|are|it['’]?s|lives?) (?:in|at|with|inside)|[,;.(] ?(?:in|inside)) (?:the|my|our) "
    r"(?!(?:name|meantime|end|next|new year|spring|summer|autumn|fall|winter)\b)(?P<place>[^,;.)]+)",
    re.I,
)
_ANSWER = re.compile(r"Where is (?:your|(?P<holder>\w+)'s) (?P<kind>[a-z ]+) kept\?.* Answer: (?P<place>.+)")


@dataclass
class Paper:
    holder: str  # empty for the operator
    kind: str
    expires: date | None = None  # the latest that was given, since a renewal leaves the old fact standing
    fact: Fact | None = None  # which gave that day
    place: str = ""

    @property
    def name(self) -> str:
        return f"{self.holder}'s {self.kind}" if self.holder else f"your {self.kind}"

    @property
    def where(self) -> str:
        """The question, whose answer comes back as a fact."""
        return f"Where is {self.name} kept? Name the place only."


def answers_where(fact: Fact) -> bool:
    return bool(_ANSWER.match(fact.statement))


def papers(facts: Iterable[Fact]) -> list[Paper]:
    found: dict[tuple[str, str], Paper] = {}

    def paper(holder: str, kind: str) -> Paper:
        return found.setdefault((holder.casefold(), kind), Paper(holder, kind))

    for fact in sorted(facts, key=lambda each: each.recorded_at):
        if answer := _ANSWER.match(fact.statement):
            paper(answer["holder"] or "", answer["kind"]).place = answer["place"]
            continue
        put = _PUT.search(fact.statement)
        place = next((each.location for each in fact.document_references), put["place"] if put else "")
        for holder, kind, clause in _mentions(fact.statement):
            own = paper(holder, kind)
            own.place = place or own.place
            day = _expiry(fact, clause)
            if day and day > (own.expires or date.min):
                own.expires, own.fact = day, fact
    return [each for each in found.values() if each.expires or each.place]


def other_documents(facts: Iterable[Fact]) -> dict[str, str]:
    """The newest place of each that is no passport or permit, by its name."""
    ordered = sorted(facts, key=lambda each: each.recorded_at)
    named = (
        each for fact in ordered if not any(_mentions(fact.statement)) for each in fact.document_references
    )
    return {each.name: each.location for each in named}


def _mentions(statement: str) -> Iterator[tuple[str, str, str]]:
    """Each holder and kind, with the words up to the next document."""
    named = sorted(
        (*match.span(), kind) for kind, each in _KINDS.items() for match in each.finditer(statement)
    )
    ends = [*(start for start, _, _ in named), len(statement)][1:]
    for (start, stop, kind), end in zip(named, ends, strict=True):
        if not _NOT_THE_DOCUMENT.match(statement, stop):
            holder = _HOLDER.search(statement[:start])
            yield holder[1] if holder else "", kind, statement[stop:end]


def _expiry(fact: Fact, clause: str) -> date | None:
    """Of a day with two readings there is a question already, so nothing is concluded from it."""
    cue = _EXPIRY.search(clause)
    dated = (each for each in fact.dates if cue and each.text in clause[cue.end() :])
    return next(
        (each.days[0] for each in dated if each.role is Role.DEADLINE and not each.is_ambiguous), None
    )
