"""Activity raises no item. Its survey gives the week's first brief a few lines on where things were left."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import islice
from typing import ClassVar

from rules.activity.cutting import cut_sessions
from rules.activity.frames import DAY, HOUR, FramesEnvelope
from rules.activity.left_off import Place, left_off
from rules.activity.records import ACTIVITY
from rules.cadence import Every
from rules.plain_text import one_line
from rules.records.survey import Bulletin, Survey
from rules.surveyor import Surveyor

HEADING = "Where you left off"
_LINES = 3
_LAST_HOURS = 8  # of those with any frame, however long ago
_STALE = timedelta(days=14)
_WEEK = timedelta(days=7)


class ActivitySurveyor(Surveyor[FramesEnvelope]):
    domain = ACTIVITY
    version = "activity-v1"
    rules: ClassVar[dict[str, str]] = {"record_read": "Frames of activity were stored."}

    def survey(self, envelopes: Sequence[FramesEnvelope], today: date) -> Survey:
        # A frame from a clock that ran ahead must not push the real ones out.
        horizon = (today - date(1970, 1, 1)).days * DAY + 2 * DAY
        hours = sorted({each.first // HOUR for each in envelopes if each.first < horizon})[-_LAST_HOURS:]
        recent = (each for each in envelopes if each.first // HOUR in hours)
        sessions = cut_sessions(
            (shot for each in recent for shot in each.content.shots()), self.settings.activity
        )
        places = list(islice(left_off(sessions), _LINES))
        monday = Every.WEEK.period_start(today)
        return Survey(
            day=today,
            bulletins=tuple(
                filter(None, (self._bulletin(places, monday + _WEEK * ahead) for ahead in range(3)))
            ),
            spent=tuple(each.source_id for each in envelopes if each.first // HOUR < min(hours, default=0)),
        )

    def audit(self, survey: Survey, envelopes: Sequence[FramesEnvelope]) -> list[str]:
        """Each line is looked up in the frames themselves, with no session in between."""
        titles = tuple(
            {one_line(title, 80) for each in envelopes for _, title, _, _ in each.content.views if title}
        )
        lines = {line for bulletin in survey.bulletins for line in bulletin.lines}
        return ["a line names a window that no frame shows" for line in lines if not line.startswith(titles)]

    def _bulletin(self, places: Sequence[Place], monday: date) -> Bulletin | None:
        zone = self.settings.zone
        lines = tuple(
            place.line(zone) for place in places if monday - place.at.astimezone(zone).date() <= _STALE
        )
        if not lines:
            return None
        sunday = monday + timedelta(days=6)
        return Bulletin(
            key=f"left off {monday}",
            heading=HEADING,
            lines=lines,
            first_day=monday,
            last_day=sunday,
            once=True,
        )
