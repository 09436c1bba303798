"""A frame as it was seen, and the session that a run of frames is reduced to."""

from enum import StrEnum

from pydantic import Field

from rules.records.base import Instant, Record

ACTIVITY = "activity"
DROPPED = f"{ACTIVITY}.facts"  # the source that is the drop folder


class Frame(Record):
    """One look at the screen, after redaction. Of an expired frame only its tombstone is left."""

    id: str
    at: Instant
    until: Instant  # later than `at` only if the source knows how long the window stayed
    source: str
    app: str = ""
    title: str = ""
    url: str = ""  # with no sign-in, query or fragment
    text: str = ""
    expired: bool = False


class Seen(Record):
    """A title, an address or a line of text, which stands word for word in the frame named."""

    text: str
    app: str
    frame_id: str  # the session's first frame that shows it
    at: Instant
    last_at: Instant


class Cut(StrEnum):
    """Why a session ended."""

    IDLE = "idle"
    SWITCH = "switch"
    LENGTH = "length"


class Session(Record):
    """The event that a session's frames are reduced to. Everything in it is in the order first seen."""

    schema_name: str = Field("activity-session/v1", alias="schema")
    id: str  # follows from its start, so it stays as the session grows
    start: Instant
    end: Instant
    apps: tuple[str, ...]
    cut: Cut | None = None  # None while it may still grow
    digest: str  # changes when its bounds, apps or content do, and not when it closes or expires
    titles: tuple[Seen, ...] = ()
    urls: tuple[Seen, ...] = ()
    excerpts: tuple[Seen, ...] = ()
    expired: bool = False  # its frames are gone, and its excerpts with them

    @property
    def closed(self) -> bool:
        """A late frame can still change a closed session. Its digest then changes."""
        return self.cut is not None
