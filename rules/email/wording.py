"""What a message's first words add to its score, for mail that uses no phrase of the lists."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter

from rules.email.phrases import fold
from rules.email.reading import Reading

_REACH = 900  # characters
_STEM = 6  # letters; so cut, most inflections of a word are one term, in each language
_FEWEST = 40  # a terse message counts as this many terms, lest one of them decide
_SHOWN = 4

stem = itemgetter(slice(_STEM))


def terms(reading: Reading, address: str) -> set[str]:
    return terms_of(reading.folded[: reading.small_print_start], address)


def meets_small_print(reading: Reading) -> bool:
    """Whether `terms` reads less than `terms_of` would of the whole text."""
    return reading.small_print_start < min(_REACH, len(reading.text))


def terms_of(folded: str, address: str) -> set[str]:
    """The opening's stems, each two in a row joined by _, and the words before the sender's @."""
    stems = [*map(stem, folded[:_REACH].split())]
    return {*stems, *map("_".join, pairwise(stems)), *_mailbox_terms(address)}


@lru_cache(maxsize=2048)
def _mailbox_terms(address: str) -> tuple[str, ...]:
    return tuple(f"{word}@" for word in fold(address.rpartition("@")[0]).replace("0", " ").split()[:3])


def sign_terms(signs: Iterable[str]) -> set[str]:
    """Signs, for a table that weighs them beside words."""
    return {f"[{sign}]" for sign in signs if " " not in sign}


def share(found: set[str]) -> float:
    """How much each term counts, so that a long message scores no more than a short one."""
    return float(max(len(found), _FEWEST) ** -0.5)


@lru_cache(maxsize=8)  # a process may make several judges
def _by_term(by_points: tuple[tuple[int, str], ...]) -> dict[str | None, int]:
    # With one key that is no string, a dict keeps its keys' hashes to hand, and a miss costs less.
    table: dict[str | None, int] = {None: 0}
    for points, line in by_points:
        table.update(dict.fromkeys(line.split(), points))
    return table


class WordWeights:
    def __init__(self, by_points: Mapping[int, str]) -> None:
        self._points = _by_term(tuple(by_points.items()))

    def total(self, found: set[str]) -> int:
        return round(self.added(found) * share(found))

    def added(self, found: set[str]) -> int:
        """The points at their full worth, however many terms there are."""
        return sum(filter(None, map(self._points.get, found)))

    def heaviest(self, found: set[str]) -> list[str]:
        """The terms that most moved the total the way that it went."""
        way = 1 if self.total(found) >= 0 else -1
        ranked = sorted([(-way * self._points[term], term) for term in filter(self._points.get, found)])
        return [term.replace("_", " ") for points, term in ranked[:_SHOWN] if points < 0]
