"""The text of a watched page."""

import re

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from resources.mail.charsets import decode_text
from resources.mail.html_text import html_text
from resources.watches.fetch import Fetched, Fetcher
from rules.errors import CosError, InputError
from rules.records.base import Record
from rules.records.settings import TaskSettings
from rules.tasks.wording import lines_of

_META_CHARSET = re.compile(rb"<meta[^>]{0,200}charset\s*=\s*[\"']?([\w-]+)", re.I)
_HTML = re.compile(rb"<!doctype html|<html", re.I)
_TEXT = re.compile(r"text/.*|application/(?:.*\+)?(?:json|xml)")
_FURNITURE = "nav, [role=navigation], body > header, body > footer"


class PageText(Record):
    lines: tuple[str, ...]


def read_page(watch: TaskSettings, fetcher: Fetcher) -> PageText:
    if watch.browser:
        from resources.watches.browser import rendered

        text = _seen(rendered(watch.url, fetcher), watch.select)
    else:
        text = _text(fetcher.get(watch.url), watch.select)
    if not (lines := lines_of(text)):
        hint = "" if watch.browser else " If it needs scripts, add the watch again with --browser."
        raise CosError(f"No text was found{' at its selector' * bool(watch.select)}.{hint}", "page_empty")
    return PageText(lines=lines)


def check_selector(selector: str) -> None:
    try:
        LexborHTMLParser("<p>").css(selector)
    except SelectolaxError:
        raise InputError('--select takes a CSS selector, such as "#times" or "main table".') from None


def decoded(page: Fetched) -> str:
    declared = _META_CHARSET.search(page.body[:2048])
    return decode_text(page.body, page.charset or (declared[1].decode() if declared else ""))


def _text(page: Fetched, selector: str) -> str:
    if page.media_type in ("text/html", "application/xhtml+xml") or _HTML.search(page.body[:200]):
        return _seen(decoded(page), selector)
    if not _TEXT.fullmatch(page.media_type):
        raise CosError("It is neither a web page nor text, so it can't be compared.", "page_not_text")
    return decoded(page)


def _seen(html: str, selector: str) -> str:
    """Without a selector, menus are left out: they change for reasons of their own."""
    tree = LexborHTMLParser(html)
    if selector:
        check_selector(selector)
        # Outside a table, the parser would drop a row's tags and run its cells together.
        parts = ((node.tag in ("tr", "tbody", "thead"), node.html or "") for node in tree.css(selector))
        return "\n".join(html_text(f"<table>{part}</table>" if row else part) for row, part in parts)
    for node in reversed(tree.css(f":is({_FURNITURE})")):
        node.decompose()
    return html_text(tree.html or "")
