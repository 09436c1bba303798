"""The words that a claim is searched for, from each language's claims.toml."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

_WORD = re.compile(r"[^\W\d_]+")
_CLAUSE_END = re.compile(r"[,;:.!?()–—]\s")
_NUMBER_SIGN = re.compile(r"\bno\.\s*(?=\w*\d)", re.IGNORECASE)
_CONTRACTION = re.compile(r"(?:\bca|\bwo|\bsha)?n['’]t\b", re.IGNORECASE)
_ENDING = re.compile(r"(?<=\w)['’](?:s|ll|d|m|re|ve)\b", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")
_STEM = 5


def words_of(text: str) -> list[str]:
    """As written, but with look-alike letters made plain and "n't" spelt out."""
    plain = "".join(
        mark for mark in unicodedata.normalize("NFKC", text) if unicodedata.category(mark) != "Cf"
    )
    return _WORD.findall(_ENDING.sub("", _CONTRACTION.sub(" not", _NUMBER_SIGN.sub("", plain))))


def folded_words(text: str) -> list[str]:
    return [word.casefold() for word in words_of(text)]


@dataclass(frozen=True)
class ClaimWords:
    """Every language's lists at once, as a model may answer in any. A clash can only withhold a claim."""

    negations: frozenset[str]
    failures: frozenset[str]
    fillers: frozenset[str]
    openers: frozenset[str]
    measures: frozenset[str]
    reassurances: frozenset[str]
    dismissals: frozenset[str]

    @classmethod
    def of(cls, packs: Iterable[Mapping[str, str]]) -> "ClaimWords":
        lists: dict[str, set[str]] = {}
        for pack in packs:
            for name, entries in pack.items():
                phrases = (" ".join(folded_words(entry)) for entry in entries.split(","))
                lists.setdefault(name, set()).update(filter(None, phrases))
        return cls(**{name: frozenset(phrases) for name, phrases in lists.items()})

    def is_negative(self, text: str) -> bool:
        """Two negatives cancel, as in "did not fail"."""
        return any(negated != (word in self.failures) for word, negated in self._scoped(text))

    def polarities(self, text: str) -> tuple[set[str], set[str]]:
        """The stems that the text only affirms, and those that it only denies."""
        stems = {(word[:_STEM], negated) for word, negated in self._scoped(text) if word}
        affirmed = {stem for stem, negated in stems if not negated}
        denied = {stem for stem, negated in stems if negated}
        return affirmed - denied, denied - affirmed

    def is_drawn_from(self, claim: str, source: str) -> bool:
        """Whether the claim shares more words and figures with its source than it adds."""
        given = {word[:_STEM] for word in folded_words(source)}
        telling = [word for word in folded_words(claim) if word not in self.fillers]
        new = [word for word in telling if word[:_STEM] not in given]
        shared = len(telling) - len(new) + len(set(_DIGITS.findall(claim)) & set(_DIGITS.findall(source)))
        neutral = self.openers | self.negations | self.failures | self.measures
        return claim in source or shared > sum(word not in neutral for word in new)

    def _scoped(self, text: str) -> Iterator[tuple[str, bool]]:
        """Each telling word, and whether a negation stands before it. An empty word ends each clause."""
        for clause in _CLAUSE_END.split(text):
            negated = False
            for word in [*folded_words(clause), ""]:
                if word in self.negations:
                    negated = not negated
                elif word not in self.fillers:
                    yield word, negated
                    negated = False


def phrases_in(text: str, phrases: Iterable[str]) -> set[str]:
    padded = f" {' '.join(folded_words(text))} "
    return {phrase for phrase in phrases if f" {phrase} " in padded}
