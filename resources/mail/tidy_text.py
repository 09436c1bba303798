"""Decoded text in one plain form, so that a word can't hide from a rule or from redaction."""

import re
import unicodedata

from rules.plain_text import printable

# Soft hyphens, joiners, direction marks, byte-order marks, the fillers that pad previews, and tag letters.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u2060-\u2064\u3164\ufeff\U000e0000-\U000e007f]"
)
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f]")
_ODD_BREAK = re.compile("[\x85\u2028\u2029]")
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
_BLANK_LINES = re.compile(r"\n\n\n+")
_PLAIN_LATIN = bytes(byte for byte in range(256) if chr(byte).isprintable()) + b"\n\t"


def tidy_text(text: str) -> str:
    """Keeps lines, with at most one blank line between them."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not _is_plain_latin(text):
        if not text.replace("\n", "").isprintable():
            text = printable(_ODD_BREAK.sub("\n", _ODD_SPACE.sub(" ", _COLOUR.sub("", text))))
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    text = "\n".join(map(str.rstrip, text.split("\n")))
    return (_BLANK_LINES.sub("\n\n", text) if "\n\n\n" in text else text).strip()


def tidy_line(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text.strip()
    return " ".join(filter(None, map(str.strip, tidy_text(text).replace("\t", "\n").split("\n"))))


def _is_plain_latin(text: str) -> bool:
    """Such text has nothing to take out and nothing to compose, and bytes show it quickly."""
    try:
        return not text.encode("latin-1").translate(None, _PLAIN_LATIN)
    except UnicodeError:
        return False
