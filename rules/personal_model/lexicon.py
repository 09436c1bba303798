"""The word lists of words.toml, compiled."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from rules.memory.words import Words
from rules.personal_model.delta import words_of
from rules.personal_model.vocabulary import EVERYDAY

_Pack = Mapping[str, Mapping[str, str]]
_WORD = r"(?:[OD]['’])?[^\W\d_a-zß-ÿ][^\W\d_]+(?:-[^\W\d_]+)?"
_NAME = rf"{_WORD}(?: {_WORD})?"


class Lexicon:
    def __init__(self, pack: _Pack, memory_pack: _Pack) -> None:
        words = Words({**memory_pack, "domains": {**memory_pack["domains"], **pack["domains"]}})
        self._domain = lru_cache(maxsize=50_000)(words.domain)
        lists = {name: frozenset(map(str.strip, each.split(","))) for name, each in pack["lists"].items()}
        self.roles, self.nobody, self.glue = lists["roles"], lists["nobody"], lists["glue"]
        self.ordinary = lists["ordinary"] | self.glue
        self.browsers, self.messengers = lists["browsers"], lists["messengers"]
        self.plain_apps, self.honorifics = lists["plain_apps"], lists["honorifics"]
        role = f"(?P<role>(?i:{'|'.join(sorted(self.roles, key=lambda each: (-len(each), each)))}))"
        titled = rf"(?:{'|'.join(map(str.capitalize, sorted(self.honorifics)))})\.? "
        name = rf"(?P<name>(?:{titled})?{_NAME})"
        self._introductions = [
            re.compile(rf"\b(?i:my|our) (?:new )?{role}(?:,| is| is called|['’]s name is)? {name}"),
            re.compile(rf"\b{name}(?: is |, | \()(?:my|our) (?:new )?{role}\b(?!['’]s|-)"),
            re.compile(rf"\b(?P<name>{titled}{_NAME})(?P<role>)"),
            re.compile(rf"\b{name}(?P<role>)['’]s (?:birthday|anniversary|wedding|number|address)"),
        ]

    def domain(self, text: str, otherwise: str = EVERYDAY) -> str:
        found = self._domain(text)
        return otherwise if found == EVERYDAY else found

    def is_name(self, text: str) -> bool:
        words = words_of(text)
        return any(not word.isdigit() for word in words) and " ".join(words) not in self.nobody

    def people_in(self, text: str) -> Iterator[tuple[str, str]]:
        """Each name that the text introduces as a person's, with what they are to the writer, if it says."""
        seen = set()
        for match in (match for pattern in self._introductions for match in pattern.finditer(text)):
            name = " ".join(word for word in match["name"].split() if word.casefold() not in self.ordinary)
            if name not in seen and self.bare_name(name) and name.casefold() not in self.roles:
                seen.add(name)
                yield name, match["role"].casefold()

    def bare_name(self, name: str) -> tuple[str, ...]:
        return tuple(word for word in words_of(name) if word not in self.honorifics)
