"""Cutting blocks into sessions by three rules: an idle gap, a lasting switch, and a maximum length."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from rules.activity.blocks import Visit, blocks
from rules.activity.events import reduced
from rules.activity.frames import MINUTE, Shot, to_millis
from rules.activity.pauses import FOR_EVER, Gaps
from rules.activity.records import Cut, Session
from rules.records.settings import Activity

_RECENT = 10 * MINUTE  # an app that was in use this shortly before a switch to it is part of the same work


def cut_sessions(
    shots: Iterable[Shot],
    rules: Activity,
    start: int = 0,
    end: int = FOR_EVER,
    expired: Sequence[Session] = (),
) -> list[Session]:
    """All of them, with the last left open; or those of an `affected_span`.

    An `expired` session can't be cut again, so what is left of its time is passed over.
    """
    within = blocks(shot for shot in shots if shot.at < end)
    visits = (visit for block in within if block.minute * MINUTE >= start for visit in block.visits)
    if expired:
        past = Gaps((to_millis(session.start), to_millis(session.end) + 1) for session in expired)
        visits = (visit for visit in visits if not (past.around(visit.start) and past.around(visit.end)))
    last_cut = Cut.IDLE if end < FOR_EVER else None
    return [reduced(run, cut or last_cut) for run, cut in _runs(visits, rules)]


def affected_span(
    bounds: Iterable[tuple[int, int]], first: int, last: int, rules: Activity
) -> tuple[int, int]:
    """What has to be cut again for new frames from `first` to `last`, given each session's start and end.

    Cutting can start afresh at a session that opens its minute and was over before the new frames' first
    minute. It can stop at the first idle gap that lies wholly after them.
    """
    start, reached = 0, -FOR_EVER
    for began, ended in bounds:
        if ended // MINUTE < first // MINUTE and reached // MINUTE < began // MINUTE:
            start = began // MINUTE * MINUTE
        if began - max(reached, last) > rules.idle_minutes * MINUTE:
            return start, began
        reached = max(reached, ended)
    return start, FOR_EVER


def _runs(visits: Iterable[Visit], rules: Activity) -> Iterator[tuple[list[Visit], Cut | None]]:
    idle, lasting = rules.idle_minutes * MINUTE, rules.switch_minutes * MINUTE
    run: list[Visit] = []
    reached = 0
    switch = 0  # where in the run the latest app took over; 0 once that switch has been judged
    for visit in visits:
        if run:
            is_idle = visit.start - reached > idle
            if is_idle or visit.start // MINUTE - run[0].start // MINUTE >= rules.longest_minutes:
                yield run, Cut.IDLE if is_idle else Cut.LENGTH
                run, switch = [], 0
            elif visit.view.app != run[-1].view.app:
                switch = len(run) if visit.start > run[0].start else 0  # two screens may start together
        run.append(visit)
        reached = max(reached, visit.end)
        if switch and visit.end - run[switch].start >= lasting:
            if not _is_related(run, switch, rules):
                yield run[:switch], Cut.SWITCH
                run = run[switch:]
            switch = 0
    if run:
        yield run, None


def _is_related(run: list[Visit], switch: int, rules: Activity) -> bool:
    taken_over = run[switch]
    recent = takewhile(lambda visit: taken_over.start - visit.end <= _RECENT, reversed(run[:switch]))
    apps, app = {visit.view.app.casefold() for visit in recent}, taken_over.view.app.casefold()
    related = {name.casefold() for name in rules.related_apps}
    return app in apps or (app in related and not apps.isdisjoint(related))
