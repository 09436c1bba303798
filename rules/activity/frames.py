"""Frames in the light form that they are worked on in, and the envelope that stores a batch of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from rules.activity.records import ACTIVITY
from rules.records.base import Record, sha256
from rules.records.envelope import Citation, Envelope

SECOND = 1000  # instants are milliseconds since 1970 here, as there are hundreds of thousands
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
_BATCH = 1000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


class View(NamedTuple):
    """What was on the screen."""

    app: str
    title: str = ""
    url: str = ""
    text: str = ""


class Shot(NamedTuple):
    """A view, and when it was there."""

    at: int
    until: int
    view: View

    @property
    def id(self) -> str:
        """It starts with its instant, which says in what batch to look."""
        return f"f{self.at:x}-{_view_digest(self.view)}"


@lru_cache(maxsize=4096)
def _view_digest(view: View) -> str:
    return sha256("\0".join(view))[:10]


def instant_of_id(frame_id: str) -> int | None:
    try:
        return int(frame_id.removeprefix("f").partition("-")[0][:12], 16)
    except ValueError:
        return None


def to_millis(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def to_instant(millis: int) -> datetime:
    return _EPOCH + millis * _MILLISECOND


class Batch(Record):
    """Most frames repeat a view, so each view is written once."""

    views: tuple[tuple[str, str, str, str], ...] = ()
    frames: tuple[tuple[int, int, int], ...] = ()  # when, for how many milliseconds, and which view
    tombstones: tuple[str, ...] = ()  # the ids of the frames that expired

    @classmethod
    def of(cls, shots: Iterable[Shot], tombstones: Iterable[str] = ()) -> "Batch":
        views: dict[View, int] = {}
        frames = tuple((at, until - at, views.setdefault(view, len(views))) for at, until, view in shots)
        return cls(views=tuple(views), frames=frames, tombstones=tuple(tombstones))

    def shots(self) -> list[Shot]:
        views = [View(*view) for view in self.views]
        return [Shot(at, at + length, views[number]) for at, length, number in self.frames]


class FramesEnvelope(Envelope):
    """Frames of one source that began within one hour of the clock."""

    first: int
    last: int  # the end of the frame that ends last
    content: Batch

    def citation(self) -> Citation:
        return Citation(
            source_id=self.source_id,
            subject="Frames of activity",
            sender=self.account_alias,
            received_at=self.observed_at,
            sent_at=self.source_time,
            account=self.account_alias,
        )

    def quotable(self) -> str:
        return "\n".join(dict.fromkeys(field for view in self.content.views for field in view))


def enveloped(shots: Iterable[Shot], source: str, run_id: str, at: datetime) -> Iterator[FramesEnvelope]:
    hours: defaultdict[int, list[Shot]] = defaultdict(list)
    for shot in sorted(dict.fromkeys(shots)):  # a set would undo the order that they mostly come in
        hours[shot.at // HOUR].append(shot)
    for hour in hours.values():
        for start in range(0, len(hour), _BATCH):
            part = hour[start : start + _BATCH]
            batch = Batch.of(part)
            digest = sha256(batch.model_dump_json())
            yield FramesEnvelope(
                source_id=f"{ACTIVITY}:{digest[:24]}",
                provider=ACTIVITY,
                account_alias=source,
                observed_at=at,
                source_time=to_instant(part[0].at),
                content_hash=digest,
                collection_id=run_id,
                first=part[0].at,
                last=max(shot.until for shot in part),
                content=batch,
            )
