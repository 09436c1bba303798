"""The text that a reader of an HTML message would see. Nothing is loaded and nothing runs."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from resources.mail.html_visibility import visible_tree

# Marks put into the tree before its text is taken. They are noncharacters, so no real text holds them.
_LINE, _PARAGRAPH, _CELL, _ROW, _QUOTE, _UNQUOTE = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5"
_MARKS = _LINE + _PARAGRAPH + _CELL + _ROW + _QUOTE + _UNQUOTE
_BLANK = f" {_LINE}{_PARAGRAPH}{_CELL}"
_AROUND = {
    **dict.fromkeys(("div", "li", "center", "section", "article", "header", "footer"), _LINE),
    **dict.fromkeys(("address", "dl", "form", "hr"), _LINE),
    **dict.fromkeys(("p", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "ul", "ol"), _PARAGRAPH),
}
# What goes before and after each element. A table holds text only in its rows and its caption.
_MARKED = {
    **{tag: (mark, mark) for tag, mark in _AROUND.items()},
    **dict.fromkeys(("td", "th"), ("", _CELL)),
    **dict.fromkeys(("tr", "caption"), ("", _ROW)),
    **dict.fromkeys(("br", "dd"), ("", _LINE)),
    "table": (_ROW, ""),
    "dt": (_LINE, " "),
    "blockquote": (_QUOTE, _UNQUOTE),
}
# A node's id is quicker to read than its name.
_TAG_IDS = {tag: LexborHTMLParser("").create_node(tag).tag_id for tag in _MARKED}
_MARKED_BY_ID = {_TAG_IDS[tag]: marks for tag, marks in _MARKED.items()}
_TAG = re.compile(r"<(/?)(?!(?:br|img|hr|p|li|td|tr)\b)([a-z]\w*)")
_MAX_DEPTH = 3_000  # the parser's time grows with the square of the depth
_MAX_QUOTE_DEPTH = 5


def html_text(html: str) -> str:
    """A table row is one line, so a label stays beside its value. Quoted mail is marked with ">"."""
    for mark in _MARKS:
        html = html.replace(mark, "")
    if is_too_deep(html):
        html = re.sub(r"<(?!/?(?:style|script)\b)[^<>]*>", "<br>", html, flags=re.I)
    tree = visible_tree(html)
    if tree.body is None:
        return ""
    _mark(tree.body)
    return _laid_out(" ".join(tree.body.text().split()))


def is_too_deep(html: str) -> bool:
    """Whether so many tags are open at once that parsing it would take too long."""
    if html.count("<") <= _MAX_DEPTH:
        return False
    unclosed: Counter[str] = Counter()
    depth = 0
    for closes, name in _TAG.findall(html.lower()):
        step = -min(unclosed[name], 1) if closes else 1
        unclosed[name] += step
        depth += step
        if depth > _MAX_DEPTH:
            return True
    return False


def _mark(body: LexborNode) -> None:
    broken: set[int] = set()  # inside a <pre> whose lines are marked already
    pre = _TAG_IDS["pre"]
    for node in [node for node in body.traverse() if node.tag_id in _MARKED_BY_ID]:
        if (tag := node.tag_id) == pre and node.mem_id not in broken:
            for inner in list(node.traverse(include_text=True)):
                broken.add(inner.mem_id)
                if inner.is_text_node and "\n" in (text := inner.text_content or ""):
                    inner.replace_with(text.replace("\n", _LINE))
        before, after = _MARKED_BY_ID[tag]
        if before:
            node.insert_before(before)
        if after:
            node.insert_after(after)


def _laid_out(marked: str) -> str:
    passages = []
    depth = 0
    has_quotes = _QUOTE in marked or _UNQUOTE in marked
    for passage in re.split(f"([{_QUOTE}{_UNQUOTE}])", marked) if has_quotes else [marked]:
        if passage in (_QUOTE, _UNQUOTE):
            depth += 1 if passage == _QUOTE else -1
            continue
        rows = [row for text in passage.split(_ROW) if (row := text.strip(_BLANK))]
        text = _LINE.join([_joined_cells(row) if _CELL in row else row for row in rows])
        prefix = "> " * min(depth, _MAX_QUOTE_DEPTH)
        new_line = f"\n{prefix}"
        paragraphs = [
            new_line.join(filter(None, map(str.strip, each.split(_LINE)))) for each in text.split(_PARAGRAPH)
        ]
        if text:
            passages.append(prefix + (2 * new_line).join(filter(None, paragraphs)))
    return "\n".join(passages)


def _joined_cells(row: str) -> str:
    cells = [cell for text in row.split(_CELL) if (cell := text.strip(_BLANK))]
    text = " ".join(cells)
    if _LINE not in text and _PARAGRAPH not in text:
        return text
    # Cells of several lines are columns of a layout, unless the first is a short label.
    is_layout = any(_LINE in cell or _PARAGRAPH in cell or len(cell) > 60 for cell in cells[:-1])
    return _LINE.join(cells) if is_layout else text
