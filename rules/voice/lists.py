"""A typed list: its heading and its other lines say what a bare line is, and for which day."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rules.voice import phrases as p
from rules.voice.commands import could_be_verb, has_own_verb
from rules.voice.details import with_day_of
from rules.voice.sorting import Sort
from rules.voice.statement import Statement

_JOBS = p.any_of("to[ -]?dos?, things to do, tasks, jobs, chores, errands, reminders, don't forget, actions")
_ASKS = p.pattern(rf"(?:[\w'’]+ ){{0,2}}{_JOBS}(?: list)?(?: (?:for )?{p.WHEN})?\W*$")
_SHOPPING = p.pattern(
    rf"(?:shopping|groceries|grocery|(?:things )?to (?:buy|get)|buy)(?: list)?(?: (?:for )?{p.WHEN})?\W*$"
)
_DAY_ALONE = p.pattern(r"\W*(?:(?:for|on|by|before|plan for)\W*)?")
_LONGEST = 9  # words in a line that is no sentence


def as_listed(statements: Sequence[Statement]) -> Iterator[Statement]:
    for heading, lines in _blocks(statements):
        if heading and _SHOPPING.match(heading.text):
            yield from _shopping(heading, lines)
            continue
        is_asked = heading and (_ASKS.match(heading.text) or _is_day_ahead(heading))
        on_line = Counter(each.passage.line for each in lines)
        raising = {each.passage.line for each in lines if each.sort.raises}
        mostly_tasks = 2 * len(raising) >= max(len(on_line), 3)
        if heading:
            yield heading if not is_asked else replace(heading, sort=Sort.REMARK)
        for line in lines:
            if (
                on_line[line.passage.line] == 1
                and _is_bare(line)
                and (is_asked or (mostly_tasks and could_be_verb(line.text.split()[0])))
            ):
                line = replace(line, sort=Sort.TASK)
            if heading and line.sort.raises:
                line = replace(line, details=with_day_of(heading.details, line.details))
            yield line


def _shopping(heading: Statement, lines: Sequence[Statement]) -> Iterator[Statement]:
    """One errand, however many goods. Those that are added to the note later are another."""
    yield replace(heading, sort=Sort.REMARK)
    for (is_goods, _), run in groupby(lines, lambda each: (_is_bare(each), each.passage.repeated)):
        first, *others = run
        if is_goods:
            goods = ", ".join(each.text for each in (first, *others))
            details = with_day_of(heading.details, first.details)
            yield replace(first, sort=Sort.TASK, text=goods, gist=f"buy {goods}", details=details)
        else:
            yield from (first, *others)


def _blocks(statements: Sequence[Statement]) -> Iterator[tuple[Statement | None, list[Statement]]]:
    """A list ends at a blank line or the next heading."""
    heading, reached = None, 0
    lines: list[Statement] = []
    for each in statements:
        line = each.passage.line or 0
        opens = line > reached and _is_heading(each)
        if opens or not line or line > reached + (1 if lines else 2):
            yield heading, lines
            heading, lines = each if opens else None, []
        if not opens:
            lines.append(each)
        reached = line
    yield heading, lines


def _is_heading(line: Statement) -> bool:
    is_label = _is_day_ahead(line) or (line.text.endswith(":") and not line.sort.raises)
    return bool(is_label or _ASKS.match(line.text) or _SHOPPING.match(line.text))


def _is_day_ahead(line: Statement) -> bool:
    """Not "Today", which heads a diary's page as often as a list."""
    said = line.details.day_text
    return bool(said) and said.lower() != "today" and bool(_DAY_ALONE.fullmatch(line.text.replace(said, "")))


def _is_bare(line: Statement) -> bool:
    is_whole_line = line.passage.text.endswith(line.text) and line.text[-1] not in ".!?"
    is_short = len(line.text.split()) <= _LONGEST and not has_own_verb(line.text)
    return line.sort is Sort.REMARK and is_whole_line and is_short
