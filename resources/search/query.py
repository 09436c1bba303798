"""Typed text as FTS5 expressions. Every word is quoted, so nothing typed is ever an operator."""

import re
import unicodedata
from collections.abc import Iterator

from rules.errors import InputError

_LONGEST = 1000  # characters
_MOST_TERMS = 40
_TERM = re.compile(r'"[^"]+"|\S+')
_WORD = re.compile(r"[^\W_]")
_POSSESSIVE = re.compile(r"['’]s\W*$")
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_BREAK = "\u200b"
_FILLER = re.compile(
    r"\W*(?:a|an|and|are|did|do|does|for|how|i|in|is|it|me|my|of|on|or|the"
    r"|to|was|what|when|where|which|who)\W*",
    re.IGNORECASE,
)


def indexable(text: str) -> str:
    """Chinese and Japanese have no spaces, so each of their characters is made a word."""
    return (
        text
        if text.isascii()
        else _UNSPACED.sub(rf"{_BREAK}\g<0>{_BREAK}", unicodedata.normalize("NFC", text))
    )


def readable(indexed: str) -> str:
    return indexed.replace(_BREAK, "")


def expressions(query: str) -> Iterator[str]:
    """To be tried in turn: every word; the last as the start of a word; and, of three or more, any."""
    typed = _TERM.findall(re.sub("[\x00-\x1f\ud800-\udfff]", " ", query[:_LONGEST]))
    if len(query) > _LONGEST or len(typed) > _MOST_TERMS:
        raise InputError(f"A query may have {_MOST_TERMS} words and {_LONGEST:,} characters. Shorten it.")
    typed = [term for term in typed if _WORD.search(term)]
    telling = [term for term in typed if not _FILLER.fullmatch(term)] or typed
    words = [indexable(_POSSESSIVE.sub("", term).replace('"', " ")) for term in dict.fromkeys(telling)]
    quoted = [f'"{word}"' for word in words]
    if quoted:
        yield " ".join(quoted)
    if quoted and re.search(r"[^\W\d_]{3}\*?$", telling[-1]):
        yield " ".join(quoted) + "*"
    if len(quoted) >= 3:
        yield " OR ".join(quoted)
