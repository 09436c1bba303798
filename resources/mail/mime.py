"""Splits a whole message as an IMAP server would.

The standard parser walks every line of every attachment, and recurses as deep as a sender likes. This one
jumps from boundary to boundary, and copies only the parts that will be read.
"""

import codecs
import re
from collections.abc import Iterator
from datetime import datetime

from resources.mail.encodings import decode_parameter
from resources.mail.headers import header_fields, read_headers
from resources.mail.structure import MAX_DEPTH, MAX_PARTS, Part, RawMail, byte_limit, text_parts

MAX_MESSAGE_BYTES = 100_000_000

_MAX_HEADER_BYTES = 1_000_000
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:>?From (?![ \t]*:).*\n)?")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_HEADER_LINES = re.compile(rb"(?:(?:[!-9;-~]++[ \t]*+:|[ \t]).*+\n?)*+")
_LIKELY_BOUNDARY = re.compile(rb"^--(\S{1,200})[ \t]*\r?\nContent-", re.M | re.I)
_PARAMETER = re.compile(r"""[;\s]([\w*.-]++)\s*+=\s*+(?:"((?:[^"\\]|\\.)*+)"|([^;]*+))""")
_NEXT_PARAMETER = re.compile(r"\s(?=[\w*-]+=)|\s\(.*\)$")
_TOKEN = re.compile(r"[\w.+-]++(?:/[\w.+-]*+)?")

_Span = tuple[int, int]


def parse_message(data: bytes, flags: tuple[str, ...] = (), received_at: datetime | None = None) -> RawMail:
    """Never raises. The result is what an IMAP reader would have fetched."""
    data = without_preamble(data)
    splitter = _Splitter(data)
    root = splitter.part((0, len(data)), "", is_message=True)
    bodies = {}
    for part in text_parts(root):
        start, end = splitter.spans[part.number]
        limit = byte_limit(part)
        body = data[start : min(end, start + limit)]
        if body.count(b"\n") != body.count(b"\r\n"):
            body = body.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
        bodies[part.number] = body[:limit]
    return RawMail(header_of(data), root, bodies, flags, received_at)


def without_preamble(data: bytes) -> bytes:
    """Undoes what saving does to a message: a byte-order mark, UTF-16, bare CRs, an mbox "From " line."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    if b"\n" not in data.rstrip()[:4000]:
        data = data.replace(b"\r", b"\n")
    elif b"\r\r\n" in data[:4000]:
        data = data.replace(b"\r\r\n", b"\r\n")
    preamble = _PREAMBLE.match(data)
    return data[preamble.end() :] if preamble else data


def header_of(data: bytes) -> bytes:
    return data[: min(_body_start(data, (0, len(data))), _MAX_HEADER_BYTES)]


def is_message(raw: RawMail) -> bool:
    return not read_headers(raw.header).is_empty or bool(raw.root.params)


def _body_start(data: bytes, span: _Span) -> int:
    start, end = span
    if data.startswith((b"\n", b"\r\n"), start, end):
        return data.index(b"\n", start) + 1
    # Without a blank line, the body starts at the first line that can't be a field.
    found = _BLANK_LINE.search(data, start, end) or _HEADER_LINES.match(data, start, end)
    return found.end() if found else end


def _value_and_parameters(field: str) -> tuple[str, dict[str, str]]:
    params: dict[str, str] = {}
    position = 0
    while found := _PARAMETER.search(field, position):
        position = found.end()
        if found[2] is not None:
            value = re.sub(r'\\(["\\])', r"\1", found[2])
        else:
            # Unquoted names hold spaces, and semicolons go missing.
            value = _NEXT_PARAMETER.split(found[3][:2000], maxsplit=1)[0]
            position = found.start(3) + len(value)
            value = value.strip().strip('"')
        params.setdefault(found[1].lower(), value)
    token = _TOKEN.match(field.lstrip("\"' "))
    return token[0].lower() if token else "", params


class _Splitter:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._room = MAX_PARTS
        self.spans: dict[str, _Span] = {}

    def part(
        self, span: _Span, number: str, depth: int = 0, *, is_message: bool = False, in_digest: bool = False
    ) -> Part:
        data, (start, end) = self._data, span
        self._room -= 1
        body = _body_start(data, span)
        fields = header_fields(data[start : min(body, start + _MAX_HEADER_BYTES)])
        mime_type, params = _value_and_parameters(fields.get("content-type", [""])[0])
        if "/" not in mime_type:
            mime_type = "message/rfc822" if in_digest else "text/plain"
        disposition, naming = _value_and_parameters(fields.get("content-disposition", [""])[0])
        encoding = fields.get("content-transfer-encoding", [""])[0].lower().strip("\"'; ")
        prefix = f"{number}." if number else ""
        pieces: list[_Span] = []
        if mime_type.startswith("multipart/") and depth < MAX_DEPTH:
            pieces = self._pieces((body, end), decode_parameter(params, "boundary"))
            mime_type = mime_type if pieces else "text/plain"
        if is_message:
            self.spans[f"{prefix}HEADER"] = (start, body)
            number = number if pieces else f"{prefix}1"
        digest = mime_type == "multipart/digest"
        children = [
            self.part(piece, f"{prefix}{index}", depth + 1, in_digest=digest)
            for index, piece in enumerate(pieces, 1)
            if self._room > 0
        ]
        if mime_type == "message/rfc822" and depth < MAX_DEPTH:
            children = [self.part((body, end), number, depth + 1, is_message=True)]
        size = end - body
        if not children:
            self.spans[number] = (body, end)
        if mime_type.startswith("text/"):
            size += data.count(b"\n", body, end) - data.count(b"\r\n", body, end)
        has_parts = mime_type.startswith("multipart/") or mime_type == "message/rfc822"
        pruned = has_parts and (depth >= MAX_DEPTH or len(children) < len(pieces))
        return Part(number, mime_type, params, encoding, disposition, naming, size, tuple(children), pruned)

    def _pieces(self, span: _Span, boundary: str) -> list[_Span]:
        pieces = list(self._between(span, boundary.strip().encode(errors="replace"))) if boundary else []
        if not pieces and (likely := _LIKELY_BOUNDARY.search(self._data, *span)):
            return list(self._between(span, likely[1]))
        return pieces

    def _between(self, span: _Span, boundary: bytes) -> Iterator[_Span]:
        data, (position, end) = self._data, span
        marker, opened, count = b"\n--" + boundary, None, 0
        position = max(position - 1, 0)
        while count < MAX_PARTS and (found := data.find(marker, position, end)) >= 0:
            line_end = data.find(b"\n", found + 1, end)
            position = end if line_end < 0 else line_end
            rest = data[found + len(marker) : position].strip()
            if rest and rest != b"--":
                continue  # another boundary, which starts like this one
            if opened is not None:
                count += 1
                yield opened, max(opened, found - (data[found - 1] == ord("\r")))
            if rest:
                return
            opened = min(position + 1, end)
        if opened is not None and opened < end:
            yield opened, end
