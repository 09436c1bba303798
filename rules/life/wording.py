"""Comparing the operator's words."""

import re

from rules.plain_text import unaccented


def any_of(listed: str) -> re.Pattern[str]:
    """Phrases split at commas, as whole words in any case. A * stands for any ending."""
    return re.compile(rf"(?<!\w){choices(listed)}(?!\w)", re.IGNORECASE)


def choices(listed: str) -> str:
    """The same phrases as part of a pattern. An empty list matches nothing."""
    phrases = sorted((" ".join(phrase.split()) for phrase in listed.split(",")), key=len, reverse=True)
    escaped = (re.escape(each).replace(r"\*", r"\w*").replace("'", "['’]") for each in phrases if each)
    return f"(?:{'|'.join(escaped) or '(?!)'})"


def words_of(text: str) -> list[str]:
    """In lower case, without accents or the possessive."""
    plain = unaccented(text)
    return re.findall(r"\w+", re.sub(r"['’]s\b", "", plain.casefold()))
