"""One message's text, with its phrases found once and its sentences read only where something hit."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from operator import itemgetter

from rules.amounts import FoundAmount, find_amounts
from rules.dates import FoundDate
from rules.email.phrases import Span
from rules.plain_text import one_line

_END = itemgetter(1)
_LONGEST_PHRASE = 80
_LONGEST_SENTENCE = 600
_WRAPPED_LINE = 55
_OPENING = 1500
_BREAK = re.compile(r"[.!?\n](?:(?<=\n)|[\"')”»]?(?=\s))\s*")
_ABBREVIATION = re.compile(
    r"(?i)(?:\b(?:[a-z]|mrs?|ms|dr|prof|st|no|nr|n[uú]m|ref|inv|approx|inc|ltd|incl|inkl|zzgl|bzw|ca|ggf|mme|sra?|dra"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|o[ck]t|nov|de[cz]|mon|tues?|wed|thu|thurs?|fri|mo|di|mi|fr))$"
)
_ORDINAL = re.compile(
    r"(?<![\d.,:/])\d\d?\. (?:Jan|Feb|Mär|Apr|Mai|Ju[nl]|Aug|Sep|Okt|Nov|Dez|Mahn|Rate|Quart)"
)
_CLAUSE_MARKS = (", ", "; ", ": ", " - ", "–", "—", "(", ")", "\n\n")
# A phrase of these lists hides any shorter phrase inside it: "visa" in "visa card".
_HIDING = "other_sense"


class Reading:
    def __init__(
        self,
        text: str,
        folded: str,
        spans: dict[str, list[Span]],
        read_dates: Callable[[str], list[FoundDate]],
        dollar: Callable[[], str | None],
    ) -> None:
        """The first line of `text` is the subject."""
        self.text = text
        self.folded = folded
        self.spans = spans
        self.subject: Span = (0, text.find("\n"))
        self.read_dates = read_dates
        self._dollar = dollar
        self._dates: dict[Span, list[FoundDate]] = {}
        self._amounts: dict[Span, list[FoundAmount]] = {}

    def sentence(self, at: int) -> Span:
        number = bisect_right(self._starts, at)
        return self._starts[number - 1], self._starts[min(number, len(self._starts) - 1)]

    def quote(self, sentence: Span) -> str:
        return one_line(self.text[sentence[0] : sentence[1]], 240)

    def asks(self, sentence: Span) -> bool:
        return "?" in self.text[sentence[0] : sentence[1]]

    @cached_property
    def opening_end(self) -> int:
        """Where the footer begins, or where a long message has surely made its point."""
        marks = [self.spans[name][0][0] for name in ("boilerplate", "list_footer") if name in self.spans]
        footer = self.text.rfind("\n", 0, min(marks)) if marks else -1
        return min(footer, _OPENING) if footer > self.subject[1] + 2 else _OPENING

    def within(self, name: str, start: int, end: int) -> list[Span]:
        """The list's phrases that lie wholly in a stretch of the text, and mean what they say there."""
        spans = self.spans.get(name)
        if not spans:
            return []
        inside = spans[bisect_right(spans, start, key=_END) : bisect_right(spans, end, key=_END)]
        return [span for span in inside if span[0] >= start and not self.hidden(span)] if inside else inside

    def has(self, names: Iterable[str], start: int, end: int) -> bool:
        return any(name in self.spans and self.within(name, start, end) for name in names)

    def hidden(self, span: Span, behind: str = _HIDING) -> bool:
        longer = self.spans.get(behind)
        if not longer:
            return False
        first = bisect_left(longer, span[1], key=_END)
        return any(other[0] <= span[0] and other != span for other in longer[first : first + 3])

    def clause(self, span: Span, sentence: Span) -> Span:
        start, end = sentence
        for mark in _CLAUSE_MARKS:
            start = max(start, self.text.rfind(mark, start, span[0]) + 1)
            if (found := self.text.find(mark, span[1], end)) >= 0:
                end = found
        before, after = self.within("conjunction", start, span[0]), self.within("conjunction", span[1], end)
        return before[-1][1] if before else start, after[0][0] if after else end

    def words_between(self, start: int, end: int) -> int:
        return len(self.folded[start:end].split())

    def before(self, name: str, at: int, words: int) -> Span | None:
        """The list's nearest phrase that ends at most so many words before a place, with no full stop between."""
        for span in reversed(self.within(name, max(0, at - _LONGEST_PHRASE - 12 * words), at)):
            if self.words_between(span[1], at) <= words and self._unbroken(span[1], at):
                return span
        return None

    def after(self, name: str, at: int, words: int) -> Span | None:
        for span in self.within(name, at, min(self.sentence(at - 1)[1], at + _LONGEST_PHRASE + 12 * words)):
            if self.words_between(at, span[0]) <= words:
                return span
        return None

    def dates(self, sentence: Span) -> list[FoundDate]:
        if sentence not in self._dates:
            start, end = sentence
            found = self.read_dates(self.text[start:end])
            if any(day.date is None or day.assumption for day in found):
                # Another sentence may show which way round this writer puts day and month.
                everywhere = self.all_dates
                first = bisect_left(everywhere, start, key=lambda day: day.start)
                found = everywhere[first : bisect_left(everywhere, end, key=lambda day: day.start)]
            else:
                found = [day._replace(start=day.start + start, end=day.end + start) for day in found]
            self._dates[sentence] = found
        return self._dates[sentence]

    @cached_property
    def all_dates(self) -> list[FoundDate]:
        return self.read_dates(self.text)

    @cached_property
    def all_amounts(self) -> list[FoundAmount]:
        return find_amounts(self.text, dollar=self._dollar() if "$" in self.text else None)

    def amounts(self, sentence: Span) -> list[FoundAmount]:
        everywhere = self.all_amounts
        first, last = (bisect_left(everywhere, at, key=lambda amount: amount.start) for at in sentence)
        return everywhere[first:last]

    def _unbroken(self, start: int, end: int) -> bool:
        """A label may stand on the line above its value."""
        return self.sentence(start - 1)[1] > end or not self.text[start:end].strip(" :\n|*")

    @cached_property
    def _starts(self) -> list[int]:
        starts = [0]
        for mark in _BREAK.finditer(self.text):
            if not self._ends_sentence(mark):
                continue
            starts += range(starts[-1] + _LONGEST_SENTENCE, mark.start(), _LONGEST_SENTENCE)
            starts.append(mark.end())
        return [
            *starts,
            *range(starts[-1] + _LONGEST_SENTENCE, len(self.text), _LONGEST_SENTENCE),
            len(self.text) + 1,
        ]

    def _ends_sentence(self, mark: re.Match[str]) -> bool:
        text, (at, following) = self.text, mark.span()
        gap = mark[0]
        if at == self.subject[1] or following == self.subject[1] + 2:
            return True
        if gap[0] == "\n":
            if text[at - 1] == ":":
                return False
            if len(gap) > 1:
                return True
            wrapped = (
                text.rfind("\n", max(0, at - _WRAPPED_LINE), at) < 0
                and ":" not in text[following : following + 25]
            )
            return not (
                text[following : following + 1].islower()
                or (wrapped and text[following : following + 1] not in "-*•")
            )
        if gap[0] != "." or "\n\n" in gap:
            return True
        if text[following : following + 1].islower() and text[at - 1] in "0123456789.":
            return False
        if text[at - 1].isdigit():
            return not (_ORDINAL.match(text, at - 1) or _ORDINAL.match(text, at - 2))
        return not _ABBREVIATION.search(text, max(0, at - 6), at)
