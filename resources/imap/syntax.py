"""IMAP's data syntax, in and out.

imapclient's parser reads a byte at a time and raises on the first oddity, which would cost a
whole batch its answers. This one takes a token at a time, and an odd response spoils only itself.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import TypeAlias

Value: TypeAlias = "bytes | list[Value] | None"
Fields = dict[str, Value]
# As imaplib files a response: a pair for each stretch that ends in a literal, then the rest.
Piece = bytes | tuple[bytes, bytes]

_TOKEN = re.compile(rb'[()]|"[^"\\]*(?:\\.[^"\\]*)*"|(?i:BODY)\[[^\[\]]*\](?:<\d+>)?|[^\s()]+')
_QUOTE, _BACKSLASH, _OPEN, _CLOSE = b'"\\()'
_ESCAPE = re.compile(rb"\\(.)")
_SECTION = re.compile(r"BODY\[([^ \]]*)")
_UID = re.compile(rb"[ (]UID (\d{1,10})[ )]")
_ONLY_DATED = re.compile(rb'(\d{1,10}) \(UID (\d{1,10}) INTERNALDATE "([^"\\]*)"\)')
_INSTANT = re.compile(rb" ?(\d\d?)-(\w{3})-(\d{4}) (\d\d?):(\d\d):(\d\d) ([+-])(\d\d)(\d\d)")
# strftime and strptime would use the locale's names.
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_MAX_SET_LENGTH = 7000  # RFC 7162 asks clients to keep a command line under 8,192 bytes


def responses(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """Each whole response. One that a lost connection cut short is left out."""
    response: list[Piece] = []
    for piece in pieces:
        response.append(piece)
        if isinstance(piece, bytes):
            yield response
            response = []


def parse(response: Iterable[Piece]) -> list[Value]:
    top: list[Value] = []
    current, outer = top, []
    for piece in response:
        text = piece if isinstance(piece, bytes) else piece[0].rpartition(b"{")[0]
        for token in _TOKEN.findall(text):
            if (first := token[0]) == _QUOTE:
                current.append(_ESCAPE.sub(rb"\1", token[1:-1]) if _BACKSLASH in token else token[1:-1])
            elif first == _OPEN:
                inner: list[Value] = []
                current.append(inner)
                outer.append(current)
                current = inner
            elif first == _CLOSE:
                current = outer.pop() if outer else top
            else:
                current.append(None if token == b"NIL" else token)
        if not isinstance(piece, bytes):
            current.append(piece[1])
    return top


def fetched(pieces: Iterable[Piece]) -> Iterator[tuple[int, int, Fields]]:
    """The position, UID and fields in each FETCH response that names a UID.

    A body section is keyed as "BODY[1.2]" or "BODY[HEADER.FIELDS]", since servers differ in how
    they echo the rest. Responses without a UID are unsolicited news of flags.
    """
    for response in responses(pieces):
        # Both counts of a folder get one of these for every message.
        if isinstance(response[0], bytes) and (dated := _ONLY_DATED.fullmatch(response[0])):
            if uid := int(dated[2]):
                yield int(dated[1]), uid, {"UID": dated[2], "INTERNALDATE": dated[3]}
            continue
        match parse(response):
            case [bytes(position), list(items), *_]:
                pairs = zip(items[::2], items[1::2], strict=False)
                fields = {_field_name(name): value for name, value in pairs if isinstance(name, bytes)}
                if uid := number(fields.get("UID")) or _stray_uid(response):
                    yield number(position), uid, fields


@lru_cache(maxsize=256)
def _field_name(name: bytes) -> str:
    text = name.decode("latin-1").upper()
    section = _SECTION.match(text)
    return f"BODY[{section[1]}]" if section else text


def _stray_uid(response: list[Piece]) -> int:
    """A badly quoted file name can swallow the fields that follow it."""
    found = _UID.findall(b" ".join(piece if isinstance(piece, bytes) else piece[0] for piece in response))
    return int(found[-1]) if found else 0


def number(value: Value) -> int:
    """Zero for anything but a number."""
    return int(value) if isinstance(value, bytes) and value.isdigit() and len(value) <= 20 else 0


def word(value: Value) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else ""


def words(value: Value) -> tuple[str, ...]:
    return tuple(word(each) for each in value) if isinstance(value, list) else ()


def instant(value: Value) -> datetime | None:
    """An INTERNALDATE, in UTC."""
    return _instant(value[:30]) if isinstance(value, bytes) else None


@lru_cache(maxsize=16384)  # each count reads it, and so does the download
def _instant(value: bytes) -> datetime | None:
    found = _INSTANT.match(value)
    if not found:
        return None
    day, month, year, hour, minute, second, sign, zone_hours, zone_minutes = found.groups()
    ahead = (int(zone_hours) * 60 + int(zone_minutes)) * (-60 if sign == b"-" else 60)
    try:
        month_number = _MONTHS.index(month.decode().upper()) + 1
        local = datetime(int(year), month_number, int(day), int(hour), int(minute), tzinfo=UTC)
        return local + timedelta(seconds=int(second) - ahead)
    except (ValueError, OverflowError):
        return None


def search_date(day: date) -> str:
    return f"{day.day:02d}-{_MONTHS[day.month - 1].title()}-{day.year:04d}"


def is_quotable(text: bytes) -> bool:
    return text.isascii() and text.decode().isprintable()


def quoted(text: bytes) -> bytes:
    return b'"' + text.replace(b"\\", b"\\\\").replace(b'"', b'\\"') + b'"'


def uid_set(uids: Iterable[int]) -> str:
    """Such as "1:3,7"."""
    runs: list[list[int]] = []
    for uid in sorted(uids):
        if runs and runs[-1][1] == uid - 1:
            runs[-1][1] = uid
        else:
            runs.append([uid, uid])
    return ",".join(str(low) if low == high else f"{low}:{high}" for low, high in runs)


def uid_batches(uids: Iterable[int], size: int) -> Iterator[list[int]]:
    """In ascending order, each of at most `size` and short enough for one command line."""
    batch: list[int] = []
    length = 0
    for uid in sorted(uids):
        if len(batch) == size or length > _MAX_SET_LENGTH:
            yield batch
            batch, length = [], 0
        if len(batch) < 2 or batch[-2] != uid - 2:
            length += len(str(uid)) + 1
        batch.append(uid)
    if batch:
        yield batch
