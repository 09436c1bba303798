"""The text of a message, from the bodies that were fetched."""

import re
from datetime import tzinfo

from resources.mail.calendar_text import calendar_text
from resources.mail.charsets import decode_text
from resources.mail.encodings import decode_transfer, decode_words
from resources.mail.headers import header_fields
from resources.mail.html_text import html_text
from resources.mail.structure import FORWARDED_HEADER, Part, RawMail, byte_limit, is_cut, text_choices
from resources.mail.tidy_text import tidy_line, tidy_text

_META_CHARSET = re.compile(rb"""<meta[^<>]{0,200}?charset\s*=\s*["']?([\w-]+)""", re.I)
_WHOLE_PAGE = re.compile(r"\s*<(?:!doctype html|html[\s>])", re.I)
_UUENCODED_FILE = re.compile(r"^begin [0-7]{3} .*\n(?:[ -`]*\n)*+(?:end$)?", re.M)
_BINARY = re.compile("[\x00-\x08\x0e-\x1a\ufffd]")
_ENRICHED_TAG = re.compile(r"<param>[^<]*</param>|</?[a-z-]{1,20}>", re.I)
_FORWARDED = "---------- Forwarded message ----------"
_PUNCTUATION = ".,:;!?()[]<>*_\"'"


class UnreadableBody(Exception):
    """The message has text, and none of it could be read."""


def body_text(raw: RawMail, zone: tzinfo) -> str:
    passages, failed = [], False
    for choices in text_choices(raw.root):
        wordings = []
        for parts in choices:
            try:
                wordings.append("\n\n".join(_part_text(part, raw, zone) for part in parts).strip())
            except (UnreadableBody, ValueError, OverflowError):
                failed = True
        if wordings:
            passages.append(_fuller(*wordings) if len(wordings) == 2 else wordings[0])
    text = "\n\n".join(filter(None, passages))
    if not text and (failed or _has_lost_its_parts(raw.root)):
        raise UnreadableBody
    # The headers of forwarded messages are not what the message has to say.
    if all(_is_bare_forward(each) for each in passages if each) and is_cut(raw.root):
        raise UnreadableBody
    return text


def _is_bare_forward(passage: str) -> bool:
    return passage.startswith(_FORWARDED) and "\n\n" not in passage


def _has_lost_its_parts(root: Part) -> bool:
    """A server that finds no boundary reports one empty part."""
    return root.is_multipart and [(child.size, child.children) for child in root.children] == [(0, ())]


def _fuller(plain: str, rich: str) -> str:
    """The plain wording, unless it leaves something out. If each says something of its own, both."""
    plain_words, rich_words = _words(plain), _words(rich)
    missing = rich_words - plain_words
    has_figures = any(character.isdigit() for word in missing for character in word)
    if not has_figures and len(missing) * 5 <= len(rich_words):
        return plain
    own = [word for word in plain_words - rich_words if "/" not in word]
    return rich if len(own) * 5 <= len(plain_words) else f"{rich}\n\n{plain}"


def _words(text: str) -> set[str]:
    return {word.lower().strip(_PUNCTUATION) for word in set(text.split())}


def _part_text(part: Part, raw: RawMail, zone: tzinfo) -> str:
    data = raw.bodies.get(part.number, b"")[: byte_limit(part)]
    if part.mime_type == FORWARDED_HEADER:
        return _forwarded_header(data)
    if part.size and not data:
        raise UnreadableBody
    data = decode_transfer(data, part.encoding)
    charset = part.params.get("charset", "")
    is_html = part.mime_type == "text/html"
    if is_html and charset.lower() in ("", "us-ascii") and (meta := _META_CHARSET.search(data, 0, 4000)):
        charset = meta[1].decode()
    text = decode_text(data, charset, cut=part.size > byte_limit(part))
    if len(_BINARY.findall(text, 0, 400)) > max(8, min(len(text), 400) // 12):
        raise UnreadableBody
    if is_html or _WHOLE_PAGE.match(text):
        return tidy_text(html_text(text))
    if part.mime_type == "text/calendar":
        return tidy_text(calendar_text(text, zone))
    if part.mime_type in ("text/enriched", "text/richtext"):
        text = _ENRICHED_TAG.sub("", text)
    text = text.replace("\r\n", "\n")
    if part.params.get("format", "").lower() == "flowed":
        text = _unflowed(text, delete_space=part.params.get("delsp", "").lower() == "yes")
    return tidy_text(_UUENCODED_FILE.sub("", text) if "begin " in text else text)


def _forwarded_header(header: bytes) -> str:
    fields = header_fields(header)
    lines = [
        f"{name}: {tidy_line(decode_words(fields[name.lower()][0]))}"
        for name in ("From", "Date", "Subject", "To", "Cc")
        if name.lower() in fields
    ]
    return "\n".join([_FORWARDED, *lines])


def _unflowed(text: str, *, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on, if the next is quoted as deeply."""
    pieces: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if depth != open_depth or content == "-- ":
            pieces.append(f"\n{'>' * depth} " if depth else "\n")
        flows = content.endswith(" ") and content != "-- "
        pieces.append(content[:-1] if flows and delete_space else content)
        open_depth = depth if flows else None
    return "".join(pieces)
