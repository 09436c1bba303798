"""Keeping other people's text harmless on a terminal and on one line of a brief."""

import re
import unicodedata

# C0 and C1 controls but tab and newline, direction overrides, and lone surrogates.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROLS.sub("", text)


def one_line(text: str, limit: int = 200) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def is_latin_1(text: str) -> bool:
    """Such text has no other script and no accent to compose, and this shows it faster than any search."""
    return text.isascii() or len(text.encode("latin-1", "ignore")) == len(text)


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 message" or "2,000 messages"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def megabytes(size: int) -> str:
    """A size in bytes, such as "0.30 MB" or "1,200 MB"."""
    return f"{size / 1e6:,.0f} MB" if size >= 10_000_000 else f"{max(size / 1e6, 0.01 if size else 0):.2f} MB"
