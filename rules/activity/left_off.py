"""Where the operator left off: the last thing in each session. It says when, never how long."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo

from rules.activity.records import Seen, Session
from rules.plain_text import one_line
from rules.records.base import Instant, Record


class Place(Record):
    session_id: str
    at: Instant
    app: str
    title: str
    url: str = ""
    frame_id: str

    def line(self, zone: tzinfo) -> str:
        """With no address, since it goes into the brief."""
        moment = self.at.astimezone(zone)
        app = "" if self.app.casefold() in self.title.casefold() else f" ({one_line(self.app, 30)})"
        return f"{one_line(self.title, 80)}{app}, {moment:%a} {moment.day} {moment:%b %H:%M}"


def left_off(sessions: Sequence[Session], about: str = "") -> Iterator[Place]:
    """Newest first, each title once. With `about`, only where all its words stand."""
    words, told = about.casefold().split(), set()
    for session in reversed(sessions):
        shown = (*session.titles, *session.urls, *session.excerpts) if words else session.titles
        matching = [
            seen for seen in shown if all(word in f"{seen.text} {seen.app}".casefold() for word in words)
        ]
        last = max(matching, key=lambda seen: (seen.last_at, seen in session.titles, seen.at), default=None)
        if last and last.text not in told:
            told.add(last.text)
            yield _place(session, last)


def _place(session: Session, last: Seen) -> Place:
    urls = (url.text for url in session.urls if (url.last_at, url.app) == (last.last_at, last.app))
    return Place(
        session_id=session.id,
        at=last.last_at,
        app=last.app,
        title=last.text,
        url=next(urls, ""),
        frame_id=last.frame_id,
    )
