"""What a line's description says: whom it names, and which of the listed phrases it uses."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+")
_PAYEE_WORDS = 2  # what follows is mostly a branch or a town


class Description(NamedTuple):
    payee: str  # the same for each of one payee's lines; empty if it names nobody
    name: str  # the payee, to be shown
    words: frozenset[str]
    says: frozenset[str]  # names of phrase lists in descriptions.toml


def understand(description: str) -> Description:
    # Numbers differ on every line, and without them most descriptions have been met before.
    return _understood(tuple(word for word in _WORD.findall(description) if _is_name(word)))


def _is_name(word: str) -> bool:
    return word.isalpha() or (len(word) == 2 and word[0].isalpha())  # O2


@lru_cache(maxsize=20_000)
def _understood(written: tuple[str, ...]) -> Description:
    filler, phrases = _vocabulary()
    plain = [_plain(word) for word in written]
    text = f" {' '.join(plain)} "
    says = frozenset(name for word in plain for phrase, name in phrases.get(word, ()) if phrase in text)
    named = [place for place, word in enumerate(plain) if word not in filler and len(word) > 1]
    first = named[:_PAYEE_WORDS]
    shown = written[first[0] : first[-1] + 1] if first else ()
    return Description(
        payee=" ".join(plain[place] for place in first),
        name=" ".join(word.capitalize() if word.isupper() else word for word in shown),
        words=frozenset(plain[place] for place in named),
        says=says,
    )


def _plain(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(mark for mark in unicodedata.normalize("NFKD", word.casefold()) if mark.isalnum())


@cache
def _vocabulary() -> tuple[frozenset[str], dict[str, list[tuple[str, str]]]]:
    """The filler, and each phrase with its list's name, by the phrase's first word."""
    listed = tomllib.loads(files("rules.finance").joinpath("descriptions.toml").read_text("utf-8"))
    phrases: dict[str, list[tuple[str, str]]] = {}
    for name, members in listed["phrases"].items():
        for phrase in members:
            phrases.setdefault(phrase.split()[0], []).append((f" {phrase} ", name))
    return frozenset(listed["filler"].split()), phrases
