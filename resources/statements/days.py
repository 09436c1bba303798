"""Dates as banks write them. Which of day and month comes first is settled for the whole file at once."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import get_args

from resources.statements.refusal import MEND_LINE, refusal
from resources.statements.words import month_of
from rules.day_wording import spelt
from rules.records.settings import DateOrder

Readings = dict[str, date]  # by the order that gives each: dmy, mdy or ymd

_ORDERS = ("dmy", "mdy", "ymd")
_TIME = re.compile(r"(?:T|[\s,:-]+(?:at |um )?)\d{1,2}[:h]\d\d(?:[\d:.,\s+/()-]|[A-Z]|[ap]\.?m\.?|Uhr)*$")
_CLOCK_FIRST = re.compile(r"^\d{1,2}:\d\d(?::\d\d)?,? ")
_DAY_NAME = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?"
_WEEKDAY = re.compile(rf"^{_DAY_NAME},? |^[^\W\d]{{2}}\.?,? (?=\d)|\(\w\)$|,? \(?{_DAY_NAME}\)?$", re.I)
_NUMERIC = re.compile(
    r"(\d{1,4}) ?[-/.年년 ] ?(\d{1,2}) ?([-/.'月월 ]) ?(\d{1,4})[.日일]?(?: \d\d\.\d\d\.\d\d)?"
)
_COMPACT = re.compile(r"(\d{8})(?: ?\d{4}|[T ]?\d{6}(?:\.\d+)?)?(?: ?\[.*\]|Z|\.0)?")
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:de|of|г|r)\b", re.I)
_IN_TEXT = re.compile(r"(?<![\d./-])\d{1,2}([-/.])\d{1,2}\1\d{4}(?!\d)")
_ERAS = (
    (re.compile(r"^(?:R|令和) ?(\d\d?)(?=[./年])"), 2018),
    (re.compile(r"^(1[01]\d)(?=/\d\d/\d\d$|年)"), 1911),
    (re.compile(r"(?<=\d/)(25[4-9]\d)$"), -543),
)
_TWO_NUMBERS = re.compile(r"\d\D+\d|^\W*\d{5}")  # or a run of digits. It spares most descriptions
_YEARS = range(1950, 2100)
_FEWEST_SORTED = 6  # distinct days, below which a file may be in order by chance


@lru_cache(maxsize=200_000)
def readings(text: str, *, headed: bool = False) -> Readings:
    """Empty if the text is no date. Bare numbers count only under a heading that says they are dates."""
    if not 5 <= len(text) <= 60 or not _TWO_NUMBERS.search(text):
        return {}
    bare = " ".join(unicodedata.normalize("NFKC", text).replace("–", "-").split())
    bare = _WEEKDAY.sub("", _TIME.sub("", _CLOCK_FIRST.sub("", bare.partition(" as of ")[0]))).strip()
    if found := _NUMERIC.fullmatch(_in_common_era(bare)):
        first, second, mark, third = found.groups()
        this_century = (mark == "'" and len(third) < 3) or bare.endswith(
            f"/ {third[-1]}"
        )  # as Quicken writes
        return _numeric(first, second, str(2000 + int(third)) if this_century else third)
    if found := _COMPACT.fullmatch(bare):
        run = found[1]
        return _numeric(run[:4], run[4:6], run[6:]) or (
            _numeric(run[:2], run[2:4], run[4:]) if headed else {}
        )
    if headed and re.fullmatch(r"\d{6}", bare):
        return _numeric(bare[:2], bare[2:4], bare[4:])
    if headed and re.fullmatch(r"[3-6]\d{4}(?:[.,]\d+)?", bare):  # a spreadsheet's count of days
        return dict.fromkeys(_ORDERS, date(1899, 12, 30) + timedelta(int(bare[:5])))
    if headed and re.fullmatch(r"1\d{9}(?:\d{3})?", bare):  # Unix time, in seconds or thousandths
        return dict.fromkeys(_ORDERS, date(1970, 1, 1) + timedelta(seconds=int(bare[:10])))
    return _named(bare)


def _in_common_era(text: str) -> str:
    """Banks in Japan, Taiwan and Thailand may count years their own way."""
    for pattern, start in _ERAS:
        if found := pattern.search(text):
            return f"{text[: found.start()]}{start + int(found[1])}{text[found.end() :]}"
    return text


def real_day(year: str, month: str | int, day: str) -> date | None:
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    number = int(year) + (0 if len(year) == 4 else 1900 if int(year) >= 70 else 2000)
    try:
        return date(number, int(month), int(day)) if number in _YEARS else None
    except ValueError:
        return None


def settle_days(
    dated: Sequence[tuple[int, str]], others: Iterable[str], given: DateOrder | None, remarks: list[str]
) -> list[date]:
    """The day of each (line, text). `others` are the file's further dates and headings, as evidence."""
    days = _with_year_settled(_possible(dated), given)
    if len({tuple(each) for each in days.values()}) == 1:
        return next(iter(days.values()))
    dotted = all(
        re.match(r"\d+\. ?\d+\.", text) for _, text in dated if len(set(readings(text).values())) != 1
    )
    if order := _shown_by(others, set(days)):
        return days[order]
    if given and given in days:
        remarks += ["The dates have dots, yet were read month first, as set."] * (dotted and given == "mdy")
        return days[given]
    if order := _sorted_in(days):
        remarks.append(f"The dates were read as {order}, the only order that leaves them sorted.")
        return days[order]
    if dotted and set(days) == {"dmy", "mdy"}:
        remarks.append("The dates were read day first, as dates with dots are written.")
        return days["dmy"]
    line, one, other = next(
        (line, *sorted(set(each))[:2])
        for (line, _), *each in zip(dated, *days.values(), strict=True)
        if len(set(each)) > 1
    )
    raise refusal(
        f"The date on line {line} may be {spelt(one)} or {spelt(other)}, and no other date settles the order",
        "Say which with --date-order dmy or --date-order mdy.",
        "date_order_ambiguous",
    )


def stamped_order(lines: Iterable[tuple[str, str]]) -> DateOrder | None:
    """The only order under which each (date, row) has that day again, year first, as in a reference."""
    orders: list[DateOrder] = [*get_args(DateOrder)]
    for text, row in lines:
        days, digits = readings(text, headed=True), row.replace("-", "")
        orders = [each for each in orders if each in days and f"{days[each]:%Y%m%d}" in digits]
        if not orders:
            break
    return orders[0] if len(orders) == 1 else None


def _possible(dated: Sequence[tuple[int, str]]) -> dict[str, list[date]]:
    """The days under each order that fits every line."""
    found = [readings(text, headed=True) for _, text in dated]
    orders = list(_ORDERS)
    for (line, text), each in zip(dated, found, strict=True):
        orders = [order for order in orders if order in each]
        # 31/02/24 is a mistake, and no day in 2031.
        if not each or (set(each) == {"ymd"} and not re.match(r"00|[7-9]\d|\d\d\D\d+\D\d$", text)):
            raise refusal(f"Line {line} has no real date with a year", MEND_LINE)
        if not orders:
            raise refusal(f"The date on line {line} is in another order than those above it", MEND_LINE)
    return {order: [each[order] for each in found] for order in orders}


def _numeric(first: str, second: str, third: str) -> Readings:
    if len(first) == 4:
        day = real_day(first, second, third)
        return dict.fromkeys(_ORDERS, day) if day else {}
    days = (real_day(third, second, first), real_day(third, first, second), real_day(first, second, third))
    return {order: day for order, day in zip(_ORDERS, days, strict=True) if day}


def _named(text: str) -> Readings:
    parts = re.findall(r"[^\W\d]+|\d+", _FILLER.sub(" ", text))
    numbers = [part for part in parts if part.isdecimal()]
    if len(parts) != 3 or len(numbers) != 2:
        return {}
    month = month_of(next(part for part in parts if part not in numbers))
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    found = real_day(year, month, day) if month else None
    return dict.fromkeys(_ORDERS, found) if found else {}


def _with_year_settled(days: dict[str, list[date]], given: DateOrder | None) -> dict[str, list[date]]:
    """24/03/15 has its year last, unless that scatters over many years what would else be one period."""
    year_last = {order: each for order, each in days.items() if order != "ymd"}
    if "ymd" not in days or not year_last or not days["ymd"]:
        return days
    scatter = min((max(each) - min(each)).days for each in year_last.values()) / 365
    if scatter <= 2.5 or (max(days["ymd"]) - min(days["ymd"])).days > 400:
        return year_last
    return {"ymd": days["ymd"]} if scatter > 6 else year_last if given else days


def _shown_by(texts: Iterable[str], orders: set[str]) -> str | None:
    shown = set()
    for text in texts:
        for each in (text, *(found[0] for found in _IN_TEXT.finditer(text))):
            if len(fitting := orders & set(readings(each))) == 1:
                shown |= fitting
        if spelt := re.search(r"\b(?:(dd|tt|jj)\W?mm|mm\W?dd)\W?(?:yy|jj|aa)", text, re.I):
            shown.add("dmy" if spelt[1] else "mdy")
    return shown.pop() if len(shown) == 1 and shown <= orders else None


def _sorted_in(days: dict[str, list[date]]) -> str | None:
    """The only order under which the lines are sorted by date, either way."""
    fitting = [
        order
        for order, each in days.items()
        if len(set(each)) >= _FEWEST_SORTED and len({a < b for a, b in pairwise(each) if a != b}) == 1
    ]
    return fitting[0] if len(fitting) == 1 else None
