"""Frames from ActivityWatch's buckets: each window, with the tab that it showed, less the time away."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC
from itertools import accumulate
from typing import Any

from rules.activity.frames import SECOND, Shot, View
from rules.activity.parsing import Capture, is_set, length_of, millis_of, text_of
from rules.activity.pauses import Gaps
from rules.errors import InputError

WINDOWS, TABS, PRESENCE = "currentwindow", "web.tab.current", "afkstatus"
_BROWSERS = (
    *("firefox", "chrom", "edge", "brave", "safari", "opera", "vivaldi"),
    *("librewolf", "waterfox", "floorp", "navigator", "browser", "orion"),
)
_SHORT_NAMED_BROWSERS = ("arc", "zen")
_LAG = 2 * SECOND  # two watchers never notice a change at the same moment
_LOCKED = ("loginwindow", "lockapp.exe", "screensaverengine")

Bucket = dict[str, Any]


def buckets_in(document: object) -> list[Bucket] | None:
    """Those of an export, or None if the document is something else."""
    if not isinstance(document, dict):
        return None
    listed = document.get("buckets", [document] if "events" in document else None)
    if isinstance(listed, dict):
        return [{"id": name} | bucket for name, bucket in listed.items() if isinstance(bucket, dict)]
    return [bucket for bucket in listed if isinstance(bucket, dict)] if isinstance(listed, list) else None


class Watched:
    """The events of some buckets. Exports overlap, so of one event's copies the longest holds."""

    def __init__(self, buckets: Iterable[Bucket]) -> None:
        self.unusable = 0
        self._events: defaultdict[str, dict[tuple[str, int, View, bool], int]] = defaultdict(dict)
        for bucket in buckets:
            kind, events = str(bucket.get("type")), bucket.get("events")
            if kind in (WINDOWS, TABS, PRESENCE) and isinstance(events, list):
                for event in events:
                    self._add(kind, bucket, event)

    def __bool__(self) -> bool:
        return any(self._events.values())

    def _add(self, kind: str, bucket: Bucket, event: Any) -> None:
        try:
            data, at = event["data"], millis_of(event["timestamp"], UTC)
            app = text_of(data, "status" if kind == PRESENCE else "app")
            view = View(
                _browser_of(bucket) if kind == TABS else app, text_of(data, "title"), text_of(data, "url")
            )
        except (InputError, KeyError, TypeError, AttributeError):
            self.unusable += 1
            return
        key, known = (
            (str(bucket.get("hostname")), at, view, is_set(data.get("incognito"))),
            self._events[kind],
        )
        known[key] = max(known.get(key, at), at + length_of(event.get("duration")))

    def captures(self, bars: Callable[[View], bool]) -> Iterator[Capture]:
        """`bars` says which views may not be stored: a window that showed such a tab is private too."""
        away: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        for host, (shot, _, _) in self._of(PRESENCE):
            away[host] += [(shot.at, shot.until)] * (shot.view.app == "afk")
        absences = defaultdict(lambda: Gaps(()), {host: Gaps(spans) for host, spans in away.items()})
        windows = self._of(WINDOWS)
        tabs = [tab._replace(private=tab.private or bars(tab.shot.view)) for _, tab in self._of(TABS)]
        shown = _Tabs(tabs)
        for host, window in windows:
            if window.shot.view.app.strip() and window.shot.view.app.casefold() not in _LOCKED:
                judged = window._replace(private=window.private or bars(window.shot.view))
                for part in shown.within(judged):
                    yield from (part._replace(shot=shot) for shot in absences[host].outside(part.shot))
        # Where no window watcher ran, the tabs are all there is.
        watched = [(window.shot.at - _LAG, window.shot.until + _LAG) for _, window in windows]
        known = Gaps([*watched, *(span for spans in away.values() for span in spans)])
        yield from (tab._replace(shot=shot) for tab in tabs for shot in known.outside(tab.shot))

    def _of(self, kind: str) -> list[tuple[str, Capture]]:
        events = self._events[kind].items()
        return [
            (host, Capture(Shot(at, until, view), private)) for (host, at, view, private), until in events
        ]


class _Tabs:
    def __init__(self, tabs: Iterable[Capture]) -> None:
        self._tabs = sorted(tabs)
        self._starts = [tab.shot.at for tab in self._tabs]
        self._reach = list(accumulate((tab.shot.until for tab in self._tabs), max))
        self._private_titles = {tab.shot.view.title for tab in self._tabs if tab.private} - {""}

    def within(self, window: Capture) -> Iterator[Capture]:
        """A tab goes on being reported while its browser is in the background, so the window decides."""
        at, until, view = window.shot
        if window.private or not _is_browser(view.app):
            yield window
            return
        is_private = not self._private_titles.isdisjoint(_page_titles(view.title))
        covered = []
        for tab in self._tabs[bisect_left(self._reach, at) : bisect_right(self._starts, until)]:
            start, end = max(at, tab.shot.at), min(until, tab.shot.until)
            if end - start > min(_LAG, (until - at) // 2):
                covered.append((start, end))
                is_private |= tab.private
                yield tab._replace(shot=Shot(start, end, tab.shot.view._replace(app=view.app)))
        yield from (Capture(shot, is_private) for shot in Gaps(covered).outside(window.shot))


def _page_titles(window_title: str) -> Iterator[str]:
    """A browser puts its own name, and perhaps a profile's, after the page's."""
    yield window_title
    yield from (
        window_title[: place - 1] for place, mark in enumerate(window_title) if mark in "-–—" and place
    )


def _is_browser(app: str) -> bool:
    name = app.casefold().removesuffix(".exe")
    return name in _SHORT_NAMED_BROWSERS or any(browser in name for browser in _BROWSERS)


def _browser_of(bucket: Bucket) -> str:
    """From an id such as aw-watcher-web-firefox_laptop."""
    name = str(bucket.get("id")).partition("aw-watcher-web-")[2].partition("_")[0]
    return name.capitalize() or "Browser"
