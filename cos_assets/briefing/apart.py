"""The one line that a brief has for a domain which runs apart from it, if something is wrong there."""

from collections.abc import Iterator

from cos_assets.domains import apart_domains
from resources.apart import last_run
from resources.home import Home
from resources.publications import receipts
from resources.recent_runs import is_locked
from rules.gaps import local_time
from rules.records.base import Notice
from rules.records.run import Run
from rules.records.settings import Settings


def other_jobs(home: Home, settings: Settings, run: Run) -> Iterator[Notice]:
    for domain in apart_domains(settings, home):
        last = last_run(home, domain.name)
        if last is None or is_locked(home, domain.name):
            continue
        # Going by the brief before this one, since a machine that was off catches up with its brief first.
        before = receipts(home).last()
        if last.problems:
            text = f"{domain.label} is not up to date. {last.problems[0].text}"
            yield Notice(code=f"{domain.name}_failed", text=text)
        elif before and before.run.trigger != "manual" and before.run.at - last.at > domain.max_source_age:
            text = f"{domain.label} was last read {local_time(settings, last.at)}. Run: cos reconcile"
            yield Notice(code="stale", text=text)
