"""Tells which language packs a text needs, from its commonest words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from rules.email.phrases import fold

_SAMPLE = 700
_ENOUGH_WORDS = 25  # so many, with hardly a common word of a covered language, are in some other
_NOT_PROSE = re.compile(r"\[\w+\]|[\w.+-]{1,64}@[\w.-]+")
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
        self._users: dict[bytes, list[str]] = {}
        for language, words in {**covered, **uncovered}.items():
            for word in sorted(set(fold(words).split())):
                self._users.setdefault(word.encode(), []).append(language)
        self._common = frozenset(self._users)

    def guess(self, text: str) -> Languages:
        # The middle is sampled too, for mail that repeats itself in a second language.
        middle = max(_SAMPLE, len(text) * 2 // 3)
        sample = f"{text[:_SAMPLE]} {text[middle : middle + _SAMPLE // 3]}"
        if "@" in sample:
            sample = _NOT_PROSE.sub(" ", sample)
        words = fold(sample).encode().split()
        scores: dict[str, float] = dict.fromkeys(self._covered + self._uncovered, 0)
        for word in sorted(self._common.intersection(words)):
            users = self._users[word]
            for language in users:
                scores[language] += 1 / len(users)
        ranked = sorted(self._covered, key=scores.__getitem__, reverse=True)
        best = scores[ranked[0]]
        stranger = max(self._uncovered, key=scores.__getitem__, default=None)
        unread = _script(sample)
        if stranger and scores[stranger] >= max(1.5, best * 1.3):
            unread = unread or stranger
        if best < 2 and not unread and len({word for word in words if word.isalpha()}) >= _ENOUGH_WORDS:
            unread = "an unrecognised language"
        if best < 1.5 and not unread:
            return Languages(tuple(ranked))
        return Languages(
            (ranked[0], *(code for code in ranked[1:] if scores[code] >= max(2.5, best / 4))), unread
        )


def _script(sample: str) -> str | None:
    if len(sample.encode("latin-1", "ignore")) == len(sample):
        return None
    letters = re.findall(_OTHER_SCRIPT, sample)
    if not letters or len(letters) * 4 < sum(map(str.isalpha, sample)):
        return None
    scripts = Counter(unicodedata.name(letter, "UNKNOWN").split()[0] for letter in letters[:60])
    script = "HIRAGANA" if "HIRAGANA" in scripts else scripts.most_common(1)[0][0]
    return _SCRIPT_NAMES.get(script, f"a language in {script.title()} script")
