"""The kinds of word that are written in digits, and are the same in every language."""

import re
from functools import lru_cache

Value = int | str

DIGIT_KINDS = frozenset(
    {
        "digits",
        "1-31",
        "1-12",
        "01-31",
        "yyyy",
        "yy",
        "numeric",
        "loose_numeric",
        "pair",
        "likely_pair",
        "compact",
    }
)
_SEPARATOR = re.compile(r" ?[./-] ?")
_YEARS = range(1900, 2100)


@lru_cache(maxsize=1024)
def digit_meanings(word: str) -> tuple[tuple[str, Value], ...]:
    """Each kind that the word belongs to, with its value. A whole date's value is the word itself."""
    if ":" in word or len(word) > 16:
        return ()
    if len(word) >= 8 and word[:8].isdigit():
        is_date = int(word[:4]) in _YEARS and (len(word) == 8 or word[8] == "t")
        return (("compact" if len(word) == 8 else "numeric", word),) if is_date else ()
    if not word.isdigit():
        kind = _date_kind(word)
        return ((kind, word),) if kind else ()
    number, size = int(word), len(word)
    kinds = {
        "digits": size <= 3 and number > 0,
        "1-31": size <= 2 and 1 <= number <= 31,
        "01-31": size == 2 and 1 <= number <= 31,
        "1-12": size <= 2 and 1 <= number <= 12,
        "yy": size == 2,
        "yyyy": size == 4 and number in _YEARS,
    }
    return tuple((kind, number) for kind, holds in kinds.items() if holds)


def _date_kind(word: str) -> str | None:
    parts = _SEPARATOR.split(word)
    sizes = [len(part) for part in parts]
    if len(parts) == 2:
        # A fraction is not padded with zeros, and few have such a large part.
        return "likely_pair" if sizes == [2, 2] or max(map(int, parts)) > 12 else "pair"
    if sizes[0] == 4:
        if int(parts[0]) not in _YEARS or sizes[2] > 2:
            return None
        return "loose_numeric" if "." in word and sizes != [4, 2, 2] else "numeric"
    if sizes[0] == 3 or not (sizes[2] == 2 or int(parts[2]) in _YEARS):
        return None
    # "1.2.26" is as often a version.
    return "loose_numeric" if sizes[2] == 2 and "/" not in word and sizes != [2, 2, 2] else "numeric"


def date_fields(word: str) -> dict[str, int]:
    """The parts of a whole date. `first` and `second` are a day and a month in an order not yet known."""
    if word[:8].isdigit():
        return {"year": int(word[:4]), "month": int(word[4:6]), "day": int(word[6:8])}
    parts = _SEPARATOR.split(word)
    names = ("year", "month", "day") if len(parts[0]) == 4 else ("first", "second", "year")
    return dict(zip(names, map(int, parts), strict=False))
