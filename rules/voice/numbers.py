"""Sums and times of day, as they are spoken or as a speech model writes them."""

import re
from collections.abc import Iterator
from datetime import time
from decimal import Decimal
from typing import NamedTuple

from rules.amounts import FoundAmount, find_amounts
from rules.voice.phrases import any_of, pattern

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_UNIT = any_of(", ".join(_SMALL.split()[1:10]))
_UNDER_100 = rf"(?:{any_of(', '.join(_TENS.split()))}(?:[ -]{_UNIT})?|{any_of(', '.join(_SMALL.split()))})"
_UNDER_1000 = rf"(?:(?:{_UNDER_100}|a) hundred(?:(?: and)? {_UNDER_100})?|{_UNDER_100})"
_SPELT = rf"(?:(?:{_UNDER_1000}|a) thousand(?:,?(?: and)? {_UNDER_1000})?|{_UNDER_1000})"
_MONEY = "dollars?|bucks|pounds?|quid|euros?"
_SPELT_SUM = pattern(rf"\b(?P<whole>{_SPELT}) (?P<name>{_MONEY})\b")
_RUN_ON = pattern(rf"\b(?:{_UNDER_100}|point|and a half)[ -]$")  # "two fifty dollars" has two readings
_CENTS = pattern(
    rf" (?:and )?(?P<named>{_UNDER_100}|\d\d?) (?:cents?|pence|p)\b"
    rf"|(?<=[a-z]) (?P<bare>{_UNDER_100}|\d\d)(?=[,.!?]|$| (?:by|before|on|to|for|and|due|today|tomorrow)\b)"
)

_HOUR = rf"(?:{any_of(', '.join(_SMALL.split()[1:13]))}|[01]?\d|2[0-3])"
_TIME = pattern(
    r"(?<![\w$£€:./-])(?P<at>at |from )?(?:(?P<noon>noon|midday)|(?:(?P<part>half past|quarter past"
    r"|quarter to) )?"
    rf"(?P<hour>{_HOUR})(?:(?P<mark>[:. ]|(?<=\d)(?=[0-5]\d ?[ap]))(?P<minute>[0-5]\d|(?=\w+t(?:y|een)"
    rf"|ten){_UNDER_100}))?"
    r"(?: ?(?P<half>[ap])\.?m\b\.?| (?P<clock>o['’]?clock))?)(?![\w/:-]|\.\d)"
)
_ENDS_A_TIME = pattern(
    r"\W*$|[,.]| (?:on|in|with|at|for|and|so|to|this|next|tomorrow|today|tonight|no|i|\w+day)\b"
)
_LATE = pattern(r"\b(?:afternoon|evening|tonight|night|dinner|drinks|party|concert)\b")
_EARLY = pattern(r"\b(?:morning|breakfast)\b")
_MINUTES = {"half past": 30, "quarter past": 15, "quarter to": -15}


class FoundTime(NamedTuple):
    text: str
    start: int
    end: int
    time: time
    assumed: bool  # nothing said which half of the day


def sums_in(text: str) -> list[FoundAmount]:
    found = [each for each in find_amounts(text) if each.value > 0]
    for spelt in _SPELT_SUM.finditer(text):
        if not _RUN_ON.search(text[max(spelt.start() - 20, 0) : spelt.start()]):
            written = find_amounts(f"{_number(spelt['whole'])} {spelt['name'].lower()}")
            found += [each._replace(text=spelt[0], start=spelt.start(), end=spelt.end()) for each in written]
    return sorted((_with_cents(each, text) for each in found), key=lambda each: each.start)


def times_in(text: str) -> Iterator[FoundTime]:
    for found in _TIME.finditer(text):
        is_plain = found["noon"] or found["half"] or found["clock"] or found["part"] or found["mark"] == ":"
        if is_plain or (found["at"] and _ENDS_A_TIME.match(text, found.end())):
            hour, assumed = (12, False) if found["noon"] else _hour(found, text)
            minutes = (
                hour * 60 + _number(found["minute"] or "0") + _MINUTES.get((found["part"] or "").lower(), 0)
            )
            yield FoundTime(found[0], *found.span(), time(*divmod(minutes % 1440, 60)), assumed)


def _hour(found: re.Match[str], text: str) -> tuple[int, bool]:
    hour = _number(found["hour"])
    if hour > 12 or found["hour"].startswith("0"):
        return hour, False
    if found["half"]:
        return hour % 12 + 12 * (found["half"].lower() == "p"), False
    if hour < 12 and (_LATE.search(text) or _EARLY.search(text)):
        return hour + 12 * bool(_LATE.search(text)), False
    return hour + 12 * (hour < 7), hour < 9


def _with_cents(amount: FoundAmount, text: str) -> FoundAmount:
    cents = _CENTS.match(text, amount.end)
    if not cents or amount.value % 1:
        return amount
    value = amount.value + Decimal(_number(cents["named"] or cents["bare"])).scaleb(-2)
    return amount._replace(text=text[amount.start : cents.end()], end=cents.end(), value=value)


def _number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    thousands = rest = 0
    for word in re.findall(r"\w+", text.casefold()):
        if word == "thousand":
            thousands, rest = (rest or 1) * 1000, 0
        elif word == "hundred":
            rest = (rest or 1) * 100
        else:
            rest += _VALUES.get(word, 0)
    return thousands + rest
