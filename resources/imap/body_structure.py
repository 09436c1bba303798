"""A BODYSTRUCTURE as a tree of parts, numbered as RFC 3501 numbers sections."""

from itertools import takewhile

from resources.imap.syntax import Value, number, word
from resources.mail.structure import MAX_DEPTH, MAX_PARTS, Part

_MESSAGE_TYPES = ("message/rfc822", "message/global")


def mime_tree(structure: Value) -> Part | None:
    """None if the server's description makes no sense."""
    try:
        return _message_root(structure, "", 0, [])
    except ValueError:
        return None


def _message_root(node: Value, section: str, depth: int, seen: list[str]) -> Part:
    multipart = isinstance(node, list) and bool(node) and isinstance(node[0], list)
    return _part(node, section if multipart else _child(section, 1), depth, seen)


def _part(node: Value, section: str, depth: int, seen: list[str]) -> Part:
    """`seen` has the sections so far. They are counted as in a file, so that both read the same."""
    if not isinstance(node, list) or not node:
        raise ValueError
    seen.append(section)
    return (_multipart if isinstance(node[0], list) else _single_part)(node, section, depth, seen)


def _multipart(node: list[Value], section: str, depth: int, seen: list[str]) -> Part:
    nodes = list(takewhile(lambda each: isinstance(each, list), node))
    subtype, params, disposition, *_ = [*node[len(nodes) :], None, None, None]
    below = enumerate(nodes if depth < MAX_DEPTH else (), 1)
    children = tuple(
        _part(each, _child(section, index), depth + 1, seen) for index, each in below if len(seen) < MAX_PARTS
    )
    mime_type = f"multipart/{word(subtype).lower() or 'mixed'}"
    pruned = len(children) < len(nodes)
    return Part(section, mime_type, _params(params), "", *_disposition(disposition), 0, children, pruned)


def _single_part(node: list[Value], section: str, depth: int, seen: list[str]) -> Part:
    kind, subtype, params, _id, _description, encoding, size, *rest = node
    if not (isinstance(size, bytes) and size.lstrip(b"-").isdigit()):
        raise ValueError
    mime_type = f"{word(kind)}/{word(subtype)}".lower() if kind else "text/plain"
    children: tuple[Part, ...] = ()
    # Gmail and Exchange sometimes describe an attached message as they would any other file.
    if mime_type in _MESSAGE_TYPES and len(rest) >= 3 and isinstance(rest[0], list):
        if depth < MAX_DEPTH and isinstance(rest[1], list):
            children = (_message_root(rest[1], section, depth + 1, seen),)
        rest = rest[3:]
    # Servers disagree on how many plain fields precede the disposition, which is the first list.
    disposition = _disposition(next((each for each in rest if isinstance(each, list)), None))
    coding, pruned = word(encoding).lower(), mime_type in _MESSAGE_TYPES and depth >= MAX_DEPTH
    return Part(section, mime_type, _params(params), coding, *disposition, number(size), children, pruned)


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
