"""Transfer encodings, encoded words and encoded parameters, read as leniently as mail clients read them."""

import binascii
import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import unquote_to_bytes

from resources.mail.charsets import decode_text

_NOT_BASE64 = re.compile(rb"[^A-Za-z0-9+/=]+")
_BASE64_LINES = re.compile(rb"(?:[A-Za-z0-9+/=]*+[ \t]*+(?:\r?\n|\Z))*+")
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]+(?=\r?\n)")
# The last alternative takes a word whose end was lost.
_WORD = re.compile(r"=\?([^?\s]{0,40})\?([bq])\?(.*?)(?:\?=|\??$)", re.I | re.S)
_SECTION = re.compile(r"\*(\d{1,3})?(\*)?")


def decode_transfer(data: bytes, encoding: str) -> bytes:
    if "base64" in encoding.replace("-", ""):
        return _base64_body(data)
    if "quoted" in encoding:
        return binascii.a2b_qp(_PADDED_SOFT_BREAK.sub(b"=", data))
    if "uue" in encoding:
        return _uudecode(data)
    return data


def decode_words(value: str, charset: str = "") -> str:
    """A header's text. `charset` is the best guess for raw 8-bit bytes."""
    if "=?" not in value:
        return _unescaped(value, charset)
    runs: list[tuple[str, bytes]] = []
    position = 0
    for word in _WORD.finditer(value):
        between = value[position : word.start()]
        if between.strip() or not runs:
            runs.append((charset, _bytes(between)))
        label, payload = word[1].lower(), _bytes(word[3])
        data = _base64(payload) if word[2] in "bB" else binascii.a2b_qp(payload, header=True)
        # A character may be split between two words, so neighbours are decoded together.
        if position and not between.strip() and runs[-1][0] == label and not label.startswith("utf-16"):
            data = runs.pop()[1] + data
        runs.append((label, data))
        position = word.end()
    runs.append((charset, _bytes(value[position:])))
    return "".join(decode_text(data, label) for label, data in runs)


def decode_parameter(params: Mapping[str, str], name: str, charset: str = "") -> str:
    """One parameter, whether plain, in encoded words, or in the sections of RFC 2231."""
    sections = sorted(
        (int(found[1] or 0), found[1] is None or bool(found[2]), value)
        for key, value in params.items()
        if key.startswith(name) and (found := _SECTION.fullmatch(key, len(name)))
    )
    if not sections:
        return decode_words(params.get(name, ""), charset)
    data = b""
    for index, (_, escaped, value) in enumerate(sections):
        if escaped and index == 0 and value.count("'") >= 2:
            charset, _, value = value.split("'", 2)
        data += unquote_to_bytes(_bytes(value)) if escaped else _bytes(value)
    return decode_words(decode_text(data, charset))


def _bytes(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeError:
        return text.encode("utf-8", "replace")


def _unescaped(value: str, charset: str) -> str:
    return value if value.isascii() and "\x1b" not in value else decode_text(_bytes(value), charset)


def _base64(data: bytes) -> bytes:
    """Padding may be missing, or stand in the middle where two encodings were joined."""
    pieces = _NOT_BASE64.sub(b"", data).split(b"=")
    return b"".join(binascii.a2b_base64((p[:-1] if len(p) % 4 == 1 else p) + b"==") for p in pieces if p)


def _base64_body(data: bytes) -> bytes:
    """List servers add a plain footer to an encoded body, and some mail only claims to be encoded."""
    lines = _BASE64_LINES.match(data)
    end = lines.end() if lines else 0
    rest = data[end:]
    if b" " not in rest.strip() or rest.count(b" ") * 30 < len(rest):
        return _base64(data)
    if end < 16:
        return data
    return _base64(data[:end]) + b"\n" + rest


def _uudecode(data: bytes) -> bytes:
    decoded = []
    for line in data.splitlines():
        if line.strip() and not line.startswith((b"begin ", b"end")):
            with suppress(binascii.Error):
                decoded.append(binascii.a2b_uu(line))
    return b"".join(decoded) or data
