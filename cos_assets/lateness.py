"""The inspections that account for runs which were missed, or began and never published."""

from collections.abc import Iterator
from itertools import takewhile

from resources.home import Home
from resources.publications import last_publication
from resources.recent_runs import attempts, published_runs
from rules.gaps import gap_notice, unfinished_notice
from rules.records.base import Notice
from rules.records.run import Run
from rules.records.settings import Settings


def missed_runs(home: Home, settings: Settings, run: Run) -> Iterator[Notice]:
    last = last_publication(home)
    if last and (notice := gap_notice(settings, published_runs(home), last.stale_after, run)):
        yield notice


def unfinished_runs(home: Home, settings: Settings, run: Run) -> Iterator[Notice]:
    """This run holds the lock, so none of the others is still going."""
    # Under an executor with a process for each step, one run's steps share only the ending of their ids.
    ending = run.run_id.rpartition("-")[2]
    others = (
        each for each in attempts(home, published_runs(home), run.at) if not each.run_id.endswith(ending)
    )
    if notice := unfinished_notice(settings, list(takewhile(lambda each: not each.published, others))):
        yield notice
