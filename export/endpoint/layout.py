"""The frame of every page, and the one place where text becomes HTML."""

import base64
import hashlib
from html import escape
from importlib.resources import files

from rules.plain_text import printable

_STYLE = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
STYLE_HASH = "sha256-" + base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()


class Html(str):
    """Markup. Any other string is text, and is escaped."""


def element(name: str, /, *children: str, **attributes: str) -> Html:
    """Write `class_` for the attribute `class`."""
    marks = "".join(f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items())
    inner = "".join(child if isinstance(child, Html) else escape(printable(child)) for child in children)
    return Html(f"<{name}{marks}>{inner}</{name}>")


def document(title: str, *children: str) -> bytes:
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark">'
        # Or iOS would make a phone number in a stranger's mail into a link.
        '<meta name="format-detection" content="telephone=no, address=no, email=no, date=no">'
        f'<link rel="icon" href="data:,">{element("title", title)}<style>{_STYLE}</style></head>'
        f"<body>{element('main', *children)}</body></html>"
    ).encode()
