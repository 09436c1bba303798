"""Which reader an activity source gets."""

from pathlib import Path

from resources.activity.folder import FrameFolder
from resources.activity.server import ActivityWatchServer
from resources.sources import Assignment, Reader
from rules.activity.records import ACTIVITY
from rules.records.coverage import SourceReport


def configured(assignment: Assignment) -> Reader:
    return ActivityWatchServer(assignment) if assignment.source.host else FrameFolder(assignment)


class DroppedFrames(FrameFolder):
    """What was posted to the drop endpoint."""

    def places(self) -> list[Path]:
        return [folder for folder in [self.job.home.drop(ACTIVITY)] if folder.is_dir()]

    def probe(self) -> SourceReport:
        return SourceReport(source=self.job.name, probe="the drop folder")
