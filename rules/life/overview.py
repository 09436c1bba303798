"""A domain's state as lines under headings, for a bulletin or a command."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta

from rules.day_wording import spelt
from rules.memory.fact import Fact, Role
from rules.months import in_month
from rules.plain_text import one_line
from rules.records.base import Record
from rules.records.survey import Bulletin

_IN_A_BULLETIN = 8  # lines


class Line(Record):
    text: str
    day: date | None = None
    id: str = ""  # of the fact or the item

    def __str__(self) -> str:
        return (f"{spelt(self.day)}: " if self.day else "") + one_line(self.text, 300)


class Part(Record):
    heading: str
    lines: tuple[Line, ...]


def parts(lines: dict[str, Iterable[Line]]) -> list[Part]:
    """Those that have any lines."""
    listed = (Part(heading=heading, lines=tuple(own)) for heading, own in lines.items())
    return [each for each in listed if each.lines]


def by_day(lines: Iterable[Line]) -> list[Line]:
    return sorted(lines, key=lambda each: (each.day or date.max, each.text))


def coming(facts: Iterable[Fact], today: date) -> Iterator[Line]:
    """The dates that are still ahead. The memory domain keeps their items."""
    for fact in facts:
        for dated in fact.dates:
            if dated.role in (Role.DEADLINE, Role.OCCASION) and max(dated.days) >= today:
                other = f" (or {spelt(dated.days[-1])})" * dated.is_ambiguous
                yield Line(text=(fact.subject or fact.statement) + other, day=dated.days[0], id=fact.fact_id)


def shortened(lines: Sequence[object], domain: str) -> tuple[str, ...]:
    """A bulletin's lines. What doesn't fit is counted, and the command that shows it is named."""
    if len(lines) <= _IN_A_BULLETIN:
        return tuple(map(str, lines))
    shown = lines[: _IN_A_BULLETIN - 1]
    return (*map(str, shown), f"And {len(lines) - len(shown):,} more: cos life {domain}")


def months(today: date) -> list[date]:
    """The first days of this month and the next, which may begin while the domain rests."""
    first = today.replace(day=1)
    return [first, in_month(first, 1, 1)]


def monthly(domain: str, heading: str, lines: Sequence[object], first_day: date) -> Bulletin:
    return Bulletin(
        key=f"{domain} {first_day:%Y-%m}",
        heading=heading,
        lines=shortened(lines, domain),
        first_day=first_day,
        last_day=in_month(first_day, 1, 1) - timedelta(days=1),
        once=True,
    )
