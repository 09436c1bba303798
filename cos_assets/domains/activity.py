"""What the operator chooses to share of their screen. It raises no item, and feeds the personal model."""

from datetime import datetime
from functools import lru_cache

from cos_assets.domains.declaration import Domain
from resources.activity.guarding import privacy
from resources.home import Home
from rules.activity.frames import FramesEnvelope
from rules.activity.judge import ActivitySurveyor
from rules.activity.privacy import secret_among
from rules.activity.records import ACTIVITY as NAME
from rules.activity.records import DROPPED
from rules.cadence import Every
from rules.records.settings import Settings

_secret_among = lru_cache(maxsize=4096)(secret_among)  # the verifier asks twice about each batch


def _work_breach(envelope: FramesEnvelope, settings: Settings) -> str | None:
    is_barred = privacy(settings).barred(envelope.content.views)
    return "it holds a window that is work or private" if is_barred else None


def _secret_breach(envelope: FramesEnvelope) -> str | None:
    kind = _secret_among(envelope.content.views)
    return f"a frame holds {kind}" if kind else None


def _tidy_up(home: Home, settings: Settings, at: datetime) -> None:
    from resources.activity.upkeep import tidy_up

    tidy_up(home, settings, at)


ACTIVITY = Domain(
    name=NAME,
    label="Activity",
    envelope=FramesEnvelope,
    readers={
        NAME: "resources.activity.readers:configured",
        DROPPED: "resources.activity.readers:DroppedFrames",
    },
    load_judge=lambda settings, _pack: (ActivitySurveyor(settings), ()),
    work_breach=_work_breach,
    secret_breach=_secret_breach,
    max_source_age=Every.DAY.longest_gap,
    unchanged="Activity: nothing new.",
    blast_radius="Reads files, or ActivityWatch on this machine, and writes only inside the data home.",
    has_own_records=lambda home: home.drop(NAME).is_dir(),
    cadence=Every.DAY,
    apart=True,
    after_run=_tidy_up,
    own_files=lambda home: [home.drop(NAME)],
)
