"""vCard 2.1, 3.0 and 4.0, as phones and mail programs write them."""

import quopri
import re
from collections.abc import Iterator
from typing import NamedTuple

from resources.config import typed_text
from resources.contacts.rows import Row

_PROPERTY = re.compile(rb'([\w-]+\.)?([\w-]+)((?:;(?:"[^"]*+"|[^:";])*+)*+):(.*)', re.S)
_QUOTED_PRINTABLE = re.compile(rb"[^:]{0,200}QUOTED-PRINTABLE", re.I)
_CHARSET = re.compile(rb'CHARSET="?([\w-]+)', re.I)
_UNESCAPED_SEMICOLON = re.compile(r"(?<!\\);")
_ESCAPE = re.compile(r"\\(.)")
_ANNIVERSARY = ("ANNIVERSARY", "X-ANNIVERSARY", "X-MS-ANNIVERSARY", "X-EVOLUTION-ANNIVERSARY")
_WANTED = frozenset(
    {
        "BEGIN",
        "END",
        "FN",
        "N",
        "ORG",
        "EMAIL",
        "BDAY",
        "X-ABDATE",
        "X-ABLABEL",
        "X-ANDROID-CUSTOM",
        *_ANNIVERSARY,
    }
)
_ANDROID_ANNIVERSARY = re.compile(r"vnd\.android\.cursor\.item/contact_event;([^;]*);1(?:;|$)")


class _Property(NamedTuple):
    name: str
    value: str
    group: bytes | None


def is_vcard(data: bytes) -> bool:
    return bool(re.search(rb"(?im)^\s{0,20}BEGIN:\s?VCARD", data[:10_000]))


def vcard_rows(data: bytes) -> Iterator[Row]:
    """A card that was cut short, or never ended, still counts."""
    card: list[_Property] = []
    for found in filter(None, map(_property, _unfolded(data))):
        if found.name not in ("BEGIN", "END"):
            card.append(found)
        elif card:
            yield _row(card)
            card = []
    if card:
        yield _row(card)


def _unfolded(data: bytes) -> Iterator[bytes]:
    """As bytes, since a fold may fall in the middle of a character."""
    pieces = [b""]
    for line in data.splitlines():
        soft_break = pieces[-1].endswith(b"=") and _QUOTED_PRINTABLE.match(pieces[0])
        if soft_break and line.strip().upper() != b"END:VCARD":
            pieces[-1] = pieces[-1][:-1]
            pieces.append(line)
        elif line[:1] in (b" ", b"\t") and line.strip().upper() not in (b"BEGIN:VCARD", b"END:VCARD"):
            pieces.append(line[1:])
        elif line:
            yield b"".join(pieces)
            pieces = [line]
    yield b"".join(pieces)


def _property(line: bytes) -> _Property | None:
    match = _PROPERTY.match(line.strip())
    if not match or (name := match[2].decode().upper()) not in _WANTED:
        return None
    value = quopri.decodestring(match[4]) if b"QUOTED-PRINTABLE" in match[3].upper() else match[4]
    return _Property(name, _decoded(value, match[3]), match[1])


def _decoded(value: bytes, parameters: bytes) -> str:
    """An editor may have saved the file as UTF-8 or Windows-1252, whatever its cards still declare."""
    charset = _CHARSET.search(parameters)
    try:
        return value.decode()
    except UnicodeDecodeError:
        try:
            return value.decode(charset[1].decode()) if charset else typed_text(value)
        except (LookupError, ValueError):
            return typed_text(value)


def _row(card: list[_Property]) -> Row:
    def parts(name: str) -> list[str]:
        value = next((each.value for each in card if each.name == name), "")
        return [_unescaped(part) for part in _UNESCAPED_SEMICOLON.split(value)]

    family, given, middle, *_ = [*parts("N"), "", ""]
    name = ";".join(parts("FN")).strip() or f"{given} {middle} {family}".strip() or parts("ORG")[0]
    addresses = [_unescaped(each.value) for each in card if each.name == "EMAIL"]
    return Row(name, addresses, parts("BDAY")[0], next(_anniversaries(card), ""))


def _anniversaries(card: list[_Property]) -> Iterator[str]:
    """Apple and Google write a bare date, and name its kind in another line of the same group."""
    labelled = {
        each.group for each in card if each.name == "X-ABLABEL" and "anniversary" in each.value.lower()
    }
    for each in card:
        if each.name in _ANNIVERSARY or (each.name == "X-ABDATE" and each.group in labelled):
            yield each.value
        elif each.name == "X-ANDROID-CUSTOM" and (event := _ANDROID_ANNIVERSARY.match(each.value)):
            yield event[1]


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: " " if escape[1] in "nN" else escape[1], text)
