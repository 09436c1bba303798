"""The sessions, and the frames behind them. Only what the verifier has passed is here."""

from collections.abc import Iterable
from datetime import datetime

from resources.activity.guarding import privacy
from resources.activity.timeline import Timeline, verifications, with_timeline
from resources.apart import last_run
from resources.config import load_config
from resources.home import Home
from rules.activity.frames import MINUTE, View, instant_of_id, to_instant, to_millis
from rules.activity.privacy import Privacy
from rules.activity.records import ACTIVITY, Cut, Frame, Session


def sessions(home: Home, at: datetime | None = None) -> list[Session]:
    """Oldest first. The last is closed once the idle gap has passed, by `at` or else by the last run."""
    verified, looked = verifications(home).head(), last_run(home, ACTIVITY)
    if verified is None:
        return []
    settings = load_config(home).settings
    expired, found = with_timeline(home, settings, lambda timeline: (timeline.expired, timeline.sessions()))
    now = to_millis(at or (looked or verified.manifest.run).at)
    if found and now - to_millis(found[-1].end) > settings.activity.idle_minutes * MINUTE:
        found[-1] = found[-1].model_copy(update={"cut": Cut.IDLE})
    past = (_within_boundary(session, privacy(settings)) for session in expired)
    return sorted([*(session for session in past if session.apps), *found], key=lambda session: session.start)


def frame(home: Home, frame_id: str) -> Frame | None:
    return frames(home, [frame_id]).get(frame_id)


def frames(home: Home, frame_ids: Iterable[str]) -> dict[str, Frame]:
    """Many at once, by id. An id that no frame has is left out."""
    wanted = {frame_id: at for frame_id in frame_ids if (at := instant_of_id(frame_id)) is not None}
    if not wanted or verifications(home).head() is None:
        return {}
    settings = load_config(home).settings
    return with_timeline(home, settings, lambda timeline: _found(timeline, wanted, privacy(settings)))


def _found(timeline: Timeline, wanted: dict[str, int], guard: Privacy) -> dict[str, Frame]:
    found: dict[str, Frame] = {}
    instants = set(wanted.values())
    for batch in timeline.batches_at(instants):
        source = batch.account_alias
        for frame_id in wanted.keys() & batch.content.tombstones:
            at = to_instant(wanted[frame_id])
            found.setdefault(frame_id, Frame(id=frame_id, at=at, until=at, source=source, expired=True))
        for shot in batch.content.shots():
            if shot.at in instants and shot.id in wanted and not guard.bars(shot.view):
                at, until = to_instant(shot.at), to_instant(shot.until)
                if shot.id not in found or until >= found[shot.id].until:
                    found[shot.id] = Frame(
                        id=shot.id, at=at, until=until, source=source, **shot.view._asdict()
                    )
    return found


def _within_boundary(session: Session, guard: Privacy) -> Session:
    """An expired session can't be cut again when something becomes work, so that is taken out here."""
    return session.model_copy(
        update={
            "apps": tuple(app for app in session.apps if not guard.bars(View(app))),
            "titles": tuple(seen for seen in session.titles if not guard.bars(View(seen.app, seen.text))),
            "urls": tuple(seen for seen in session.urls if not guard.bars(View(seen.app, url=seen.text))),
        }
    )
