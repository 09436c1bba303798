"""A message's header fields, decoded but not yet redacted."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import lru_cache

from resources.mail.encodings import decode_words
from resources.mail.structure import HEADER_FIELDS, Part, text_parts
from resources.mail.tidy_text import tidy_line
from rules.email.boundary import Correspondents
from rules.records.base import sha256

_MAX_FIELD = 64_000
_MAX_REFERENCES = 50
_WANTED = tuple(name.lower() for name in HEADER_FIELDS)
_LIST_FIELDS = {
    name.lower(): name
    for name in ("List-Id", "List-Unsubscribe", "List-Post", "Precedence", "Auto-Submitted")
}
_FIELD = re.compile(r"^([!-9;-~]++)[ \t]*+:(.*+(?:\n[ \t].*+)*+)", re.M)
_QUOTED = re.compile(r'"((?:[^"\\]|\\.){0,500}+)"(?!@)')
_COMMENT = re.compile(r"\((?:[^()\\]|\\.){0,500}+\)")
_ANGLED = re.compile(r"<([^<>]*+)>")
_ADDRESS = re.compile(r"""(?<![^\s<>,;:()\[\]'"])([^\s<>,;:()\[\]"@]++)"?\s?@\s?([^\s<>,;:()'"@]++)""")
_CLOCK = re.compile(r"(?<=\s)(\d\d?)\.(\d\d)\.(\d\d)(?=\s|$)")
_OFFSET = re.compile(r"(?<=[\d\s])\s?(?:GMT|UTC?)?([+-])(\d\d?):?(\d\d)\s*$")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_USUAL_DATE = re.compile(
    r"[A-Z][a-z]{2}, (\d\d?) (\w{3}) (20\d\d) ((?:[01]\d|2[0-3]):\d\d:\d\d) "
    r"([+-]\d\d[0-5]\d)(?: \(\w{1,9}\))?",
    re.A,
)

Fields = dict[str, list[str]]


@dataclass(frozen=True)
class Headers:
    sender: str
    sender_name: str
    to: tuple[str, ...]
    cc: tuple[str, ...]
    correspondents: Correspondents
    subject: str
    date: datetime | None
    message_id: str
    references: tuple[str, ...]
    list_headers: dict[str, str]
    authentication_results: str
    digest: str  # of all of HEADER_FIELDS, whatever else the header holds
    is_empty: bool


def header_fields(header: bytes) -> Fields:
    """Unfolded values by lower-case name, top first. A line that is no field is skipped."""
    fields: Fields = {}
    for name, value in _FIELD.findall(header.decode("utf-8", "surrogateescape").replace("\r", "")):
        fields.setdefault(name.lower(), []).append(value[:_MAX_FIELD].replace("\n", "").strip())
    return fields


def read_headers(header: bytes, root: Part | None = None) -> Headers:
    """Never raises. Raw 8-bit fields are most likely in the charset of the text under `root`."""
    parts = text_parts(root) if root and not header.isascii() else []
    return _read(header, parts[0].params.get("charset", "") if parts else "")


def parse_date(text: str) -> datetime | None:
    """Keeps the writer's offset. None for what is no date, or the date of a clock that was never set."""
    if usual := _USUAL_DATE.fullmatch(text):
        day, month, year, clock, offset = usual.groups()
        with suppress(ValueError):
            return datetime.fromisoformat(f"{year}-{_MONTHS.index(month) + 1:02}-{day:0>2}T{clock}{offset}")
    text = _COMMENT.sub(" ", text[:200]).strip()
    repaired = _OFFSET.sub(lambda m: f" {m[1]}{m[2]:0>2}{m[3]}", _CLOCK.sub(r"\1:\2:\3", text))
    attempts = (
        (parsedate_to_datetime, repaired),
        (datetime.fromisoformat, text),
        (parsedate_to_datetime, re.sub(r"^\w+\.?,|\s[+-]\d+$", "", repaired).replace(",", " ")),
        (parsedate_to_datetime, f"{text} 00:00"),
    )
    for parse, wording in attempts:
        try:
            moment = parse(wording)
        except (ValueError, IndexError, OverflowError, TypeError):
            continue
        if 1970 < moment.year < 2200:
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


# A reader asks about a batch of headers, and then hands over the same ones with their bodies.
@lru_cache(maxsize=1024)
def _read(header: bytes, charset: str) -> Headers:
    fields = header_fields(header)

    def first(name: str) -> str:
        return next(filter(None, fields[name]), "") if name in fields else ""

    def addresses(*names: str) -> tuple[str, ...]:
        if fields.keys().isdisjoint(names):
            return ()
        found = [address for name in names for value in fields.get(name, ()) for address in _addresses(value)]
        return tuple(dict.fromkeys(found))

    authors = addresses("from") or addresses("sender")
    sender = authors[0] if authors else ""
    to, cc = addresses("to"), addresses("cc")
    replied_to = _message_ids(first("references")) + _message_ids(first("in-reply-to"))
    wanted = list(map(fields.get, _WANTED))
    return Headers(
        sender=sender,
        sender_name=_display_name(first("from"), sender, charset),
        to=to,
        cc=cc,
        correspondents=Correspondents(
            sender=sender,
            recipients=to + cc + addresses("bcc"),
            relays=authors[1:]
            + addresses("sender", "reply-to", "delivered-to", "x-original-to", "resent-from", "resent-to"),
        ),
        subject=tidy_line(decode_words(first("subject"), charset)),
        date=parse_date(first("date")),
        message_id=next(iter(_message_ids(first("message-id"))), ""),
        references=tuple(dict.fromkeys(replied_to))[-_MAX_REFERENCES:],
        list_headers={
            name: tidy_line(decode_words(first(key), charset))
            for key, name in _LIST_FIELDS.items()
            if key in fields
        },
        authentication_results=tidy_line(fields.get("authentication-results", [""])[0]),
        digest=sha256(ascii(wanted)),
        is_empty=not any(wanted),
    )


@lru_cache(maxsize=512)
def _addresses(value: str) -> tuple[str, ...]:
    """An address inside a display name or a comment is decoration, unless there is no other."""
    bare = _COMMENT.sub("", _COMMENT.sub("", _QUOTED.sub("", value)))
    return tuple(_scan(bare)) or tuple(_scan(decode_words(value).replace('"', " ")))


def _scan(text: str) -> Iterator[str]:
    for entry in re.split("[,;]", text):
        angled = [inside for inside in _ANGLED.findall(entry) if "@" in inside]
        for local, domain in _ADDRESS.findall(angled[-1] if angled else entry):
            address = tidy_line(decode_words(f"{local}@{domain}")).lower().replace(" ", "")
            yield address.strip("'.")[:254]


@lru_cache(maxsize=512)
def _display_name(value: str, address: str, charset: str) -> str:
    name, bracket, _ = value.rpartition("<")
    if not bracket:
        comment = _COMMENT.search(value)
        name = comment[0][1:-1] if comment else "" if address else value
    name = _QUOTED.sub(lambda quoted: re.sub(r"\\(.)", r"\1", quoted[1]), name)
    return tidy_line(decode_words(name.strip(), charset)).strip("\"' ")


def _message_ids(value: str) -> list[str]:
    if not value:
        return []
    found = _ANGLED.findall(value) or value.split()
    return [name for text in found if (name := tidy_line(text).replace(" ", "")[:300])]
