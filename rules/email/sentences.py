"""Splits mail into sentences, only as far into the text as is asked for."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from rules.email.phrases import Span

_LONGEST_SENTENCE = 600
# A full stop after a word too long to be an abbreviation is `sure` to end its sentence.
_BREAK = re.compile(r"[.!?\n](?P<sure>(?<=[a-z]{5}\.)(?<!prox\.))?(?:(?<=\n)|[\"')”»]?(?=\s))\s*")
_SHORT_FORMS = """a b c d e g i m n p s t u v z mr mrs ms dr dre prof st no nr num núm ref inv approx inc
    ltd incl inkl zzgl bzw ca ggf mme sr sra dra rs jan feb mar apr jun jul aug sep sept oct okt nov dec
    dez mon tue tues wed thu thur thurs fri mo di mi fr"""
_ABBREVIATIONS = frozenset(_SHORT_FORMS.split())
_LONGEST_CELL, _LONGEST_ROW = 34, 120  # characters
_LABEL = re.compile(r"[^\d:]*[^\W\d]")
_VALUE = re.compile(rf"(?=[^\n\d:]{{0,30}}\d)[^\n:]{{1,{_LONGEST_ROW}}}(?=\n|\Z)")
_ORDINAL = re.compile(
    r"(?<![\d.,:/])\d\d?\. (?:J[aä]n|Feb|Mär|Apr|Mai|Ju[nl]|Aug|Sep|Okt|Nov|Dez|Mahn|Rate|Quart)"
)


class Sentences:
    def __init__(self, text: str) -> None:
        self._starts = [0]
        self._later = _starts(text)

    def at(self, offset: int) -> Span:
        starts = self._starts
        if starts[-1] <= offset:
            for start in self._later:
                starts.append(start)
                if start > offset:
                    break
        number = bisect_right(starts, offset, 0, len(starts) - 1)
        return starts[number - 1], starts[number]


def _starts(text: str) -> Iterator[int]:
    last, subject_end = 0, text.find("\n")
    for mark in _BREAK.finditer(text):
        start, end = mark.span()
        if mark.lastgroup or start <= subject_end < end or _ends_sentence(text, mark):
            if start - last > _LONGEST_SENTENCE:
                yield from range(last + _LONGEST_SENTENCE, start, _LONGEST_SENTENCE)
            yield (last := end)
    yield from range(last + _LONGEST_SENTENCE, len(text), _LONGEST_SENTENCE)
    yield len(text) + 1


def _is_label(text: str, mark: re.Match[str]) -> bool:
    """Whether a line is the heading of the next, as "Due date" is above a date, or a table's first row."""
    if not (value := _VALUE.match(text, mark.end())):
        return False
    label = text[max(0, mark.start() - _LONGEST_ROW) : mark.start()].rpartition("\n")[2]
    cells = label.count("|")
    short = max(len(label), len(value[0])) <= _LONGEST_CELL * (cells + 1)
    return short and cells == value[0].count("|") and bool(_LABEL.fullmatch(label))


def _ends_sentence(text: str, mark: re.Match[str]) -> bool:
    (at, following), gap = mark.span(), mark[0]
    opener = text[following : following + 1]
    if gap[0] == "\n":
        return text[at - 1] != ":" and (len(gap) > 1 or not opener.islower()) and not _is_label(text, mark)
    if gap[0] != "." or "\n\n" in gap:
        return True
    if opener.islower() and text[at - 1] in "0123456789.":
        return False
    if text[at - 1].isdigit():
        return not (_ORDINAL.match(text, at - 1) or _ORDINAL.match(text, at - 2))
    return text[max(0, at - 7) : at].rpartition(" ")[2].rpartition(".")[2].lower() not in _ABBREVIATIONS
