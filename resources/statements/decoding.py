"""A bank file's bytes into text."""

import re

from resources.mail.charsets import decode_text
from resources.statements.words import has

_LOCAL = (
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1256",
    "cp1257",
    "cp874",
    "cp932",
    "cp949",
    "gb18030",
    "cp950",
)
_HEADINGS = (
    "date",
    "amount",
    "debit",
    "credit",
    "balance",
    "description",
    "payee",
    "currency",
    "booking_date",
)


def decoded(data: bytes) -> str:
    text = decode_text(data, _charset(data)).replace("\ufeff", "").replace("\0", "").rstrip("\x1a")
    return re.sub(r"\r\r?\n|\r", "\n", text)


def _charset(data: bytes) -> str:
    start = data[:4000]
    if start.count(0) > len(start) / 5:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    if declared := re.search(rb"""(?:encoding|charset)=["']?([\w-]+)|CHARSET:(125\d)""", start):
        return (declared[1] or b"cp" + declared[2]).decode()
    if data.isascii() or decode_text(start, cut=True).encode() in start:
        return ""
    # Japanese cards' files often have no headings. No other code page's text reads as a run of kana.
    if re.search("[\u3041-\u30fc]{3}", start.decode("cp932", "replace")):
        return "cp932"
    # Detectors confuse the code pages on so little text, but only the right one spells the headings.
    known = {name: _headings_in(start.decode(name, "replace")) for name in ("cp1252", *_LOCAL)}
    best = max(known, key=known.__getitem__)
    return best if known[best] > known["cp1252"] else ""


def _headings_in(text: str) -> int:
    return sum(has(word, *_HEADINGS) for word in set(re.findall(r"[^\s,;|\"]+", text)) if not word.isascii())
