"""The day, time and sum of one statement. A speaker's own correction is followed; nothing else is mended."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, time
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple, TypeVar

from rules.amounts import FoundAmount
from rules.dates import FoundDate
from rules.voice import phrases as p
from rules.voice.numbers import FoundTime, sums_in, times_in

F = TypeVar("F", FoundDate, FoundAmount, FoundTime)

_PAD = rf"(?:{p.HESITATION}|oh|it['’]?s|it is|that['’]?s|on|by|at|before|the|due|morning|afternoon|evening)"
_CORRECTED = p.pattern(
    rf"\W*(?:[\w'’]+\W+){{0,5}}?(?:{p.CORRECTING}\W+(?:{_PAD}\W+)*)+(?:not \w+\W+(?:{_PAD}\W+)*)?"
)
_AT_ONCE = p.pattern(rf"\W*(?:(?:{p.HESITATION}|oh)\W+)?{p.CORRECTING}\b")
_LEFT_OPEN = p.pattern(
    r"\W*(?:(?:no|wait|sorry|actually)\W+)+(?:the )?(?:\d+(?:st|nd|rd|th)|next|not)\b|\W*or was it\b"
)
_EITHER = p.pattern(r"\W*or (?:(?:maybe|possibly|perhaps|was it|is it|on|by)\W+)*")
_RULED_OUT = p.pattern(r"\b(?:not|instead of|rather than|moved from) (?:on |by |at )?$")
_BINDING = p.pattern(r"\b(?:by|before|due|until|till|deadline is|expires?|no later than)(?: on)? $")
_WAS_DUE = p.pattern(r"\b(?:was due|were due|overdue since|expired)(?: on| by)? $")


@dataclass(frozen=True)
class Details:
    days: tuple[date, ...] = ()  # more than one when the words leave it open
    day_text: str = ""
    starts: time | None = None
    amount: Decimal | None = None
    currency: str | None = None
    remarks: tuple[str, ...] = ()
    corrected: bool = False  # by the speaker
    doubt: str = ""  # the words that leave the day or the sum open
    words: tuple[str, ...] = ()  # those that the day and the sum were read from
    taken_back: tuple[str, ...] = ()  # the "Tuesday, no, " before a "Wednesday"

    @property
    def day(self) -> date | None:
        return self.days[0] if len(self.days) == 1 and not self.doubt else None


class _Slip(NamedTuple):
    wrong: str  # up to the words that replace it
    right: str
    is_bare: bool  # nothing else was said in between


def details_of(text: str, dates: Sequence[FoundDate], today: date) -> Details:
    slips: list[_Slip] = []
    live = [
        each
        for each in _as_corrected(text, dates, slips)
        if max(_readings(each)) >= today or _WAS_DUE.search(text, 0, each.start)
    ]
    dated = next((each for each in live if _BINDING.search(text, 0, each.start)), live[0] if live else None)
    days, day_text, doubt = _days(text, dated, live) if dated else ((), "", "")
    sums = _as_corrected(text, sums_in(text), slips)
    owed = sums[0] if len({each.value for each in sums}) == 1 else None
    if len(sums) > 1 and _EITHER.fullmatch(text, sums[0].end, sums[1].start):
        doubt = doubt or text[sums[0].start : sums[1].end]
    outside = [each for each in times_in(text) if not any(day.start < each.end <= day.end for day in dates)]
    clock = next(iter(_as_corrected(text, outside, slips)), None)
    remarks = [f'You said "{each.wrong}{each.right}", so it is "{each.right}".' for each in slips]
    if clock and clock.assumed:
        remarks.append(f'"{clock.text}" is taken as {clock.time:%H:%M}.')
    if dated and dated.assumption:
        remarks.append(dated.assumption)
    return Details(
        days=days,
        day_text=day_text,
        starts=clock.time if clock else None,
        amount=owed.value if owed else None,
        currency=owed.currency if owed else None,
        remarks=tuple(remarks),
        corrected=bool(slips),
        doubt=doubt,
        words=tuple(each.text for each in (dated, owed) if each),
        taken_back=tuple(each.wrong for each in slips if each.is_bare),
    )


def with_day_of(shared: Details, own: Details) -> Details:
    """For one of several things that stand under one day."""
    if own.days or not shared.days:
        return own
    remarks = own.remarks + tuple(each for each in shared.remarks if each not in own.remarks)
    return replace(
        own, days=shared.days, day_text=shared.day_text, doubt=own.doubt or shared.doubt, remarks=remarks
    )


def _days(text: str, dated: FoundDate, live: Sequence[FoundDate]) -> tuple[tuple[date, ...], str, str]:
    days, said = set(_readings(dated)), dated.text
    other = next((each for each in live if each.start >= dated.end), None)
    if other and _EITHER.fullmatch(text, dated.end, other.start):
        days, said = days | set(_readings(other)), text[dated.start : other.end]
    elif unfinished := _LEFT_OPEN.match(text, dated.end):
        return tuple(sorted(days)), said, text[dated.start : unfinished.end()]
    return tuple(sorted(days)), said, said if len(days) > 1 else ""


def _as_corrected(text: str, found: Sequence[F], slips: list[_Slip]) -> list[F]:
    withdrawn = [each for each in found if _RULED_OUT.search(text, 0, each.start)]
    for first, second in pairwise(each for each in found if each not in withdrawn):
        if _CORRECTED.fullmatch(text, first.end, second.start):
            withdrawn.append(first)
            is_bare = bool(_AT_ONCE.match(text, first.end))
            slips.append(_Slip(text[first.start : second.start], text[second.start : second.end], is_bare))
    return [each for each in found if each not in withdrawn]


def _readings(found: FoundDate) -> tuple[date, ...]:
    return (found.date,) if found.date else found.candidates
