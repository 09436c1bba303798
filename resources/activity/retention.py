"""Expiring frames, if the operator has set a period. A session's frames go together, and its event stays."""

from datetime import datetime

from resources import layout
from resources.activity.timeline import Timeline, expired_sessions, verifications, with_timeline
from resources.artefacts import Artefact, Chain
from resources.files import clear_unfinished
from resources.home import Home
from resources.tombstones import entomb
from rules.activity.frames import DAY, Batch, FramesEnvelope, to_millis
from rules.activity.records import ACTIVITY, Cut
from rules.records.run import Stage, chain_name
from rules.records.settings import Settings


def expire(home: Home, settings: Settings, at: datetime) -> int:
    """Call with the domain's lock held. Returns how many frames expired."""
    if not (settings.activity.retention_days and verifications(home).head()):
        return 0
    cutoff = (to_millis(at) // DAY - settings.activity.retention_days) * DAY  # so it is done once a day
    return with_timeline(home, settings, lambda timeline: _expire(home, timeline, cutoff, at))


def _expire(home: Home, timeline: Timeline, cutoff: int, at: datetime) -> int:
    if not timeline.files_with_frames_before(cutoff):
        return 0
    sessions = timeline.sessions()
    edge = min([cutoff, *(to_millis(each.start) for each in sessions if to_millis(each.end) >= cutoff)])
    expired_sessions(home).append(
        *(
            each.model_copy(update={"excerpts": (), "expired": True, "cut": each.cut or Cut.IDLE})
            for each in sessions
            if to_millis(each.start) < edge
        )
    )
    files = timeline.files_with_frames_before(edge)
    sources = Chain(home, chain_name(Stage.SOURCE, ACTIVITY)).after(None)
    return sum(
        _expire_in(each, edge, at) for each in sources if f"{each.ref.path}/{layout.ENVELOPES}" in files
    )


def _expire_in(source: Artefact, edge: int, at: datetime) -> int:
    if source.damage():  # writing it again would make the damage look sound
        return 0
    clear_unfinished(source.folder)  # a killed expiry's copy holds the frames that were to stay then
    lines, expired = [], 0
    for envelope in source.records(layout.ENVELOPES, FramesEnvelope):
        shots = envelope.content.shots()
        gone = {shot for shot in shots if shot.at < edge and shot.until <= edge}
        ids = [*envelope.content.tombstones, *(shot.id for shot in sorted(gone))]
        remains = Batch.of((shot for shot in shots if shot not in gone), ids)
        lines.append(envelope.model_copy(update={"content": remains}).model_dump_json() + "\n")
        expired += len(gone)
    if expired:
        path, sealed = source.folder / layout.ENVELOPES, source.manifest.outputs[layout.ENVELOPES]
        entomb(source.home, path, sealed, "".join(lines).encode(), expired, at)
    return expired
