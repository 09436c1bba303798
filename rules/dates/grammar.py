"""Finds the phrases of a text that have the form of a date, without yet working out the day."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from rules.dates.context import Context
from rules.dates.digits import Value, date_fields
from rules.dates.edges import stands_alone
from rules.dates.forms import Form, Notation, Pattern, State
from rules.dates.tokens import Anchors, Stretch
from rules.dates.vocabulary import UNKNOWN_WORD, Pack, Vocabulary

_Bound = tuple[tuple[str, Value], ...]
_WHOLE_DATES = frozenset({"numeric", "loose_numeric", "pair", "likely_pair", "compact"})


class Phrase(NamedTuple):
    start: int
    end: int
    numbers: dict[str, int]  # by field: day, month, weekday, count…
    names: dict[str, str]  # the fields whose values are not numbers: unit, holiday…
    tense: int  # -1 past, 1 future, 0 unknown
    day_first_in: str  # the name of the language whose custom fixes the order of its digits, if one does


class Grammar:
    """The forms of some packs. `stated` is the message's language, if that is known."""

    def __init__(self, packs: Mapping[str, Pack], stated: str | None) -> None:
        vocabulary = Vocabulary(packs)
        forms: list[tuple[Form, Pattern]] = []
        for group in ("not_dates", "dates"):
            for language, pack in packs.items():
                notation = Notation(pack["parts"], partial(vocabulary.symbol, language))
                for source in pack["forms"][group]:
                    pattern, conditions = notation.parse(source)
                    forms.append((Form(len(forms), language, group == "dates", conditions), pattern))
                vocabulary.add_literals(notation.literals)
        self._start = State(forms, vocabulary.lookup)
        self._known = frozenset(vocabulary.known_words())
        self._anchors = Anchors(vocabulary.anchors, vocabulary.context("number_cue"))
        self._context = Context(vocabulary, tuple(packs), stated)
        self._dots_day_first = {
            code: pack["name"] for code, pack in packs.items() if pack["dots_are_day_first"]
        }

    def phrases(self, text: str) -> Iterator[Phrase]:
        """The longest match at each place, from left to right."""
        known, start = self._known, self._start
        for stretch in self._anchors.stretches(text):
            after = 0
            for first, word in enumerate(stretch.words[: stretch.openers]):
                if first >= after and (word in known or word[0].isdigit()) and start[word]:
                    after, phrase = self._best(text, stretch, first)
                    if phrase:
                        yield phrase

    def _best(self, text: str, stretch: Stretch, first: int) -> tuple[int, Phrase | None]:
        """The word at which to go on, and the date that begins at `first`, if one does."""
        for length, form, bound in self._matches(stretch.words, first):
            after = first + length
            if self._context.allows(form, stretch, first, after):
                if not form.is_date:
                    return after, None
                if phrase := self._phrase(text, stretch, first, after, form, bound):
                    return after, phrase
        return first + 1, None

    def _matches(self, words: list[str], first: int) -> list[tuple[int, Form, _Bound]]:
        """Each form that matches from here, with its length in words and its fields, best first."""
        matches: list[tuple[int, Form, _Bound]] = []
        threads: list[tuple[State, _Bound]] = [(self._start, ())]
        for index in range(first, len(words)):
            word, moved = words[index], []
            if word not in self._known and word.isalpha():
                word = UNKNOWN_WORD
            for state, bound in threads:
                for field, value, following in state[word]:
                    now = (*bound, (field, value)) if field else bound
                    moved.append((following, now))
                    for form in following.finished:
                        matches.append((index + 1 - first, form, now))
            if not moved:
                break
            threads = moved
        if len(matches) > 1:
            matches.sort(key=lambda match: (-match[0], match[1].rank))
        return matches

    def _phrase(
        self, text: str, stretch: Stretch, first: int, after: int, form: Form, bound: _Bound
    ) -> Phrase | None:
        context, words = self._context, stretch.words
        start, end = stretch.bounds[2 * first], stretch.bounds[2 * after - 1]
        numbers, names = _fields(bound)
        digits = "".join([names[kind] for kind in _WHOLE_DATES.intersection(names)])
        if digits:
            numbers |= date_fields(digits)
        has_name = "month" in numbers and not digits
        if (
            not stands_alone(stretch.folded, start, end, has_name=has_name)
            or context.is_verb(text, stretch, first, after, form.language)
            or context.is_false_friend(words, first, form.language)
            or (
                numbers.get("second", 0) > 12
                and "year" not in numbers
                and context.is_card_expiry(words, first)
            )
        ):
            return None
        dotted = "first" in numbers and "." in digits
        return Phrase(
            stretch.offset + start,
            stretch.offset + end,
            numbers,
            names,
            0 if "year" in numbers else context.tense(words, first),
            self._dots_day_first.get(context.language(words, first) or "", "") if dotted else "",
        )


def _fields(bound: _Bound) -> tuple[dict[str, int], dict[str, str]]:
    """Numbers given to one field add up, which is how "twenty" and "first" make 21."""
    numbers: dict[str, int] = {}
    names: dict[str, str] = {}
    for field, value in bound:
        if isinstance(value, int):
            numbers[field] = numbers.get(field, 0) + value
        else:
            names[field] = value
    return numbers, names
