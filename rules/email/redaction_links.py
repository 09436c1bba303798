"""Finds links. Any of them may sign the reader in, so none is kept. A bare host name is only a name."""

import re
from collections.abc import Iterator

from rules.email.redaction_spans import Kind, Span, Text, stems

# Chinese and Japanese put no space after a link.
_REST = r"[^\s<>\"\u3000-\u9fff\uff00-\uffef]"
_ENDINGS = "com|net|org|gov|edu|info|biz|app|dev|page|link|shop|online|site|cloud|xyz|example|test|[a-z]{2}"
_MARKS = stems("://|www.|mailto:")
_MARKED = re.compile(rf"://{_REST}++|(?<![\w@.])(?:www\.(?=\w)|mailto:){_REST}++")
_WITH_PATH = re.compile(rf"\.(?:{_ENDINGS})(?::[0-9]{{2,5}})?(?:/|\?(?=\w+=))(?=[\w#?~%]){_REST}++")
_SCHEME = re.compile(r"[a-z][a-z0-9+-]{0,19}\Z")
_HOST = re.compile(r"(?:[a-z0-9-]++\.)*[a-z0-9-]*[a-z][a-z0-9-]*+\Z")
_WRAPPED_IN_BRACKETS = re.compile(rf"(?:\n{_REST}++){{1,20}}(?=>)")
_WRAPPED = re.compile(rf"(?:\n(?={_REST}*[0-9=&%])(?!{_REST}*://){_REST}{{16,}}+(?=\n|\Z))++")
_WRAP_WIDTH = 60


def links_in(text: Text) -> Iterator[Span]:
    for found in text.matches(_MARKS, _MARKED):
        scheme = _SCHEME.search(text.before(found.start(), 20)) if found[0].startswith(":") else None
        start = found.start() - (len(scheme[0]) if scheme else 0)
        yield _link(text, start, found.end())
    if "/" in text.lower or "?" in text.lower:
        for found in _WITH_PATH.finditer(text.lower):
            host = _HOST.search(text.before(found.start(), 64))
            # "incl.TV/month" and "84.20/month" are no links: a host's ending is in lower case.
            if host and (found[0][3].isalpha() or text.original[found.start() + 1].islower()):
                yield _link(text, found.start() - len(host[0]), found.end())


def _link(text: Text, start: int, end: int) -> Span:
    """Takes in the lines that a long link was wrapped on to, and leaves the sentence its punctuation."""
    wrapped = _WRAPPED_IN_BRACKETS.match(text.lower, end) if text.before(start, 1) == "<" else None
    if not wrapped and end - start >= _WRAP_WIDTH:
        wrapped = _WRAPPED.match(text.lower, end)
    link = text.lower[start : wrapped.end() if wrapped else end]
    return Span(start, start + len(link.rstrip(".,;:!?)]'*»”")), Kind.LINK)
