"""Charges and income that come round at a steady interval, and when each is next expected."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import count, pairwise
from statistics import median_low
from typing import NamedTuple

from rules.finance.entries import Entry, Flow
from rules.months import in_month

SAME_OCCASION = 3  # days within which a second charge of one sum is a repeat, and not the next in turn
_TRUSTED_FOR = 62  # days past its turn that a series is still counted on, where no statement can show it


class Rhythm(NamedTuple):
    name: str
    days: int
    slack: int  # for weekends and holidays
    least: int  # occurrences that show it
    months: int = 0


# The first that explains the most lines holds, so the narrower of two alike comes first.
_RHYTHMS = (
    Rhythm("weekly", 7, 2, 4),
    Rhythm("fortnightly", 14, 2, 4),
    Rhythm("twice a month", 15, 4, 5),
    Rhythm("every four weeks", 28, 1, 4),
    Rhythm("monthly", 30, 5, 3, months=1),
    Rhythm("every two months", 61, 5, 4, months=2),
    Rhythm("quarterly", 91, 7, 3, months=3),
    Rhythm("twice a year", 182, 7, 3, months=6),
    Rhythm("yearly", 365, 7, 2, months=12),
)


@dataclass(frozen=True)
class Series:
    rhythm: Rhythm
    entries: tuple[Entry, ...]  # oldest first

    @property
    def last(self) -> Entry:
        return self.entries[-1]

    @property
    def is_fixed(self) -> bool:
        """Its sum mostly stays the same from one time to the next."""
        steps = list(pairwise(entry.amount for entry in self.entries[-7:]))
        return 2 * sum(earlier == later for earlier, later in steps) >= len(steps)

    @property
    def expected_amount(self) -> Decimal:
        if self.is_fixed or self.rhythm.months >= 6:
            return self.last.size
        return median_low(entry.size for entry in self.entries[-3:])

    @property
    def next_day(self) -> date:
        return next(self.coming())

    def coming(self) -> Iterator[date]:
        last, rhythm = self.last.day, self.rhythm
        if not rhythm.months:
            return (last + timedelta(days=rhythm.days * turn) for turn in count(1))
        # The last one may have been moved by a weekend, even into another month.
        recent = [entry.day.day for entry in self.entries[-5:]]
        usual = max(reversed(recent), key=Counter(recent).__getitem__)
        own = min((-1, 0, 1), key=lambda shift: abs(in_month(last, shift, usual) - last))
        return (in_month(last, own + rhythm.months * turn, usual) for turn in count(1))

    @property
    def is_missed(self) -> bool:
        """The statements cover all the days on which the next one could have come."""
        slack = timedelta(days=self.rhythm.slack)
        return self.last.account.covers(self.next_day - slack, self.next_day + slack)

    def is_live(self, today: date) -> bool:
        has_stopped = (self.last.account.last - self.next_day).days >= self.rhythm.slack
        return not has_stopped and (today - self.next_day).days <= _TRUSTED_FOR


def find_series(entries: Sequence[Entry]) -> list[Series]:
    """`entries` are in order of their days."""
    payees: defaultdict[tuple[str, str, Flow], list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.flow in (Flow.SPENT, Flow.RECEIVED) and entry.about.payee and not entry.undone:
            payees[entry.about.payee, entry.currency or entry.account.source, entry.flow].append(entry)
    return [series for lines in payees.values() for series in _of_payee(lines)]


def _of_payee(lines: list[Entry]) -> list[Series]:
    """All of a payee's lines; else all but the odd ones, such as a bonus; else each sum by itself."""
    usual = median_low(entry.size for entry in lines)
    ordinary = [entry for entry in lines if usual <= 2 * entry.size <= 3 * usual]
    for chosen in (lines, ordinary) if len(lines) > len(ordinary) >= max(0.7 * len(lines), 4) else (lines,):
        series = _series(chosen, is_whole=chosen is lines)
        if series and not _is_several(series):
            return [series]
    by_sum: defaultdict[Decimal, list[Entry]] = defaultdict(list)
    for entry in lines:
        by_sum[entry.amount].append(entry)
    found: list[Series] = []
    taken: set[Entry] = set()
    for same in by_sum.values():
        if len(same) > 1 and same[-1] not in taken and (series := _series(same, is_whole=False)):
            found.append(_continued(series, lines, by_sum))
            taken.update(found[-1].entries)
    return found


def _is_several(series: Series) -> bool:
    """Two monthly plans of one firm look like one that comes twice a month, at alternating prices."""
    sums = [entry.amount for entry in series.entries[-6:]]
    return len(sums) >= 4 and sums[0] != sums[1] and sums[2:] == sums[:-2]


def _series(lines: list[Entry], *, is_whole: bool) -> Series | None:
    occasions = lines[:1]
    for entry in lines[1:]:
        before = occasions[-1]
        if entry.amount != before.amount or (entry.day - before.day).days > SAME_OCCASION:
            occasions.append(entry)
    if len(lines) > 2 * len(occasions):  # a daily habit
        return None
    if len(occasions) == 1:
        is_stated = is_whole and {"yearly", "subscription"} <= lines[0].about.says
        return Series(_RHYTHMS[-1], (lines[0],)) if is_stated else None
    runs = (Series(rhythm, _run(occasions, rhythm)) for rhythm in _RHYTHMS)
    shown = (each for each in runs if each.entries and _keeps_time(each))
    best = max(shown, key=lambda each: len(each.entries), default=None)
    return best if best and _is_convincing(best, len(occasions), is_whole) else None


def _run(occasions: list[Entry], rhythm: Rhythm) -> tuple[Entry, ...]:
    """The newest lines that keep the rhythm. A turn may be missing, as a month's statement may be."""
    start, skipped = len(occasions) - 1, 0
    while start:
        gap = (occasions[start].day - occasions[start - 1].day).days
        if abs(gap - rhythm.days) > rhythm.slack:
            if skipped > (len(occasions) - start) // 6 or abs(gap - 2 * rhythm.days) > rhythm.slack:
                break
            skipped += 1
        start -= 1
    return tuple(occasions[start:]) if len(occasions) - start - skipped >= rhythm.least else ()


def _keeps_time(series: Series) -> bool:
    """A holiday moves one turn, and not those after it: every 35 days is not monthly."""
    rhythm, recent = series.rhythm, [entry.day for entry in series.entries[-4:]]
    turns = sum(round((later - earlier).days / rhythm.days) for earlier, later in pairwise(recent))
    drift = (recent[-1] - recent[0]).days - turns * (rhythm.months * 30.44 or rhythm.days)
    return abs(drift) <= rhythm.slack + 2 * bool(rhythm.months)


def _is_convincing(series: Series, occasions: int, is_whole: bool) -> bool:
    """Among hundreds of shops, some are visited at even intervals by chance."""
    length, last = len(series.entries), series.last
    if length < 6 and length < 0.75 * occasions:
        return False
    sums = [entry.size for entry in series.entries]
    if series.rhythm.months >= 6:
        is_named = bool(last.about.says & {"yearly", "subscription"})
        is_steady = sums[-1] == sums[-2] and (is_whole or length > 2)
        is_close = is_whole and length > 2 and 2 * max(sums) <= 3 * min(sums)
        is_punctual = abs((last.day - series.entries[-2].day).days - series.rhythm.days) <= 3
        is_likely = (is_steady or is_close) and is_punctual and last.size >= last.worth(20)
        return is_likely or (is_named and max(sums) <= 2 * min(sums))
    if last.flow is Flow.RECEIVED:
        return "wages" in last.about.says or max(sums[-4:-1]) <= 2 * min(sums[-4:-1])
    # Saturday's groceries are a habit, and no charge.
    return series.is_fixed or (series.rhythm.months > 0 and length >= min(occasions, 4))


def _continued(series: Series, lines: list[Entry], by_sum: dict[Decimal, list[Entry]]) -> Series:
    """Follows one plan among a payee's other lines through a change of price."""
    while True:
        due, last = series.next_day, series.last
        fitting = [
            entry
            for entry in lines
            if abs((entry.day - due).days) <= 2
            and last.size <= entry.size <= last.size * Decimal("1.5")
            and entry.about.words == last.about.words
            and by_sum[entry.amount][0].day > series.entries[0].day
            and (entry.amount == last.amount or by_sum[entry.amount][0] is entry)
        ]
        if len(fitting) != 1:
            return series
        series = Series(series.rhythm, (*series.entries, fitting[0]))
