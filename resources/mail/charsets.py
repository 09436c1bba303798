"""Bytes to text, when the label may be missing, misspelt or wrong."""

import codecs
import re
from functools import lru_cache

# Mailers name the older charset and send its superset.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "iso8859-11": "cp874",
    "tis-620": "cp874",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "iso2022_jp": "iso2022_jp_ext",
}
_ALIASES = {
    "windows-874": "cp874",
    "windows-31j": "cp932",
    "windows-949": "cp949",
    "iso-8859-8-i": "iso8859-8",
    "cp-850": "cp850",
    "unicode": "utf-16",
}
# Python knows these names, but they say nothing about 8-bit text or are no charsets.
_UNHELPFUL = {"ascii", "charmap", "idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"}
_SEVEN_BIT = ("iso2022", "utf-7", "hz")
_LIKELY = ["cp1252", "cp1251", "koi8_r", "cp932", "euc_jp", "gb18030", "cp950", "cp949", "cp1253", "cp1255"]
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")


def decode_text(data: bytes, charset: str = "", *, cut: bool = False) -> str:
    """Never raises. `cut` says that the data may end in the middle of a character."""
    codec = _codec(charset[:40])
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if codec.startswith(("utf-16", "utf-32")):
        if b"\0" in data or not data.isascii():
            return data.decode(codec, "replace")
        codec = ""
    if data.isascii():
        if codec.startswith(_SEVEN_BIT):
            return data.decode(codec, "replace")
        return data.decode("iso2022_jp_ext" if b"\x1b$B" in data else "ascii", "replace")
    # Other charsets almost never form valid UTF-8 by chance, so it outranks the label.
    for candidate in filter(None, ("utf-8", codec)):
        try:
            return codecs.getincrementaldecoder(candidate)().decode(data, final=not cut)
        except UnicodeError:
            continue
    return _best_guess(data, codec)


@lru_cache(maxsize=256)
def _codec(label: str) -> str:
    name = re.sub(r"^(?:charset=|3d)?(?:x-)?|\*.*", "", label.lower().strip("\"' ;")).strip("\"'")
    try:
        codec = codecs.lookup(_ALIASES.get(name, name)).name
        b"a".decode(codec, "replace")  # refuses codecs such as zlib
    except (LookupError, ValueError):
        return ""
    return "" if codec in _UNHELPFUL else _SUPERSETS.get(codec, codec)


def _best_guess(data: bytes, codec: str) -> str:
    for candidate in filter(None, ("utf-8", codec)):
        text = data.decode(candidate, "replace")
        damaged = text.count("\ufffd")
        if damaged * 5 <= len(text) - len(text.encode("ascii", "ignore")):
            return text
    runs = _HIGH_RUN.findall(data[:20_000])
    # Western accents come in ones and twos. Detectors do badly on so little evidence.
    if sum(map(len, runs)) > 2 * len(runs):
        from charset_normalizer import from_bytes

        if best := from_bytes(data[:20_000], cp_isolation=_LIKELY).best():
            return data.decode(best.encoding, "replace")
    return data.decode("cp1252", "replace")
