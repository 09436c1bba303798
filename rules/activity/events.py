"""Reducing a session's visits to one event."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rules.activity.blocks import Visit
from rules.activity.frames import View, to_instant
from rules.activity.records import Cut, Seen, Session
from rules.records.base import sha256

MOST_SEEN = 120  # of each kind in one event; the frames hold the rest
_EXCERPT = 400


@dataclass(slots=True)
class _Showing:
    first: Visit
    last_at: int


def reduced(visits: Sequence[Visit], cut: Cut | None) -> Session:
    start, end = visits[0].start, max(visit.end for visit in visits)
    apps = tuple(dict.fromkeys(visit.view.app for visit in visits))
    views: dict[View, _Showing] = {}
    for visit in visits:
        if known := views.get(visit.view):
            known.last_at = max(known.last_at, visit.end)
        else:
            views[visit.view] = _Showing(visit, visit.end)
    titles = _distinct((view.title, each) for view, each in views.items())
    urls = _distinct((view.url, each) for view, each in views.items())
    excerpts = _distinct((line, each) for view, each in views.items() for line in _lines(view.text))
    content = (f"{seen.frame_id} {seen.text}" for seen in (*titles, *urls, *excerpts))
    return Session(
        id=f"s{start:x}",
        start=to_instant(start),
        end=to_instant(end),
        apps=apps,
        cut=cut,
        digest=sha256("\n".join([f"{start} {end}", *apps, *content]))[:24],
        titles=titles,
        urls=urls,
        excerpts=excerpts,
    )


def _lines(text: str) -> list[str]:
    """Line by line, so that the menus which every frame repeats are kept once."""
    lines = text.split("\n")
    if len(text) <= _EXCERPT:
        return lines
    return [line if len(line) <= _EXCERPT else line[:_EXCERPT].rsplit(" ", 1)[0] for line in lines]


def _distinct(shown: Iterable[tuple[str, _Showing]]) -> tuple[Seen, ...]:
    showings: dict[str, _Showing] = {}
    for text, each in shown:
        if known := showings.get(text):
            if each.last_at > known.last_at:
                known.last_at = each.last_at
        elif text:
            showings[text] = _Showing(each.first, each.last_at)
    kept = set(showings)
    if len(kept) > MOST_SEEN:  # how it began, and where it was left
        kept = set(list(showings)[: MOST_SEEN // 2])
        latest = sorted(showings.keys() - kept, key=lambda text: (showings[text].last_at, text))
        kept.update(latest[-MOST_SEEN // 2 :])
    return tuple(
        Seen(
            text=text,
            app=showing.first.view.app,
            frame_id=showing.first.frame_id,
            at=to_instant(showing.first.start),
            last_at=to_instant(showing.last_at),
        )
        for text, showing in showings.items()
        if text in kept
    )
