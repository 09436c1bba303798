"""One-minute blocks, aligned to the clock.

A block depends on nothing but the set of frames that touch its minute. That is why frames may come late,
twice or in any order.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rules.activity.frames import MINUTE, SECOND, Shot, View

_DEBOUNCE = SECOND


class Visit(NamedTuple):
    """An unbroken stay on one view, within one minute."""

    start: int
    view: View
    framed: int  # the instant of its first frame, which may lie in an earlier minute
    end: int

    @property
    def frame_id(self) -> str:
        return Shot(self.framed, self.framed, self.view).id


class Block(NamedTuple):
    minute: int  # since 1970
    visits: list[Visit]


def blocks(shots: Iterable[Shot]) -> Iterator[Block]:
    minutes: defaultdict[int, list[Visit]] = defaultdict(list)
    for at, until, view in shots:
        start, minute = at, at // MINUTE
        while until > (edge := (minute + 1) * MINUTE):
            minutes[minute].append(Visit(start, view, at, edge))
            start, minute = edge, minute + 1
        minutes[minute].append(Visit(start, view, at, until))
    for minute in sorted(minutes):
        yield Block(minute, _deduplicated(_debounced(_deduplicated(sorted(minutes[minute])))))


def _deduplicated(visits: Iterable[Visit]) -> list[Visit]:
    kept: list[Visit] = []
    for visit in visits:
        if not kept or kept[-1].view != visit.view:
            kept.append(visit)
        elif visit.end > kept[-1].end:
            kept[-1] = Visit(*kept[-1][:3], visit.end)
    return kept


def _debounced(visits: list[Visit]) -> Iterator[Visit]:
    """A view that was replaced within a second was only passed through. Its moment goes to the next."""
    passed_at = None
    for visit, following in zip(visits, [*visits[1:], None], strict=True):
        if following and max(following.start, visit.end) - visit.start < _DEBOUNCE:
            passed_at = visit.start if passed_at is None else passed_at
        else:
            yield visit if passed_at is None else visit._replace(start=passed_at)
            passed_at = None
