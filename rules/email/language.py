"""Tells which language packs a text needs, from its commonest words."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from math import lcm
from struct import Struct
from typing import NamedTuple

from rules.email.phrases import fold
from rules.plain_text import is_latin_1

_SAMPLE = 700
_ENOUGH_WORDS = 25  # so many, with hardly a common word of a covered language, are in some other
_NOT_PROSE = re.compile(r"\[\w+\]|(?<![\w.+-])[\w.+-]++@[\w.-]+")
_OTHER_SCRIPT = "[\u0370-\u1cff\u3040-\u9fff\uac00-\ud7af]"  # slow to compile, and seldom needed
_SCRIPT_NAMES = {
    "CJK": "Chinese or Japanese",
    "HIRAGANA": "Japanese",
    "KATAKANA": "Japanese",
    "HANGUL": "Korean",
}


class Languages(NamedTuple):
    covered: tuple[str, ...]  # the packs to read it with, the main one first
    unread: str | None = None  # the name of a language that no pack covers


class LanguageGuesser:
    def __init__(self, covered: Mapping[str, str], uncovered: Mapping[str, str]) -> None:
        """Both give a language's common words: the first by its pack's code, the second by its name."""
        self._covered = tuple(sorted(covered, key=lambda code: code != "en"))
        self._uncovered = tuple(uncovered)
        self._scores = Struct(f"<{len(covered) + len(uncovered)}Q")
        users: defaultdict[bytes, list[int]] = defaultdict(list)
        for place, words in enumerate([*map(covered.__getitem__, self._covered), *uncovered.values()]):
            for word in set(fold(words).encode().split()):
                users[word].append(place)
        # A word's vote is split among the languages that use it. One number holds all of its shares, 64 bits
        # for each language, so that adding the words up scores every language at once.
        self._vote = lcm(*map(len, users.values()))
        self._shares = {
            word: sum((self._vote // len(places)) << 64 * place for place in places)
            for word, places in users.items()
        }
        self._common = frozenset(users)

    def guess(self, text: str) -> Languages:
        # The middle is sampled too, for mail that repeats itself in a second language.
        middle = max(_SAMPLE, len(text) * 2 // 3)
        sample = f"{text[:_SAMPLE]} {text[middle : middle + _SAMPLE // 3]}"
        if "@" in sample:
            sample = _NOT_PROSE.sub(" ", sample)
        words = fold(sample).encode().split()
        shares = sum(map(self._shares.__getitem__, self._common.intersection(words)))
        scores = self._scores.unpack(shares.to_bytes(self._scores.size, "little"))
        ranked = sorted(range(len(self._covered)), key=scores.__getitem__, reverse=True)
        best, others = scores[ranked[0]] / self._vote, scores[len(ranked) :]
        unread = _script(sample)
        if not unread and others and max(others) / self._vote >= max(1.5, best * 1.3):
            unread = self._uncovered[others.index(max(others))]
        if best < 2 and not unread and len({word for word in words if word.isalpha()}) >= _ENOUGH_WORDS:
            unread = "an unrecognised language"
        least = 0 if best < 1.5 and not unread else max(2.5, best / 4)
        while len(ranked) > 1 and scores[ranked[-1]] / self._vote < least:
            ranked.pop()
        return Languages(tuple(map(self._covered.__getitem__, ranked)), unread)


def _script(sample: str) -> str | None:
    if is_latin_1(sample):
        return None
    letters = re.findall(_OTHER_SCRIPT, sample)
    if not letters or len(letters) * 4 < sum(map(str.isalpha, sample)):
        return None
    scripts = Counter(unicodedata.name(letter, "UNKNOWN").split()[0] for letter in letters[:60])
    script = "HIRAGANA" if "HIRAGANA" in scripts else scripts.most_common(1)[0][0]
    return _SCRIPT_NAMES.get(script, f"a language in {script.title()} script")
