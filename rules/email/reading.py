"""One message's text, with its phrases found once and its sentences read only where something hit."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from operator import attrgetter, itemgetter

from rules.amounts import FoundAmount, find_amounts
from rules.dates import FoundDate
from rules.email import layout
from rules.email.phrases import Hit, Span
from rules.email.sentences import Sentences
from rules.plain_text import one_line

_END, _START_OF = itemgetter(1), attrgetter("start")
_LONGEST_PHRASE = 80
_DIGITS = re.compile("00*")  # a pattern that starts with a plain character is found many times faster
_CUE_REACH, _SHORTEST_NOTICE = 26, 60  # characters
_MOST_DEMANDS = 12
_FOOTERS = ("boilerplate", "list_footer")
_ADVISING = ("aside", "editorial", "list_footer")
_CLAUSE_MARKS = (", ", "; ", ": ", " - ", "–", "—", "(", ")", "\n\n")


class Reading:
    def __init__(
        self,
        text: str,
        folded: str,
        hits: list[Hit],
        read_dates: Callable[[str], list[FoundDate]],
        dollar: Callable[[], str | None],
    ) -> None:
        """The first line of `text` is the subject."""
        self.text = text
        self.folded = folded
        self._hits = hits
        spans: defaultdict[str, list[Span]] = defaultdict(list)
        for start, end, names in hits:
            span = start, end
            for name in names:
                spans[name].append(span)
        self.spans = dict(spans)
        # "By" is everywhere, and is a cue only before a day.
        for name in ("by", "beyond"):
            if name in spans and (cues := self._before_a_day(self.spans.pop(name))):
                self.spans[name] = cues
        for name in ("promotion", "editorial") if "|" in text else ():
            if prose := [span for span in self.spans.pop(name, ()) if not self.in_menu(*span)]:
                self.spans[name] = prose
        self.sentence = Sentences(text).at
        self._names: dict[Span, set[str]] = {}
        self.subject: Span = (0, text.find("\n"))
        self.read_dates = read_dates
        self._dates: dict[Span, list[FoundDate]] = {}
        footers = [start for name in _FOOTERS if name in spans for start, _ in spans[name]]
        self.opening_end = layout.opening_end(text, self.subject[1], footers)
        self.lead_end = layout.lead_end(text, self.subject[1])
        self.all_amounts = find_amounts(text, dollar=dollar() if "$" in text else None)
        headed = layout.small_print(text, self.subject[1] + _SHORTEST_NOTICE, spans.get("small_print", ()))
        self._small_print = [section for section in headed if not self._asks_for_payment(section)]
        self.small_print_start = self._small_print[0][0] if self._small_print else len(text)
        if self._small_print:
            self.opening_end = min(self.opening_end, self.small_print_start)
            self.all_amounts = [each for each in self.all_amounts if not self.in_small_print(each.start)]
        # Mail that advises quotes examples. Other mail quotes to pass word on.
        self.examples = [] if spans.keys().isdisjoint(_ADVISING) else layout.quotations(text)

    def quote(self, sentence: Span) -> str:
        return one_line(self.text[sentence[0] : sentence[1]], 240)

    def in_small_print(self, at: int) -> bool:
        return any(start <= at < end for start, end in self._small_print)

    def in_menu(self, start: int, end: int) -> bool:
        """As "Shop" is in "Home | Shop | Help"."""
        return "|" in self.text[max(0, start - 2) : end + 2]

    @property
    def opening_hits(self) -> list[Hit]:
        return self._hits[: bisect_right(self._hits, self.opening_end, key=_END)]

    def first(self, names: Iterable[str], most: int) -> list[Span]:
        """The first so many phrases of each list."""
        found: list[Span] = []
        for name in names:
            if name in self.spans:
                found += self.spans[name][:most]
        return found

    def within(self, name: str, start: int, end: int) -> list[Span]:
        """The list's phrases that lie wholly in a stretch of the text."""
        spans = self.spans.get(name)
        if not spans or spans[0][1] > end or spans[-1][1] <= start:
            return []
        inside = []
        for number in range(bisect_right(spans, start, key=_END), len(spans)):
            span = spans[number]
            if span[1] > end:
                break
            if span[0] >= start:
                inside.append(span)
        return inside

    def names(self, sentence: Span) -> set[str]:
        """The lists with a phrase in the sentence, and whether it is a question or the subject."""
        names = self._names.get(sentence)
        if names is None:
            start, end = sentence
            names = set()
            for begin, _, lists in self._ending(start, end):
                if begin >= start:
                    names.update(lists)
            if self.text.find("?", start, end) >= 0:
                names.add("question")
            if start < self.subject[1]:
                names.add("subject")
            self._names[sentence] = names
        return names

    def lists_ending(self, start: int, end: int) -> set[str]:
        """The lists with a phrase that ends in a stretch of the text, wherever it begins."""
        return {name for _, _, lists in self._ending(start, end) for name in lists}

    def says(self, sentence: Span, *names: str) -> bool:
        return not (self._names.get(sentence) or self.names(sentence)).isdisjoint(names)

    def has(self, name: str, start: int, end: int) -> bool:
        spans = self.spans.get(name)
        if not spans or spans[0][1] > end or spans[-1][1] <= start:
            return False
        number = bisect_right(spans, start, key=_END)
        while number < len(spans) and spans[number][1] <= end:
            if spans[number][0] >= start:
                return True
            number += 1
        return False

    def clause(self, span: Span, sentence: Span) -> Span:
        start, end = sentence
        for mark in filter(self.text[start:end].__contains__, _CLAUSE_MARKS):
            start = max(start, self.text.rfind(mark, start, span[0]) + 1)
            if (found := self.text.find(mark, span[1], end)) >= 0:
                end = found
        before, after = self.within("conjunction", start, span[0]), self.within("conjunction", span[1], end)
        return before[-1][1] if before else start, after[0][0] if after else end

    def words_between(self, start: int, end: int) -> int:
        return len(self.folded[start:end].split())

    def before(self, name: str, at: int, words: int) -> Span | None:
        """The list's nearest phrase that ends at most so many words before a place, in its sentence."""
        spans = self.spans.get(name)
        if not spans or spans[0][1] > at:
            return None
        for span in reversed(self.within(name, max(0, at - _LONGEST_PHRASE - 12 * words), at)):
            if self.words_between(span[1], at) <= words and self._unbroken(span[1], at):
                return span
        return None

    def after(self, name: str, at: int, words: int) -> Span | None:
        if name not in self.spans:
            return None
        for span in self.within(name, at, min(self.sentence(at - 1)[1], at + _LONGEST_PHRASE + 12 * words)):
            if self.words_between(at, span[0]) <= words:
                return span
        return None

    def dates(self, sentence: Span) -> list[FoundDate]:
        found = self._dates.get(sentence)
        if found is None:
            found = self._dates[sentence] = self._read_days(*sentence)
        return found

    def may_name_a_day(self, start: int, end: int) -> bool:
        """A test far cheaper than reading dates, which most sentences fail."""
        return self.folded.find("0", start, end) >= 0 or self.has("day_word", start, end)

    @cached_property
    def opening_dates(self) -> list[FoundDate]:
        places = [start for start, _ in self.within("day_word", 0, self.opening_end)]
        places += [digits.start() for digits in _DIGITS.finditer(self.folded, 0, self.opening_end)]
        return [day for sentence in sorted({*map(self.sentence, places)}) for day in self.dates(sentence)]

    @cached_property
    def sections_start(self) -> int:
        return layout.sections_start(self.text, self.subject[1])

    @cached_property
    def all_dates(self) -> list[FoundDate]:
        return self.read_dates(self.text)

    def amounts(self, sentence: Span) -> list[FoundAmount]:
        if not (everywhere := self.all_amounts):
            return []
        first = bisect_left(everywhere, sentence[0], key=_START_OF)
        return everywhere[first : bisect_left(everywhere, sentence[1], key=_START_OF)]

    def _read_days(self, start: int, end: int) -> list[FoundDate]:
        days = []
        for day in self.read_dates(self.text[start:end]) if self.may_name_a_day(start, end) else ():
            if day.date is None or day.assumption:
                # Another sentence may show which way round this writer puts day and month.
                everywhere = self.all_dates
                first = bisect_left(everywhere, start, key=_START_OF)
                return everywhere[first : bisect_left(everywhere, end, key=_START_OF)]
            days.append(FoundDate(day.text, day.start + start, day.end + start, *day[3:]))
        return days

    def _asks_for_payment(self, section: Span) -> bool:
        """An invoice may make its one demand under "Terms"."""
        places = (
            start for name in ("pay", "due") for start, _ in self.within(name, *section)[:_MOST_DEMANDS]
        )
        sentences = [each for each in map(self.sentence, places) if not self.says(each, "condition", "modal")]
        return any(self.says(each, "request", "obliged", "payment", "bill") for each in sentences)

    def _before_a_day(self, cues: list[Span]) -> list[Span]:
        return [cue for cue in cues if self.may_name_a_day(cue[0], cue[1] + _CUE_REACH)]

    def _ending(self, start: int, end: int) -> list[Hit]:
        return self._hits[bisect_right(self._hits, start, key=_END) : bisect_right(self._hits, end, key=_END)]

    def _unbroken(self, start: int, end: int) -> bool:
        """A label may stand on the line above its value."""
        return self.sentence(start - 1)[1] > end or not self.text[start:end].strip(" :\n|*")
