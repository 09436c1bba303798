"""A message's MIME tree, and which of its bodies are worth reading.

Every decision here rests on the tree alone, so an IMAP reader can make it before it fetches a body, and a
file reader makes the same one. Sizes count the encoded bytes with CRLF line ends, as IMAP does.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from operator import itemgetter

HEADER_FIELDS = (
    "From",
    "Sender",
    "Reply-To",
    "To",
    "Cc",
    "Bcc",
    "Delivered-To",
    "X-Original-To",
    "Resent-From",
    "Resent-To",
    "Subject",
    "Date",
    "Message-ID",
    "In-Reply-To",
    "References",
    "List-Id",
    "List-Unsubscribe",
    "List-Post",
    "Precedence",
    "Auto-Submitted",
    "Authentication-Results",
)

MAX_DEPTH = 50
MAX_PARTS = 2_000
MAX_TEXT_PARTS = 24
FORWARDED_HEADER = "text/rfc822-headers"

_PLAIN_BYTES = 96_000
_HTML_BYTES = 400_000  # a style sheet can fill the first 100 KB
_HEADER_BYTES = 32_000
_STUB_BYTES = 1_500  # room for "view this in your browser", two tracking links and a footer
_BODY_TYPES = frozenset({"text/plain", "text/html", "text/enriched", "text/richtext", "text/markdown"})


@dataclass(frozen=True)
class Part:
    """One MIME node.

    `number` is the IMAP section: "" for a multipart root, and "1" for a root with no parts. The one child
    of a message/rfc822 part is the root of the message inside: in part "2", that is "2" if multipart and
    "2.1" if not. Types, encodings, dispositions and parameter names are in lower case. Parameter values
    are unquoted but not decoded, with 8-bit bytes kept by `decode("utf-8", "surrogateescape")`.
    """

    number: str
    mime_type: str
    params: Mapping[str, str] = field(default_factory=dict)
    encoding: str = ""
    disposition: str = ""
    disposition_params: Mapping[str, str] = field(default_factory=dict)
    size: int = 0
    children: tuple["Part", ...] = ()
    is_pruned: bool = False  # it has more children, which lie past `MAX_DEPTH` or `MAX_PARTS`

    @property
    def is_named(self) -> bool:
        names = (*self.params.items(), *self.disposition_params.items())
        return any(value and name.partition("*")[0] in ("name", "filename") for name, value in names)

    @property
    def is_multipart(self) -> bool:
        return self.mime_type.startswith("multipart/")

    @cached_property
    def _all_passages(self) -> list[list[list["Part"]]]:
        """Of a root. They are asked for in fetching, in reading, and in telling whether all was read."""
        return list(_passages(self, first=True, depth=0))


@dataclass(frozen=True)
class RawMail:
    """What was fetched. `bodies` maps each of `text_parts(root)`, by number, to its still encoded bytes."""

    header: bytes
    root: Part
    bodies: dict[str, bytes]
    flags: tuple[str, ...] = ()
    received_at: datetime | None = None


def text_parts(root: Part) -> list[Part]:
    """The sections to read, in order.

    The header of a forwarded message is one of them, numbered like "2.HEADER": it shows whose mail was
    forwarded. HTML is left out when the plain alternative is too long to be a stub.
    """
    return [part for choices in text_choices(root) for choice in choices for part in choice]


def text_choices(root: Part) -> list[list[list[Part]]]:
    """`text_parts` as passages. A passage has one wording, or two: a short plain one, and its HTML."""
    passages, room = [], MAX_TEXT_PARTS
    for choices in root._all_passages:
        room -= sum(map(len, choices))
        if room < 0:
            break
        passages.append(choices)
    return passages


def is_cut(root: Part) -> bool:
    """Whether the message may hold text beyond what its tree, `text_parts` and `byte_limit` show."""
    parts = [part for choices in root._all_passages for choice in choices for part in choice]
    is_long = len(parts) > MAX_TEXT_PARTS or any(part.size > byte_limit(part) for part in parts)
    return is_long or _lacks_parts(root)


def attachments(root: Part) -> list[Part]:
    """The files, those inside forwarded messages included. Their bodies are never read."""
    return list(_files(root, first=True, depth=0))


def byte_limit(part: Part) -> int:
    """How many bytes to read from the start of a part."""
    if part.mime_type == FORWARDED_HEADER:
        return _HEADER_BYTES
    return _HTML_BYTES if part.mime_type == "text/html" else _PLAIN_BYTES


def _lacks_parts(part: Part) -> bool:
    return part.is_pruned or any(map(_lacks_parts, part.children))


def _is_text(part: Part, first: bool) -> bool:
    if part.disposition == "attachment":
        return False
    if part.mime_type == "text/calendar":
        return True
    # Some mailers give the body itself a name. Anywhere else, a name makes a part a file.
    is_body = part.mime_type in _BODY_TYPES or part.mime_type in ("text", "text/", "")
    return is_body and (first or not part.is_named)


def _inside(part: Part, first: bool) -> Iterator[tuple[Part, bool]]:
    """The children, each with whether it stands where a message's own body would."""
    if not part.is_multipart:
        # Servers parse an encoded message as if it were not, and find nonsense in it.
        readable = part.encoding not in ("base64", "quoted-printable")
        return ((child, True) for child in part.children if readable)
    alternatives = part.mime_type == "multipart/alternative"
    return ((child, first and (alternatives or index == 0)) for index, child in enumerate(part.children))


def _passages(part: Part, first: bool, depth: int) -> Iterator[list[list[Part]]]:
    if not part.children:
        if _is_text(part, first):
            yield [[part]]
        return
    if depth >= MAX_DEPTH:
        return
    branches = [list(_passages(child, leads, depth + 1)) for child, leads in _inside(part, first)]
    if part.mime_type == "multipart/alternative":
        yield from _best_alternatives(branches)
        return
    if branches and not part.is_multipart:
        yield [[Part(f"{part.number}.HEADER", FORWARDED_HEADER, size=_HEADER_BYTES)]]
    for branch in branches:
        yield from branch


def _best_alternatives(branches: list[list[list[list[Part]]]]) -> Iterator[list[list[Part]]]:
    plain: list[Part] | None = None
    events, others = [], []
    for branch in filter(None, branches):
        wording = [part for choices in branch for part in choices[-1]]
        types = {part.mime_type for part in wording}
        if plain is None and types == {"text/plain"}:
            plain = wording
        elif types == {"text/calendar"}:
            events.append(wording)
        else:
            others.append(("text/html" in types, wording))
    _, rich = max(others, key=itemgetter(0), default=(False, None))
    if plain and (not rich or sum(part.size for part in plain) > _STUB_BYTES):
        yield [plain]
    elif rich:
        yield [plain, rich] if plain else [rich]
    if events:
        yield [events[0]]


def _files(part: Part, first: bool, depth: int) -> Iterator[Part]:
    if not (part.is_multipart or _is_text(part, first)):
        unnamed_file = not part.mime_type.startswith(("text/", "message/", "image/"))
        if unnamed_file or part.disposition == "attachment" or part.is_named:
            yield part
    if part.children and depth < MAX_DEPTH:
        for child, leads in _inside(part, first):
            yield from _files(child, leads, depth + 1)
