"""An HTML message's tree, less what its reader would not see."""

import re

from ahocorasick_rs import BytesAhoCorasick, MatchKind
from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNSEEN = ["script", "style", "template", "title", "svg", "iframe", "object", "select"]
_ZERO = r"\s*:\s*0+(?:\.0+)?(?:px|pt|em|rem|%)?\s*(?:;|!|$)"
_HIDDEN = re.compile(rf"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|opacity{_ZERO})")
_CLIPPED = re.compile(rf"(?<![\w-])(?:max-)?(?:height|width){_ZERO}")
_TINY = re.compile(rf"font-size(?:{_ZERO}|\s*:\s*1px)")
# What the source must hold, in lower case and without its spaces, for anything to be left out.
_MAY_HIDE = ("hidden", "display:none", "opacity", "font-size:0", "font-size:1px")
_PREVIEWS = ("preheader", "pre-header", "pre_header", "previewtext", "preview-text", "preview_text")
_CLUES = (*(f"<{tag}" for tag in _UNSEEN), *_MAY_HIDE, *_PREVIEWS)
_CLUE_FINDER = BytesAhoCorasick([clue.encode() for clue in _CLUES], MatchKind.LeftmostFirst)  # which has SIMD
_LOWER, _NO_GLYPH = bytes(range(256)).lower(), bytes([*range(33), *range(127, 256)])
_RULE = re.compile(r"(?<![^{}])([^{}]++)\{([^{}]*+)\}")
_NAME = re.compile(r"[.#]([\w-]++)(?=\s*+(?:,|\Z))")  # the class or id in which a selector ends


def visible_tree(html: str) -> LexborHTMLParser:
    tree, clues = LexborHTMLParser(html), _clues(html)
    if not clues.isdisjoint(_PREVIEWS):
        _hide_previews(tree)
    tree.strip_tags(["head", *(tag for tag in _UNSEEN if f"<{tag}" in clues)], recursive=True)
    if tree.body is not None and not clues.isdisjoint(_MAY_HIDE):
        # Innermost first, so that no node is touched after its parent has gone.
        for node in reversed(tree.body.css(":is([style],[hidden])")):
            if node.tag != "body" and _is_hidden(node):
                node.decompose()
    return tree


def _clues(html: str) -> set[str]:
    """One pass over the source, which spares several over the tree."""
    squeezed = html.encode("latin-1", "ignore").translate(_LOWER, _NO_GLYPH)
    return {_CLUES[clue] for clue, _, _ in _CLUE_FINDER.find_matches_as_indexes(squeezed)}


def _hide_previews(tree: LexborHTMLParser) -> None:
    """The teaser for an inbox's list. Whatever else a style sheet hides, some screen may show."""
    sheets = " ".join(node.text() for node in tree.css("style")).lower()
    hiding = (selectors for selectors, style in _RULE.findall(sheets) if _HIDDEN.search(style))
    names = {
        name for each in hiding for name in _NAME.findall(each) if any(word in name for word in _PREVIEWS)
    }
    for node in tree.css(":is([class],[id])") if names else ():
        own = f"{node.attributes.get('class')} {node.id}".lower().split()
        if not names.isdisjoint(own):
            node.attrs["hidden"] = ""


def _is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    style = (attributes.get("style") or "").lower()
    if "hidden" in attributes or _HIDDEN.search(style):
        return True
    if "hidden" in style and _CLIPPED.search(style):
        return True
    # Layouts give a wrapper no font size, and set a real one further in.
    return bool(_TINY.search(style)) and not any(
        inner.mem_id != node.mem_id for inner in node.css('[style*="font" i],[class],font')
    )
