"""When a supply of medicine runs out, by the count and the rate that the operator gave."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta, tzinfo
from fractions import Fraction

from rules.life.wording import any_of, words_of
from rules.memory.fact import Fact, Role

_FORMS = (
    r"(?:tablets?|tabs?|capsules?|pills?|doses?|patch(?:es)?|sachets?|puffs?|pens?|injections?"
    r"|tabletten?|kapseln?|comprimés?|gélules?|comprimidos?|pastillas?|cápsulas?)"
)
_NUMBERS = {
    **dict.fromkeys(("half", "½", "1/2"), Fraction(1, 2)),
    **dict.fromkeys(("one and a half", "1½"), Fraction(3, 2)),
    **dict.fromkeys(("one", "once", "eine", "einmal", "un", "une", "uno", "una"), Fraction(1)),
    **dict.fromkeys(("two", "twice", "zwei", "zweimal", "deux", "dos"), Fraction(2)),
    **dict.fromkeys(("three", "drei", "dreimal", "trois", "tres"), Fraction(3)),
    **dict.fromkeys(("four", "vier", "quatre", "cuatro"), Fraction(4)),
}
_NUMBER = rf"(?<![\w.,/])(?:{'|'.join(sorted(_NUMBERS, key=len, reverse=True))}|\d(?:[.,]5)?)(?![\d/]|[^\Wx])"
_COUNT = re.compile(
    rf"(?<![\w.,])(?P<count>\d{{1,3}})(?: ?[x×] ?[\d.]+ ?m?c?g| (?!m?c?g\b)[^\W\d]+)? {_FORMS}\b"
    r"|\b(?:box|pack|bottle) of (?P<packed>\d{1,3})\b",
    re.IGNORECASE,
)
_LASTS = re.compile(r"\b(\d{1,3})[- ](day|week|month)s?['’]? supply", re.IGNORECASE)
_PERIOD_DAYS = {"day": 1, "week": 7, "month": 30}
_RATE = re.compile(
    rf"(?:(?P<dose>{_NUMBER})(?: a)?(?: {_FORMS})?,? )??"
    rf"(?:(?P<times>{_NUMBER}) ?(?:times|x|mal|fois|veces|vez)? )?"
    r"(?:(?P<halves>(?:every |in the |each )?morning and (?:one )?(?:in the |at )?(?:night|evening))"
    r"|every (?P<hours>4|6|8|12) hours|(?P<other>every (?:other|second) day)|every (?P<days>\d{1,2}) days"
    r"|(?P<week>(?:a|per|each|every) week|weekly|pro woche|wöchentlich|par semaine|a la semana)"
    r"|(?:a|per|each|every|at|in the) (?:day|morning|night|evening|bedtime)|daily|nightly"
    r"|täglich|pro tag|am tag|par jour|al día|por día|cada día)\b",
    re.IGNORECASE,
)
_STRENGTH = re.compile(r"\d[\d.,]* ?(?:mg|mcg|µg|ml|iu)\b", re.IGNORECASE)
_NO_RATE = any_of("as needed, when needed, if needed, as required, prn, up to, bei bedarf, si besoin")
_REFILL = any_of("refill*, repeat, prescription, script, rezept, ordonnance, receta")
_REFILLED = any_of("refilled, picked up, collected, new box, new pack")
_STOPPED = any_of("stopped, no longer, discontinued, abgesetzt, arrêté, dejé")
_COURSE = any_of("course, antibiotic*, no refill*, no repeat*")
_NOT_A_NAME = frozenset(
    words_of(
        """i m ve am my the a an of on is are have has got get picked up collected bought started start take
        taking takes new box pack bottle left from since and with for to by x today yesterday refill refilled
        repeat prescription prescribed script medication medicine due next stopped no longer discontinued
        day days week month supply need remind me renew dr doctor gp gave ich nehme von ab je prends de du"""
    )
)


@dataclass(frozen=True)
class Supply:
    fact: Fact
    name: str  # empty if the fact gives none
    starts: date
    runs_out: date  # the first day with none left


def is_medication(fact: Fact) -> bool:
    text = fact.statement
    taken = re.search(rf"\b{_FORMS}\b|\b(?:tak(?:e|es|ing)|medication|inhaler)\b", text, re.IGNORECASE)
    return bool(_STRENGTH.search(text) or _LASTS.search(text) or _REFILL.search(text) or taken)


def supplies(facts: Iterable[Fact], zone: tzinfo) -> Iterator[Supply]:
    """The newest of each medicine, unless it was stopped or the operator gave its refill date too."""
    ordered = sorted(facts, key=lambda each: each.recorded_at)
    newest: dict[str, Supply] = {}
    for fact in ordered:
        noted = fact.recorded_at.astimezone(zone).date()
        if supply := _supply(fact, noted):
            newest[supply.name.casefold() or fact.fact_id] = supply
        elif _STOPPED.search(fact.statement):
            newest = {key: each for key, each in newest.items() if not _names(fact, each)}
        elif _REFILLED.search(fact.statement):
            newest |= {key: _again(each, fact, noted) for key, each in newest.items() if _names(fact, each)}
    for supply in newest.values():
        if not any(_gives_refill_date(fact, supply) for fact in ordered):
            yield supply


def _supply(fact: Fact, noted: date) -> Supply | None:
    text = fact.statement
    for dated in fact.dates:
        text = text.replace(dated.text, "")
    days = _days_of(text)
    if not days or _COURSE.search(text):
        return None
    # What is left was counted on the day of saying so, whenever the box was begun.
    starts = noted if re.search(r"\b(?:left|remaining)\b", text) else _begun(fact, noted)
    return Supply(fact, _name(text), starts, starts + timedelta(days=days))


def _again(last: Supply, fact: Fact, noted: date) -> Supply:
    """As much as last time. What was left over is not counted, since an early reminder does no harm."""
    starts = _begun(fact, noted)
    return Supply(fact, last.name, starts, starts + (last.runs_out - last.starts))


def _begun(fact: Fact, noted: date) -> date:
    return next((each.days[0] for each in fact.dates if each.role in (Role.PAST, Role.OCCASION)), noted)


def _days_of(text: str) -> int | None:
    if lasts := _LASTS.search(text):
        return int(lasts[1]) * _PERIOD_DAYS[lasts[2].lower()]
    rates = list(_RATE.finditer(text))
    if not rates or _NO_RATE.search(text):
        return None
    daily = sum(map(_daily, rates))
    counts = (int(each["count"] or each["packed"]) for each in _COUNT.finditer(_RATE.sub("", text)))
    count = max(counts, default=0)
    boxes = re.search(rf"({_NUMBER}) (?:boxes|packs|bottles)\b", text, re.IGNORECASE)
    return int(count * _number(boxes[1] if boxes else None) / daily) if daily else None


def _daily(rate: re.Match[str]) -> Fraction:
    each = _number(rate["dose"]) * _number(rate["times"])
    if rate["hours"]:
        return each * 24 / int(rate["hours"])
    days = int(rate["days"] or (2 if rate["other"] else 7 if rate["week"] else 1))
    return each * (2 if rate["halves"] else 1) / max(days, 1)


def _number(text: str | None) -> Fraction:
    return Fraction(1) if text is None else _NUMBERS.get(text.lower()) or Fraction(text.replace(",", "."))


def _name(text: str) -> str:
    """The first run of words that say nothing else."""
    bare = re.sub(rf"\b{_FORMS}\b", ",", _STRENGTH.sub(",", _RATE.sub(",", text)), flags=re.IGNORECASE)
    name: list[str] = []
    for word in re.findall(r"[^\W\d]\w*|\d+|[,:;.]", bare):
        if word[0].isalpha() and ((name and word.isupper()) or not _NOT_A_NAME.issuperset(words_of(word))):
            name.append(word)
        elif name:
            break
    return " ".join(name[:4])


def _names(fact: Fact, supply: Supply) -> bool:
    return bool(supply.name) and set(words_of(supply.name)) <= set(words_of(fact.statement))


def _gives_refill_date(fact: Fact, supply: Supply) -> bool:
    ours = fact is supply.fact or (_names(fact, supply) and _REFILL.search(fact.statement))
    days = (each.days[0] for each in fact.dates if each.role is not Role.PAST)
    # The refill that brought this supply, a few days early perhaps, says nothing of the next.
    halfway = supply.starts + (supply.runs_out - supply.starts) / 2
    return bool(ours) and any(day > halfway for day in days)
