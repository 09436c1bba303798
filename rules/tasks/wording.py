"""From a script's output or a page's text to the lines that may be stored."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rules.email.boundary import mentions_work
from rules.email.redaction import redact
from rules.plain_text import one_line
from rules.records.settings import Work

_STORED = 4000  # characters
_WIDEST = 400
_BEFORE = 60  # characters of context for a change deep inside a long line
_WORK = "(a line that mentions work, which is not stored)"


def lines_of(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (one_line(line, len(line)) for line in text.splitlines())))


def storable(lines: Sequence[str], work: Work) -> tuple[str, ...]:
    """Without secrets, links or work, as mail is stored."""
    redacted = redact("\n".join(lines), limit=_STORED)
    kept = [_WORK if mentions_work(line, work) else line for line in lines_of(redacted.text)]
    return (*kept, *["(cut short)"] * redacted.cut)


def changes(before: Sequence[str], after: Sequence[str]) -> list[str]:
    """What came, then what went. Lines that only moved are no change."""
    came, went = list(_surplus(after, before)), list(_surplus(before, after))
    if len(came) == len(went):
        pairs = [_from_difference(new, old) for new, old in zip(came, went, strict=True)]
        return [line for new, old in pairs for line in (f"Now: {new}", f"Was: {old}")]
    return [
        *(f"New: {one_line(line, _WIDEST)}" for line in came),
        *(f"Gone: {one_line(line, _WIDEST)}" for line in went),
    ]


def _surplus(lines: Sequence[str], others: Sequence[str]) -> Iterator[str]:
    left = Counter(others)
    for line in lines:
        left[line] -= 1
        if left[line] < 0:
            yield line


def _from_difference(new: str, old: str) -> tuple[str, str]:
    same = next(
        (n for n, (a, b) in enumerate(zip(new, old, strict=False)) if a != b), min(len(new), len(old))
    )
    start = new.rfind(" ", 0, max(0, same - _BEFORE)) + 1
    mark = "…" * bool(start)
    return one_line(mark + new[start:], _WIDEST), one_line(mark + old[start:], _WIDEST)
