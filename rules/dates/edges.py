"""Tells a date from the same characters inside a reference, version, price, address or link."""

import re

_JOINED_BEFORE = re.compile(r"(?:[\w@#$+=\\]|\w/|\d[.,:]|[$#] |\w-|//)\Z")
_WORD_JOINED_BEFORE = re.compile(r"(?:[\w@#=\\]|/)\Z")
_JOINED_AFTER = re.compile(r"(?!t\d\d)\w|[@\\]|/\w|[.,:]\d|-\w|\.(?:pdf|html?|csv|zip)\b| ?%| ?\$(?! ?\d)")
_WORD_JOINED_AFTER = re.compile(r"[\w@\\]|\.(?:com|org|net|de|fr|es)\b|-\d{3}")
_DATE = r"(?:\d{1,4}([./])\d\d?(?:\1\d{2,4}|\.)?|\d{4}-\d\d-\d\d)"
_RANGE_BEFORE = re.compile(rf"(?<![\w./-]){_DATE}-\Z")
_RANGE_AFTER = re.compile(rf"-{_DATE}(?![\w/-])")
_DAY_BEFORE = re.compile(r"(?:(?<![\w./-])\d\d?[-/]|[a-z]-)\Z")
_DAY_AFTER = re.compile(r"-(?:\d\d?(?:st|nd|rd|th)?|[a-z]+)\b(?![./-]\d)")


def stands_alone(folded: str, start: int, end: int, *, has_name: bool) -> bool:
    """Whether nothing is glued to either end. The other end of a range ("4-8 July") may be."""
    return _free_before(folded, start, has_name) and _free_after(folded, end, has_name)


def _free_before(folded: str, start: int, has_name: bool) -> bool:
    before = folded[max(0, start - 12) : start]
    if not before or (before[-1] in " \n" and before[-2:-1] not in ("$", "#")):
        return True
    if not folded[start].isdigit():
        return not _WORD_JOINED_BEFORE.search(before)
    return not _JOINED_BEFORE.search(before) or bool(
        (_DAY_BEFORE if has_name else _RANGE_BEFORE).search(before)
    )


def _free_after(folded: str, end: int, has_name: bool) -> bool:
    if not folded[end - 1].isdigit():
        return not (folded[end - 1].isalpha() and _WORD_JOINED_AFTER.match(folded, end))
    return not _JOINED_AFTER.match(folded, end) or bool(
        (_DAY_AFTER if has_name else _RANGE_AFTER).match(folded, end)
    )
