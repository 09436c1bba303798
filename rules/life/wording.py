"""Comparing the operator's words."""

import re
import unicodedata


def any_of(listed: str) -> re.Pattern[str]:
    """Phrases split at commas, as whole words in any case. A * stands for any ending."""
    phrases = sorted((" ".join(phrase.split()) for phrase in listed.split(",")), key=len, reverse=True)
    choices = "|".join(re.escape(phrase).replace(r"\*", r"\w*").replace("'", "['’]") for phrase in phrases)
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)


def words_of(text: str) -> list[str]:
    """In lower case, without accents or the possessive."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return re.findall(r"\w+", re.sub(r"['’]s\b", "", plain.casefold()))
