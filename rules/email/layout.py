"""The parts of a message, told from its shape. The first line of a text is its subject."""

import re
from collections.abc import Iterable
from itertools import islice

from rules.email.phrases import Span

LETTER_FROM = 450  # characters; a notice has made its point by then
_OPENING, _FULL_PARAGRAPH = 1500, 60  # characters
_LABELLED = re.compile(r": |\n\D?\d")
_LONGEST_HEADING, _MOST_MARKS = 50, 20
_HEADING_LINE = re.compile(rf"\n[^\n\d|]{{3,{_LONGEST_HEADING}}}+(?<![.,:])\n")
_HEADING = re.compile(rf"\n{_HEADING_LINE.pattern}")
_QUOTE_MARKS, _MOST_QUOTATIONS = '"“„«', 50
_QUOTATION = re.compile(rf'[{_QUOTE_MARKS}](?<![^\s(:].)[^\n"“”„«»]{{1,500}}+["”“»]')


def opening_end(text: str, subject_end: int, footer_marks: Iterable[int]) -> int:
    """Where the footer begins, or where a long message has surely made its point."""
    late = len(text) // 5  # some senders put "unsubscribe" at the top as well
    marks = [at for at in footer_marks if at > late]
    footer = text.rfind("\n", 0, min(marks)) if marks else -1
    return min(footer, _OPENING) if footer > subject_end + 2 else _OPENING


def lead_end(text: str, subject_end: int) -> int:
    """Where the first full paragraph ends. An offer after it may be a mere postscript to a notice."""
    start = subject_end + 2
    while 0 <= (end := text.find("\n\n", start, _OPENING)) < start + _FULL_PARAGRAPH:
        if text.endswith(".", start, end) or _LABELLED.search(text, start, end):
            break
        start = end + 2
    return end if end >= 0 else _OPENING


def sections_start(text: str, subject_end: int) -> int:
    """Where the first heading well below the notice stands."""
    heading = _HEADING.search(text, subject_end + LETTER_FROM)
    return heading.start() if heading else len(text)


def small_print(text: str, after: int, marks: Iterable[Span]) -> list[Span]:
    """The later sections whose heading has one of the marks, such as "Terms".

    A mark of one word must be all of the heading: "Payment terms" and "Fraud alert" head no small print.
    """
    sections = []
    for at, end in islice(marks, _MOST_MARKS):
        start = text.rfind("\n", max(0, at - _LONGEST_HEADING), at)
        heading = _HEADING_LINE.match(text, start) if start >= after else None
        if heading and (" " in text[at:end] or " " not in heading[0].strip()):
            following = _HEADING.search(text, heading.end() + 1)
            sections.append((start, following.start() if following else len(text)))
    return sections


def quotations(text: str) -> list[Span]:
    """Each lies within a paragraph, and may hold several sentences."""
    if not any(map(text.__contains__, _QUOTE_MARKS)):
        return []
    return [found.span() for found in islice(_QUOTATION.finditer(text), _MOST_QUOTATIONS)]
