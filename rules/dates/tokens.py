"""Cuts the few stretches of a text that may hold a date into words.

Most of a message holds no date, so the whole text only ever meets C-speed byte operations.
"""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

_REACH = 44  # characters read on each side of an anchor; no form strays further from one
_TAIL = _REACH + 8  # leaves room for the anchor itself
_LOOKALIKES = {
    "’": "'", "‘": "'", "–": "-", "—": "-", "‑": "-", "‐": "-", "\u202f": " ", "\u2009": " ", "\u2007": " ",
    "€": "$", "₹": "$",
}  # fmt: skip


def _plain(character: str) -> str:
    special = {"ß": "s", "°": "o", "*": " ", "\r": " ", "\t": " ", "£": "$", "¥": "$", "´": "'", "`": "'"}
    base = special.get(character) or unicodedata.normalize("NFKD", character.lower())[0]
    return base if base.isascii() and (character.isalpha() or not base.isdigit()) else "?"


_FOLD = "".join(chr(n) if chr(n) in "0123456789" else _plain(chr(n)) for n in range(256)).encode()
_LETTERS = bytes(n if chr(n).isalpha() else 32 for n in range(256))
_ZEROED = bytes.maketrans(b"123456789", b"0" * 9)
_TOKEN = re.compile(
    r"""( [a-z]+
        | (?=\d) (?: \d\d?(?::\d\d)+
                   | \d{8}t\d{4,6}z?
                   | \d{1,4} (?: /\d\d?/ | -\d\d?- | \.\d\d?\. ) \d{1,4}(?!\d)
                   | \d\d? (?: \ ?[/.-]\ \d\d?\ ?[/.-]\ ? | \.\d\d?\.\ ) (?:19|20)\d\d(?!\d)
                   | \d\d?/\d\d?(?!\d)
                   | \d+ )
        | \n\ *\n
        | (?!(?<=[a-z])['-][a-z]) \S )""",
    re.VERBOSE | re.ASCII,
)


def fold(text: str) -> bytes:
    """Lower case without accents, one byte for each character, so that offsets carry over."""
    if not text.isascii():
        for fancy, plain in _LOOKALIKES.items():
            if fancy in text:
                text = text.replace(fancy, plain)
    return text.encode("latin-1", "replace").translate(_FOLD)


def words_of(phrase: str) -> tuple[str, ...]:
    """A pack's phrase, cut as a message would be. A hyphen or apostrophe between letters is a space."""
    return tuple(_TOKEN.findall(fold(phrase).decode()))


class Stretch(NamedTuple):
    folded: str
    offset: int  # where it begins in the text
    words: list[str]
    bounds: list[int]  # word n spans folded[bounds[2n] : bounds[2n + 1]]
    openers: int  # how many words can open a date: none does after the last anchor

    def begins_line(self, index: int) -> bool:
        return index == 0 or "\n" in self.folded[self.bounds[2 * index - 1] : self.bounds[2 * index]]


class Anchors:
    """Every date holds one of these words, digits in a date's shape, or a number after a cue ("le 15")."""

    def __init__(self, words: Mapping[str, list[str]], number_cues: Iterable[str]) -> None:
        self._needles = {
            word.encode(): [b" %b " % fold(phrase).translate(_LETTERS) for phrase in phrases]
            for word, phrases in words.items()
        }
        self._words = frozenset(self._needles)
        cued = "".join(rf"|(?<=\b{re.escape(cue)} 0)" for cue in sorted(number_cues))
        self._digits = re.compile(rf"0(?: ?[/-] ?0|\. ?00?\.|0{{7}}| 00? 0000{cued})".encode())

    def stretches(self, text: str) -> Iterator[Stretch]:
        folded = fold(text)
        start = end = 0
        for at in self._positions(folded):
            if at - _REACH > end:
                if end:
                    yield _cut(folded, start, end)
                start = at - _REACH
            end = at + _TAIL
        if end:
            yield _cut(folded, start, end)

    def _positions(self, folded: bytes) -> list[int]:
        positions = [shape.start() for shape in self._digits.finditer(folded.translate(_ZEROED))]
        letters = b" %b " % folded.translate(_LETTERS)
        for word in self._words.intersection(letters.split()):
            for needle in self._needles[word]:
                at = letters.find(needle)
                while at >= 0:
                    positions.append(at)
                    at = letters.find(needle, at + 1)
        return sorted(positions)


def _cut(folded: bytes, start: int, end: int) -> Stretch:
    stretch = folded[start:end].decode()
    parts = _TOKEN.split(stretch)
    bounds = list(accumulate(map(len, parts)))
    openers = (bisect(bounds, end - _TAIL - start + 1) + 1) // 2
    return Stretch(stretch, start, parts[1::2], bounds, openers)
