"""What stands around each day and each sum of a message, as terms that a table of points can weigh."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import islice

from rules.amounts import FoundAmount, bare_amount
from rules.dates import FoundDate
from rules.email.deadline import earliest, is_deadline
from rules.email.owed import label_weight, speaks_of_money
from rules.email.reading import Reading
from rules.email.reckoning import relations
from rules.email.wording import stem

_MOST = 12  # days or sums; a message with more is a table, and the labels decide
_REACH, _NEAR = 60, 22  # characters on each side
_BARE = re.compile(r"\d(?<![\w.,:/#•-]\d)[\d.,]{1,9}(?<=\d)(?![\w:/%-]|[.,]\d| ?%)")
_PARAGRAPH = "\n\n"
ALWAYS = "any"  # a term of every day and sum, which carries the table's starting points
BARE = "bare"  # a term of every number with no currency


def around_days(reading: Reading, sent_on: date) -> list[tuple[FoundDate, set[str]]]:
    """No term says how far off a day is: a deadline months ahead binds as much as tomorrow's."""
    days = reading.opening_dates[:_MOST]
    named = Counter(map(earliest, days))
    ahead = sorted(day for day in named if day >= sent_on)
    found = []
    for day in days:
        when = earliest(day)
        rank = f"{min(ahead.index(when), 2)}/{min(len(ahead), 3)}" if when in ahead else f"past/{bool(ahead)}"
        marks = {
            f"today={when == sent_on}",
            f"rank={rank}",
            f"repeated={named[when] > 1}",
            f"relative={day.relative}",
            f"cued={is_deadline(reading, day)}/{when in ahead}",
            *(f"={stem(word)}" for word in reading.folded[day.start : day.end].split()[:2]),
        }
        found.append((day, marks.union(_words(reading, day.start, day.end))))
    return found


def around_sums(reading: Reading, due: FoundDate | None) -> list[tuple[FoundAmount, set[str]]]:
    """Friends leave out the currency, so where none is written, a plain number may be the sum."""
    sums = [each for each in reading.all_amounts[:_MOST] if each.value] or _plain_numbers(reading)
    named = Counter(each.value for each in sums)
    by_size = sorted(named, reverse=True)
    labels = [label_weight(reading, each) for each in sums]
    dated = reading.sentence(due.start) if due else None
    best, has_cents = max(labels, default=0), any(each.value % 1 for each in sums)
    found = []
    for place, each in enumerate(sums):
        sentence = reading.sentence(each.start)
        beside = [other for other in sums if sentence[0] <= other.start < sentence[1]]
        marks = {
            f"size={min(by_size.index(each.value), 2)}/{min(len(by_size), 3)}",
            f"place={min(place, 2)}/{each is sums[-1]}",
            f"repeated={named[each.value] > 1}",
            f"dated={sentence == dated}/{beside[:1] == [each]}/{beside[-1:] == [each]}",
            f"marks={_punctuation(reading.text, each.start, each.end)}",
            f"bracketed={reading.text.rfind('(', 0, each.start) > reading.text.rfind(')', 0, each.start)}",
            f"minus={each.value < 0}",
            f"label={labels[place]}",
            f"best={labels[place] == best}/{best > 0}",
            *(f"{part}/{labels[place] == best}" for part in relations(each, sums)),
            f"round={_roundness(each.value)}/{has_cents}/{len(sums) > 1}",
        }
        if due:
            marks.add(f"by_due={_from_deadline(reading, each, sums, due)}")
        if not reading.all_amounts:
            marks |= {BARE, f"={reading.folded[each.start : each.end].replace(' ', '.')}"}
        found.append((each, marks.union(_words(reading, each.start, each.end))))
    return found


def _roundness(value: Decimal) -> str:
    """Offers and limits are round, and what is owed seldom is."""
    return "cents" if value % 1 else "units" if value % 10 else "tens"


def _from_deadline(reading: Reading, amount: FoundAmount, sums: list[FoundAmount], due: FoundDate) -> str:
    """Whether it is the last sum before the deadline or the first after it, and in the same paragraph."""
    start, end = sorted((amount.start, due.start))
    nearest = not any(start < each.start < end for each in sums)
    side = "other" if not nearest else "before" if amount.start == start else "after"
    return f"{side}/{reading.text.find(_PARAGRAPH, start, end) < 0}"


def _plain_numbers(reading: Reading) -> list[FoundAmount]:
    starts = [each.start() for each in islice(_BARE.finditer(reading.text, 0, reading.opening_end), _MOST)]
    free = (at for at in starts if not any(day.start <= at < day.end for day in reading.opening_dates))
    numbers = [found for at in free if (found := bare_amount(reading.text, at)) and found.value]
    # The "300" of "186 300" is no number of its own.
    numbers = [each for each in numbers if not any(other.start < each.start < other.end for other in numbers)]
    return numbers if speaks_of_money(reading) else [each for each in numbers if each.value % 1]


def _punctuation(text: str, start: int, end: int) -> str:
    sides = text[max(0, start - 2) : start].rstrip(" ")[-1:], text[end : end + 2].lstrip(" ")[:1]
    return "".join(mark if mark and mark in ".,:;=/" else "n" if mark == "\n" else "a" for mark in sides)


def _words(reading: Reading, start: int, end: int) -> Iterator[str]:
    """The nearest words count by their place, and the rest of the sentence by its side and its lists."""
    sentence = reading.sentence(start)
    before = [*map(stem, reading.folded[max(sentence[0], start - _REACH) : start].split())]
    after = [*map(stem, reading.folded[end : min(sentence[1], end + _REACH)].split())]
    yield ALWAYS
    for count in (1, 2, 3):
        yield f"{'_'.join(before[-count:])}<"
        yield f">{'_'.join(after[:count])}"
    yield from (f"{word}<<" for word in before[-3:])
    yield from (f"{word}<<<" for word in before)
    yield from (f">>{word}" for word in after[:3])
    yield from (f">>>{word}" for word in after)
    yield from (f"[{name}]" for name in reading.names(sentence))
    yield from (f"[{name}]<" for name in reading.lists_ending(max(sentence[0], start - _NEAR), start))
    yield from (f">[{name}]" for name in reading.lists_ending(end, min(sentence[1], end + _NEAR)))
