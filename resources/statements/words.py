"""Looking up the lists of words.toml and sign_words.toml."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

_LETTERS = str.maketrans({"ł": "l", "ø": "o", "æ": "ae", "đ": "d", "ð": "d", "ı": "i"})
_PUNCTUATION = {code: " " for code in range(128) if not chr(code).isalnum()}
_ACCENTS = re.compile("[\u0300-\u036f]")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")
_NOT_WORD = re.compile(r"(?:[^\w\u0e00-\u0e7f]|_)+")
_FILES = ("words.toml", "sign_words.toml")
_LONGEST = 200  # characters of a cell that are looked at


@lru_cache(maxsize=20_000)
def folded(text: str) -> str:
    """Lower case, with no accents, and a single space for any punctuation."""
    spaced = _CAMEL.sub(" ", text[:_LONGEST]).casefold()
    if spaced.isascii():
        return " ".join(spaced.translate(_PUNCTUATION).split())
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", spaced)).translate(_LETTERS)
    return _NOT_WORD.sub(" ", unicodedata.normalize("NFC", bare)).strip()


def has(text: str, *lists: str) -> bool:
    """Whether the text holds a phrase of these lists."""
    return bool(text and _pattern(lists).search(folded(text)))


def phrase_in(text: str, *lists: str) -> str:
    """The first phrase of these lists that the text holds."""
    found = _pattern(lists).search(folded(text))
    return found[0] if found else ""


def is_one_of(text: str, *lists: str) -> bool:
    return bool(text and _pattern(lists).fullmatch(folded(text)))


def is_label(text: str, *lists: str) -> bool:
    """Whether the text is such a phrase and at most a date, as in "Closing balance as of 31/01"."""
    if not (found := _pattern(lists).match(folded(text))):
        return False
    rest = re.sub(r"\d+", "", folded(text)[found.end() :]).split()
    words = " ".join(word for word in rest if not (month_of(word) and re.search(r"\d", text)))
    return not words or is_one_of(words, "as_of")


def among(headings: Iterable[str], layouts: str) -> bool:
    """Whether the headings include all those of one of these layouts."""
    present = set(map(folded, headings))
    return any(present.issuperset(map(folded, layout.split(","))) for layout in _lists()[layouts])


@lru_cache(maxsize=1000)
def month_of(word: str) -> int | None:
    known = [(len(start), month) for start, month in _months() if folded(word).startswith(start)]
    return max(known)[1] if known else None


@cache
def _lists() -> dict[str, Any]:
    texts = (files(__package__).joinpath(name).read_text(encoding="utf-8") for name in _FILES)
    return tomllib.loads("\n".join(texts))


@cache
def _months() -> list[tuple[str, int]]:
    named = enumerate(_lists()["months"], 1)
    return [(folded(start), month) for month, starts in named for start in starts.split(",")]


@cache
def _pattern(lists: tuple[str, ...]) -> re.Pattern[str]:
    phrases = [phrase.strip() for name in lists for phrase in _lists()[name].split(",")]
    phrases.sort(key=len, reverse=True)
    spaced, unspaced = [], []
    for phrase in phrases:
        body = re.escape(folded(phrase))
        if _UNSPACED.search(phrase):
            unspaced.append(body)
        else:
            spaced.append(r"\w*" * phrase.startswith("*") + body + r"\w*" * phrase.endswith("*"))
    return re.compile("|".join([rf"\b(?:{'|'.join(spaced)})\b", *unspaced]))
