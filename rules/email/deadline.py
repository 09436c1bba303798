"""Of all the dates in a message, the one that binds the operator, or the day that something happens."""

import re
from collections.abc import Collection, Iterable
from datetime import date

from rules.dates import FoundDate
from rules.email.phrases import Span
from rules.email.reading import Reading
from rules.email.stance import asserted, is_imperative

_MOST_SENTENCES = 40
_NEAR_DAYS = 7
_CUES = ("due_label", "by", "without_payment", "beyond")
_THREATS = ("consequence", "suspended", "debt_collection")
_LABELLED, _CUED, _PLAIN = 4, 3, 1
_BARE_DAY = r"(?<![\w:./-])(0?[1-9]|[123]\d)(?:st|nd|rd|th|er|\.)?"
_DAY_BEFORE_WORD, _DAY_BEFORE_DASH = re.compile(rf"{_BARE_DAY} $"), re.compile(rf"{_BARE_DAY}(?:-|–| – )$")


def earliest(found: FoundDate) -> date:
    return found.date or min(found.candidates, default=date.max)


def has_cue(reading: Reading) -> bool:
    """Whether any date of the message could be a deadline."""
    return not reading.spans.keys().isdisjoint((*_CUES, "due_after"))


def has_deadline(reading: Reading, sentence: Span) -> bool:
    if not (reading.says(sentence, "due_after") or any(reading.has(name, *sentence) for name in _CUES)):
        return False
    return any(is_deadline(reading, day) for day in reading.dates(sentence))


def is_deadline(reading: Reading, day: FoundDate) -> bool:
    return _cue(reading, day) >= _CUED


def binding_date(
    reading: Reading, matched: Collection[Span], sent_on: date, *, cued: bool
) -> FoundDate | None:
    """`matched` are the sentences that state the obligation. With `cued`, standing in one is not enough."""
    cues = reading.first(_CUES, _MOST_SENTENCES)
    sentences = {*matched, *(reading.sentence(at) for span in cues for at in (span[0], span[1] + 2))}
    ranked = []
    for sentence in sorted(sentences):
        for day in reading.dates(sentence):
            cue = _cue(reading, day)
            stated = sentence in matched
            past = max(day.candidates, default=earliest(day)) < sent_on
            if cue < (_PLAIN if stated and not cued and not past else _CUED):
                continue
            if not stated and not _stands_alone(reading, day, sentence, cue):
                continue
            # A reminder names the day that was missed and the new one. The new one binds.
            rank = (
                cue >= _CUED,
                not past,
                stated or cue == _LABELLED,
                not day.relative,
                # The day to act by comes before the day on which the threat is carried out.
                reading.says(sentence, "request", "obliged") or is_imperative(reading, sentence),
                cue + stated,
            )
            ranked.append((rank, -earliest(day).toordinal() * (-1 if past else 1), -day.start, day))
    if not ranked:
        return None
    return _exact(max(ranked, key=lambda entry: entry[:3])[3], [entry[3] for entry in ranked], sent_on)


def _exact(chosen: FoundDate, others: list[FoundDate], sent_on: date) -> FoundDate:
    """A round "in two months" gives way to the date that it stands for."""
    ahead = (earliest(chosen) - sent_on).days
    if not chosen.relative or ahead < _NEAR_DAYS:
        return chosen
    near = (day for day in others if abs(earliest(day) - earliest(chosen)).days <= ahead // 4)
    return next((day for day in near if not day.relative), chosen)


def referred_date(reading: Reading, sent_on: date) -> FoundDate | None:
    """The day that "by then", or "by 3 pm" with no day of its own, points back to."""
    for name, days_on in (("by_then", 1), ("by_clock", 0)):
        for start, _ in reading.within(name, 0, reading.opening_end)[:1]:
            earlier = [day for day in reading.opening_dates if day.end <= start]
            ahead = [day for day in earlier if (earliest(day) - sent_on).days >= days_on]
            if ahead and (days_on or not reading.dates(reading.sentence(start))):
                return ahead[-1]
    return None


def only_near_date(reading: Reading, sent_on: date) -> FoundDate | None:
    """In mail that is known to want something, the one day of the coming week that it names."""
    ahead = {
        day.date: day
        for day in reversed(reading.opening_dates)
        if day.date and day.date > sent_on and _cue(reading, day) and not is_payday(reading, day)
    }
    return next((day for day in ahead.values() if len(ahead) == 1 and is_near(day, sent_on)), None)


def is_promised(reading: Reading, sentence: Span) -> bool:
    """Whether the sentence gives the day by which the writer, and not the reader, will do something."""
    if reading.says(sentence, "refund"):
        asks = reading.says(sentence, "request", "obliged", "need", "deadline_word", "repay")
    else:
        promised = reading.says(sentence, "their_promise")
        asks = not promised or reading.says(sentence, "request", "ultimatum", "due_label", "sum_label")
    return not (asks or is_imperative(reading, sentence))


def requested_date(reading: Reading, sent_on: date) -> FoundDate | None:
    """The near day in a request with no "by", as in "please do it today"."""
    for day in reading.opening_dates:
        sentence = reading.sentence(day.start)
        asks = reading.says(sentence, "request", "wants_answer") or is_imperative(reading, sentence)
        if asks and is_near(day, sent_on) and _cue(reading, day) and not reading.says(sentence, "courtesy"):
            return day
    return None


def is_near(day: FoundDate, sent_on: date) -> bool:
    return 0 <= (earliest(day) - sent_on).days <= _NEAR_DAYS


def happening_date(reading: Reading, matched: Iterable[Span], sent_on: date) -> FoundDate | None:
    """The first day still ahead, looked for where the rule matched and then everywhere."""
    stated = [day for sentence in matched for day in reading.dates(sentence)]
    for days in (stated, reading.opening_dates):
        begins = (_first_of_range(reading, day) or (_cue(reading, day) == _PLAIN and day) for day in days)
        ahead = [day for day in begins if day and earliest(day) >= sent_on]
        # Of "moved from Monday to Thursday", the second is the day.
        for reach in (1, 5):  # a time of day may come first
            if moved := [day for day in ahead if reading.before("moved_to", day.start, reach)]:
                return moved[0]
        if ahead:
            return ahead[0]
    return next((day for day in stated if earliest(day) > sent_on), None)


def _first_of_range(reading: Reading, day: FoundDate) -> FoundDate | None:
    """A stay "from 6 to 8 April" begins on the 6th, though only the 8th is a date by itself."""
    if not (day.date and "0" in reading.folded[day.start : day.start + 5]) or "moved" in reading.spans:
        return None
    link = reading.before("through", day.start, 0)
    end = link[0] if link else day.start
    first = (_DAY_BEFORE_WORD if link else _DAY_BEFORE_DASH).search(reading.text, max(0, end - 10), end)
    if not first or int(first[1]) >= day.date.day:
        return None
    others = (each for each in reading.dates(reading.sentence(day.start)) if not each.relative)
    taken = any(each.start < first.start() < each.end for each in others)  # as in "May 6 to 8 June"
    return None if taken else day._replace(date=day.date.replace(day=int(first[1])))


def is_payday(reading: Reading, day: FoundDate) -> bool:
    """Whether it is the day on which money comes to the reader."""
    sentence = reading.sentence(day.start)
    return reading.says(sentence, "refund") and is_promised(reading, sentence)


def _stands_alone(reading: Reading, day: FoundDate, sentence: Span, cue: int) -> bool:
    """Whether a deadline outside the matched sentences is the operator's too."""
    if is_promised(reading, sentence):
        return False
    if reading.says(sentence, "promotion") and cue < _LABELLED:
        return False
    if cue == _LABELLED or not day.relative:
        return not reading.says(sentence, "aside", "refund_terms")
    return asserted(reading, (day.start, day.end), sentence)


def _cue(reading: Reading, day: FoundDate) -> int:
    """How strongly the words around a date make it a deadline; 0 when they make it something else."""
    label = reading.before("due_label", day.start, 3)
    by = reading.before("by", day.start, 3)
    other = reading.before("other_date", day.start, 1)
    nearest = max((span for span in (label, by) if span), key=lambda span: (span[1], -span[0]), default=None)
    if other and (not nearest or (other[1], -other[0]) > (nearest[1], -nearest[0])):
        return 0
    if reading.before("without_payment", day.start, 5):
        return _CUED
    if reading.before("beyond", day.start, 0) and reading.says(reading.sentence(day.start), *_THREATS):
        return _CUED
    if label or reading.after("due_after", day.end, 1):
        return _LABELLED
    if by or reading.has("by", day.start, day.end):
        return _CUED
    return _LABELLED - 1 if reading.before("due_label", day.start, 9) else _PLAIN
