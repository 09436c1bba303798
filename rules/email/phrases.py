"""Named phrase lists, and finding all of them in one pass over a text."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import product
from math import prod
from operator import itemgetter

from ahocorasick_rs import BytesAhoCorasick, Implementation

Span = tuple[int, int]
Hit = tuple[int, int, tuple[str, ...]]  # a phrase's start and end, and the lists that hold it

_FORM, _END = itemgetter(0), itemgetter(1)
_HIDING = "other_sense"
_MOST_FORMS = 2000
_CHOICE = re.compile(r"\(([^()]*)\)")
_PLAIN = re.compile(r"[a-z]+(?: [a-z]+)*").fullmatch
_STRAY = re.compile(r"[()|]")
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "œ": "oe"})


def _folded_byte(byte: int) -> int:
    character = chr(byte)
    if "0" <= character <= "9":
        return ord("0")
    if character in "%ß":
        return ord(character.replace("ß", "s"))
    base = unicodedata.normalize("NFD", character)[0].lower()
    return ord(base if "a" <= base <= "z" else " ")


_FOLD = bytes(map(_folded_byte, range(256)))
_FOLD_PHRASE = bytes(byte if chr(byte) in "(|)*" else _FOLD[byte] for byte in range(256))


def fold(text: str) -> str:
    """Lower case without accents, every digit a 0 and all else a space. Offsets stay those of `text`."""
    return text.encode("latin-1", "replace").translate(_FOLD).decode("ascii")


def forms(phrase: str) -> list[str]:
    """Each folded wording of a phrase: "(a|b|)" is a choice, and "*" at an end is the rest of a word."""
    found = []
    for spelling in _spellings(phrase):
        for wording in _wordings(
            spelling.encode("latin-1", "replace").translate(_FOLD_PHRASE).decode(), phrase
        ):
            words = " ".join(wording.split())
            bare = words.strip("* ")
            if not bare or "*" in bare:
                raise ValueError(f'the phrase "{phrase}" needs Latin letters, and * only at an end')
            found.append(f"{'' if words[0] == '*' else ' '}{bare}{'' if words[-1] == '*' else ' '}")
    return found


def _all_forms(phrases: Iterable[str]) -> list[str]:
    """Most phrases are plain words, which need no folding."""
    plain: list[str] = []
    found: list[str] = []
    for phrase in phrases:
        if _PLAIN(phrase):
            plain.append(phrase)
        else:
            found += forms(phrase)
    return found + [f" {phrase} " for phrase in plain]


def _wordings(folded: str, phrase: str) -> Iterable[str]:
    parts = _CHOICE.split(folded)
    if _STRAY.search("".join(parts[::2])):
        raise ValueError(f'the phrase "{phrase}" has a bracket or a bar out of place')
    if len(parts) == 1:
        return parts
    choices = [part.split("|") for part in parts]
    if prod(map(len, choices)) > _MOST_FORMS:
        raise ValueError(f'the phrase "{phrase}" has over {_MOST_FORMS} wordings; split it')
    return map("".join, product(*choices))


def _spellings(phrase: str) -> tuple[str, ...]:
    plain = phrase if phrase.isascii() else phrase.translate(_SPELT_OUT)
    return (phrase,) if plain == phrase else (phrase, plain)


class PhraseFinder:
    def __init__(self, sources: Iterable[Mapping[str, Iterable[str]]]) -> None:
        names_of: dict[str, tuple[str, ...]] = {}
        for lists in sources:
            for name, phrases in lists.items():
                alone = (name,)
                for form in _all_forms(phrases):
                    names = names_of.setdefault(form, alone)
                    if name not in names:
                        names_of[form] = names + alone
        self._automaton = BytesAhoCorasick(
            [form.encode() for form in names_of], implementation=Implementation.ContiguousNFA
        )
        # What to add to a match's ends: the text is padded with a space, and a form's own spaces are no part.
        self._forms = [
            ((form[0] == " ") - 1, -1 - (form[-1] == " "), names) for form, names in names_of.items()
        ]
        self._hiding = frozenset(number for number, form in enumerate(self._forms) if _HIDING in form[2])

    def find(self, folded: str) -> list[Hit]:
        """Each phrase found, in order of their ends, less those inside a longer phrase of other_sense."""
        found = self._automaton.find_matches_as_indexes(f" {folded} ".encode(), overlapping=True)
        forms = self._forms
        hits = [
            (start + first, end + last, names)
            for number, start, end in found
            for first, last, names in [forms[number]]
        ]
        if self._hiding.isdisjoint(map(_FORM, found)):
            return hits
        hidden: set[Hit] = set()
        for start, end, _ in [hit for hit in hits if _HIDING in hit[2]]:
            nearby = hits[bisect_right(hits, start, key=_END) : bisect_right(hits, end, key=_END)]
            hidden.update(hit for hit in nearby if hit[0] >= start and hit[:2] != (start, end))
        return [hit for hit in hits if hit not in hidden] if hidden else hits

    def names(self, folded: str) -> set[str]:
        return {name for _, _, names in self.find(folded) for name in names}
