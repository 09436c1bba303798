"""A brief as plain text and as Markdown. Other people's words stay words in both."""

import re
from collections.abc import Iterator

from rules.plain_text import one_line
from rules.records.publication import Brief, BriefSection

_LONGEST = 100_000  # a line is folded to one, but never cut: it may hold act items
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#!$@]|(?<=\w):(?=/)|(?<=\bwww)\.|^[-+=]|(?<=^\d)\.|(?<=^\d\d)\.")


def as_text(brief: Brief) -> str:
    blocks = ["\n".join(_text_lines(section)) for section in brief.sections]
    return "\n\n".join(filter(None, [brief.title, *blocks])) + "\n"


def as_markdown(brief: Brief) -> str:
    title = f"# {_escaped(brief.title)}" if brief.title else ""
    blocks = ["\n".join(_markdown_lines(section)) for section in brief.sections]
    return "\n\n".join(filter(None, [title, *blocks])) + "\n"


def _is_numbered(section: BriefSection) -> bool:
    return section.tone in ("act", "review")


def _text_lines(section: BriefSection) -> Iterator[str]:
    if section.heading:
        yield section.heading.upper()
    for number, entry in enumerate(section.entries, 1):
        mark = f"{number}. " if _is_numbered(section) else "! " if section.tone == "warning" else ""
        yield mark + one_line(entry.text, _LONGEST) + (f" [{entry.item_id}]" if entry.item_id else "")
        yield from (" " * max(len(mark), 2) + one_line(detail, _LONGEST) for detail in entry.details)


def _markdown_lines(section: BriefSection) -> Iterator[str]:
    if not section.heading:
        yield "  \n".join(_escaped(entry.text) for entry in section.entries)
        return
    yield f"## {section.heading}\n"
    for number, entry in enumerate(section.entries, 1):
        mark = f"{number}. " if _is_numbered(section) else "- "
        first = _escaped(entry.text) + (f" `{entry.item_id}`" if entry.item_id else "")
        links = " · ".join(f"[{link.label}]({link.url})" for link in entry.links)
        lines = [first, *map(_escaped, entry.details), links]
        yield mark + f"  \n{' ' * len(mark)}".join(filter(None, lines))


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda mark: f"\\{mark[0]}", one_line(text, _LONGEST))
