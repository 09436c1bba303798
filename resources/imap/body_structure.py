"""A BODYSTRUCTURE as a tree of parts, numbered as RFC 3501 numbers sections."""

from itertools import takewhile

from resources.imap.syntax import Value, number, word
from resources.mail.structure import MAX_DEPTH, Part

_MESSAGE_TYPES = ("message/rfc822", "message/global")


def mime_tree(structure: Value) -> Part | None:
    """None if the server's description makes no sense."""
    try:
        return _message_root(structure, "", 0)
    except ValueError:
        return None


def _message_root(node: Value, section: str, depth: int) -> Part:
    multipart = isinstance(node, list) and bool(node) and isinstance(node[0], list)
    return _part(node, section if multipart else _child(section, 1), depth)


def _part(node: Value, section: str, depth: int) -> Part:
    if not isinstance(node, list) or not node:
        raise ValueError
    return (_multipart if isinstance(node[0], list) else _single_part)(node, section, depth)


def _multipart(node: list[Value], section: str, depth: int) -> Part:
    nodes = list(takewhile(lambda each: isinstance(each, list), node))
    subtype, params, disposition, *_ = [*node[len(nodes) :], None, None, None]
    below = enumerate(nodes if depth < MAX_DEPTH else (), 1)
    children = tuple(_part(each, _child(section, index), depth + 1) for index, each in below)
    mime_type = f"multipart/{word(subtype).lower() or 'mixed'}"
    return Part(section, mime_type, _params(params), "", *_disposition(disposition), children=children)


def _single_part(node: list[Value], section: str, depth: int) -> Part:
    kind, subtype, params, _id, _description, encoding, size, *rest = node
    if not (isinstance(size, bytes) and size.lstrip(b"-").isdigit()):
        raise ValueError
    mime_type = f"{word(kind)}/{word(subtype)}".lower() if kind else "text/plain"
    children: tuple[Part, ...] = ()
    # Gmail and Exchange sometimes describe an attached message as they would any other file.
    if mime_type in _MESSAGE_TYPES and len(rest) >= 3 and isinstance(rest[0], list):
        if depth < MAX_DEPTH and isinstance(rest[1], list):
            children = (_message_root(rest[1], section, depth + 1),)
        rest = rest[3:]
    # Servers disagree on how many plain fields precede the disposition, which is the first list.
    disposition = _disposition(next((each for each in rest if isinstance(each, list)), None))
    return Part(
        section, mime_type, _params(params), word(encoding).lower(), *disposition, number(size), children
    )


def _child(section: str, index: int) -> str:
    return f"{section}.{index}" if section else str(index)


def _disposition(node: Value) -> tuple[str, dict[str, str]]:
    match node:
        case [bytes(kind), params]:
            return word(kind).lower(), _params(params)
        case bytes(kind):
            return word(kind).lower(), {}
    return "", {}


def _params(node: Value) -> dict[str, str]:
    if not isinstance(node, list):
        return {}
    return {
        word(name).lower(): value.decode("utf-8", "surrogateescape")
        for name, value in zip(node[::2], node[1::2], strict=False)
        if isinstance(value, bytes)
    }
