"""The notation in which a pack writes the forms of a date, and the automaton that recognises them.

The automaton is built as words arrive, so a process pays only for the forms that its mail uses.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from rules.dates.digits import Value
from rules.dates.tokens import words_of

_PIECE = re.compile(r"\{[^}]+\}|[()|?]|[^\s()|?{]+")
_BRACKETS = str.maketrans("[]", "()")  # round ones group, so a form writes them square
_CONDITION = re.compile(r"(!?[<>])(\w+)")


class Slot(NamedTuple):
    symbol: str  # a literal word, or a kind of word in braces
    field: str  # what its value is given to; empty for a literal


class Choice(NamedTuple):
    options: tuple["Pattern", ...]


Pattern = tuple[Slot | Choice, ...]


class Form(NamedTuple):
    rank: int  # among matches of one length, the lowest wins
    language: str
    is_date: bool  # False for a look-alike, which only uses up its words
    conditions: tuple[tuple[str, str], ...]  # such as ("!<", "label")


class Meaning(NamedTuple):
    symbol: str
    value: Value
    rest: Pattern = ()  # the other words of a phrase


class Notation:
    """Parses one pack's forms. `symbol` gives the symbol for a kind of word, and rejects an unknown one."""

    def __init__(self, parts: Mapping[str, str | list[str]], symbol: Callable[[str], str]) -> None:
        self._sources = parts
        self._symbol = symbol
        self._parts: dict[str, Choice] = {}
        self.literals: set[str] = set()

    def parse(self, form: str) -> tuple[Pattern, tuple[tuple[str, str], ...]]:
        return (self._choice(_CONDITION.sub("", form)),), tuple(_CONDITION.findall(form))

    def _choice(self, source: str) -> Choice:
        if source.count("(") != source.count(")"):
            raise ValueError(f"unbalanced brackets in the date form {source!r}")
        return self._group(iter(_PIECE.findall(source)))

    def _group(self, pieces: Iterator[str]) -> Choice:
        options: list[list[Slot | Choice]] = [[]]
        for piece in pieces:
            if piece == ")":
                break
            if piece == "|":
                options.append([])
            elif piece == "?":
                options[-1][-1] = Choice(((options[-1][-1],), ()))
            else:
                options[-1].append(self._group(pieces) if piece == "(" else self._element(piece))
        return Choice(tuple(map(tuple, options)))

    def _element(self, piece: str) -> Slot | Choice:
        if not piece.startswith("{"):
            words = words_of(piece.translate(_BRACKETS))
            self.literals.update(words)
            return Slot(words[0], "") if len(words) == 1 else Choice((literal(words),))
        name, _, field = piece[1:-1].partition(":")
        if name not in self._sources:
            return Slot(self._symbol(name), field or name)
        if name not in self._parts:
            source = self._sources[name]
            self._parts[name] = self._choice(source if isinstance(source, str) else " | ".join(source))
        return self._parts[name]


def literal(words: Iterable[str]) -> Pattern:
    return tuple(Slot(word, "") for word in words)


def _heads(pattern: Pattern) -> Iterator[tuple[Slot | None, Pattern]]:
    """Each slot that can come next, with what then remains. None means that the pattern can end here."""
    if not pattern:
        yield None, ()
    elif isinstance(head := pattern[0], Slot):
        yield head, pattern[1:]
    else:
        for option in head.options:
            yield from _heads(option + pattern[1:])


Step = tuple[str, Value, "State"]
Lookup = Callable[[str], tuple[Iterable[Meaning], bool]]


class State(dict[str, tuple[Step, ...]]):
    """A point part-way through some forms. Indexed by a word, it gives the steps that the word allows.

    `lookup` gives a word's meanings, and whether it is one of the limited set that is worth remembering.
    """

    def __init__(self, pending: list[tuple[Form, Pattern]], lookup: Lookup) -> None:
        self._lookup = lookup
        self._moves: dict[str, dict[str, list[tuple[Form, Pattern]]]] = {}
        self._next: dict[tuple[str, str, Pattern], State] = {}
        self.finished: list[Form] = []
        for form, pattern in pending:
            for slot, rest in _heads(pattern):
                if slot:
                    self._moves.setdefault(slot.symbol, {}).setdefault(slot.field, []).append((form, rest))
                elif form not in self.finished:
                    self.finished.append(form)

    def __missing__(self, word: str) -> tuple[Step, ...]:
        meanings, remember = self._lookup(word)
        steps = tuple(
            (field, value, self._after(symbol, field, rest))
            for symbol, value, rest in meanings
            for field in self._moves.get(symbol, ())
        )
        if remember:
            self[word] = steps
        return steps

    def _after(self, symbol: str, field: str, phrase: Pattern) -> "State":
        key = symbol, field, phrase
        if key not in self._next:
            pending = [(form, phrase + rest) for form, rest in self._moves[symbol][field]]
            self._next[key] = State(pending, self._lookup)
        return self._next[key]
