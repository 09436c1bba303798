"""A line's description, from the several fields that a bank spreads it over."""

import unicodedata
from collections.abc import Iterable
from itertools import islice

from rules.plain_text import one_line

_LONGEST = 1000  # characters
_MOST_PARTS = 40


def joined(parts: Iterable[str]) -> str:
    """One description from its parts, without those that another repeats."""
    kept: list[str] = []
    for part in islice(filter(None, (one_line(part, _LONGEST) for part in parts)), _MOST_PARTS):
        if not any(part.casefold() in each.casefold() for each in kept):
            kept = [each for each in kept if not part.casefold().startswith(each.casefold())] + [part]
    return one_line(unicodedata.normalize("NFC", " ".join(kept)), _LONGEST)
