"""The words of one or more date packs, arranged for look-up."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rules.dates.digits import DIGIT_KINDS, Value, digit_meanings
from rules.dates.forms import Meaning, literal
from rules.dates.tokens import words_of

Pack = Mapping[str, Any]
_OTHER = (Meaning("{other}", ""),)
UNKNOWN_WORD = "ø"  # stands for them all, so that its steps can be remembered; no folded text holds it


class Vocabulary:
    def __init__(self, packs: Mapping[str, Pack]) -> None:
        self._packs = packs
        self._meanings: defaultdict[str, list[Meaning]] = defaultdict(list)
        self._lists: dict[tuple[str | None, str], set[str]] = defaultdict(set)
        self.anchors: dict[str, list[str]] = {}  # each word, and the phrases in which it is looked for
        for language, pack in packs.items():
            for kind, entries in pack["words"].items():
                for value, words in _entries(entries, pack.get("endings", ())):
                    self._meanings[words[0]].append(
                        Meaning(f"{{{language}:{kind}}}", value, literal(words[1:]))
                    )
                    self.add_literals(words[1:])
                    if kind in pack["anchors"]:
                        anchor = max(reversed(words), key=len)
                        self.anchors[anchor] = pack.get("narrow_anchors", {}).get(anchor, anchor).split(", ")
            for name, entries in pack["context"].items():
                phrases = {" ".join(words) for _, words in _entries(entries, pack.get("endings", ()))}
                self._lists[language, name] |= phrases
                self._lists[None, name] |= phrases

    def add_literals(self, words: Iterable[str]) -> None:
        for word in words:
            self._meanings.setdefault(word, [])

    def symbol(self, language: str, kind: str) -> str:
        if kind in DIGIT_KINDS or kind == "other":
            return f"{{{kind}}}"
        if kind not in self._packs[language]["words"]:
            raise ValueError(f"a date form in the {language} pack names {{{kind}}}, which it does not define")
        return f"{{{language}:{kind}}}"

    def context(self, name: str, language: str | None = None) -> set[str]:
        """A context list of one language, or of them all."""
        return self._lists[language, name]

    def known_words(self) -> Iterable[str]:
        return self._meanings.keys()

    def lookup(self, word: str) -> tuple[Iterable[Meaning], bool]:
        known = word in self._meanings
        if known:
            meanings = [Meaning(word, ""), *self._meanings[word]]
        elif word[0].isdigit():
            meanings = []
        else:
            return _OTHER if word.isalpha() else (), len(word) == 1
        if word[0].isdigit():
            meanings += [Meaning(f"{{{kind}}}", value) for kind, value in digit_meanings(word)]
        return meanings, known or len(word) <= 2 or (len(word) == 4 and word.startswith("20"))


def _entries(
    entries: str | list[str] | dict[str, str], endings: Iterable[str]
) -> Iterator[tuple[Value, tuple[str, ...]]]:
    """A pack writes plain words as a string, words that count from one as an array, and others as a table."""
    valued: Iterable[tuple[Value, str]]
    if isinstance(entries, dict):
        valued = ((int(key) if key.lstrip("-").isdigit() else key, line) for key, line in entries.items())
    else:
        valued = enumerate([entries] if isinstance(entries, str) else entries, 1)
    for value, line in valued:
        for phrase in filter(str.strip, line.split(",")):
            for ending in endings if "*" in phrase else ("",):
                yield value, words_of(phrase.replace("*", ending))
