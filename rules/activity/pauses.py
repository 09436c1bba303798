"""The stretches of time of which nothing is stored."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from pydantic import Field

from rules.activity.frames import Shot, to_millis
from rules.records.base import Instant, Record

FOR_EVER = 2**62


class Switch(Record):
    """The operator paused capture, or resumed it."""

    schema_name: str = Field("activity-switch/v1", alias="schema")
    at: Instant
    paused: bool
    until: Instant | None = None  # for a pause that ends by itself


class Gaps:
    """Stretches of time, each from its start up to, but not at, its end."""

    def __init__(self, stretches: Iterable[tuple[int, int]]) -> None:
        self._merged: list[tuple[int, int]] = []
        for start, end in sorted(stretches):
            if self._merged and start <= self._merged[-1][1]:
                self._merged[-1] = (self._merged[-1][0], max(end, self._merged[-1][1]))
            elif start < end:
                self._merged.append((start, end))
        self._ends = [end for _, end in self._merged]

    def around(self, instant: int) -> tuple[int, int] | None:
        place = bisect_right(self._ends, instant)
        return self._merged[place] if place < len(self._ends) and self._merged[place][0] <= instant else None

    def outside(self, shot: Shot) -> Iterator[Shot]:
        """The parts of a frame that lie in no gap."""
        at, until, view = shot
        for place in range(bisect_right(self._ends, at), len(self._ends)):
            start, end = self._merged[place]
            if at < start:
                if until <= start:
                    break
                yield Shot(at, start, view)
            if until <= end:
                return
            at = end
        yield Shot(at, until, view)


def paused_stretches(switches: Iterable[Switch]) -> Gaps:
    ordered = sorted(switches, key=lambda switch: switch.at)
    ends = [*(to_millis(switch.at) for switch in ordered[1:]), FOR_EVER]
    return Gaps(
        (to_millis(switch.at), min(end, to_millis(switch.until) if switch.until else end))
        for switch, end in zip(ordered, ends, strict=False)
        if switch.paused
    )
