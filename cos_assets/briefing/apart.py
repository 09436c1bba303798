"""What a brief says of a domain that runs apart from it: a line, if it is in trouble or is the only one."""

from collections.abc import Iterator

from cos_assets.domains import apart_domains, enabled_domains
from export.picture import DomainStatus
from resources.apart import last_run
from resources.artefacts import Chain
from resources.home import Home
from resources.publications import receipts
from resources.recent_runs import is_locked
from rules.gaps import local_time
from rules.records.base import Notice
from rules.records.run import Run, Stage, chain_name
from rules.records.settings import Settings


def other_jobs(home: Home, settings: Settings, run: Run) -> Iterator[Notice]:
    for domain in apart_domains(settings, home):
        last = last_run(home, domain.name)
        if is_locked(home, domain.name):
            continue
        if last is None:
            if not enabled_domains(settings, home):
                yield Notice(code="stale", text=f"{domain.label} has not been read yet. Run: cos reconcile")
            continue
        # Going by the brief before this one, since a machine that was off catches up with its brief first.
        before = receipts(home).last()
        if last.problems:
            text = f"{domain.label} is not up to date. {last.problems[0].text}"
            yield Notice(code=f"{domain.name}_failed", text=text)
        elif before and before.run.trigger != "manual" and before.run.at - last.at > domain.max_source_age:
            text = f"{domain.label} was last read {local_time(settings, last.at)}. Run: cos reconcile"
            yield Notice(code="stale", text=text)


def statuses_apart(home: Home, settings: Settings, run: Run) -> Iterator[DomainStatus]:
    """Coverage as their own jobs last proved it, for a brief that has no other domain to speak of."""
    for domain in apart_domains(settings, home):
        last = last_run(home, domain.name)
        verified = Chain(home, chain_name(Stage.VERIFICATION, domain.name)).head()
        if is_locked(home, domain.name):
            through = verified.manifest.run.at if verified else None
        else:
            through = last.at if last and not last.problems else None
        yield DomainStatus(
            label=domain.label,
            unchanged=domain.unchanged,
            confirmed=through is not None and run.at - through <= domain.max_source_age,
            covered_through=through and min(through, run.at),
            is_mail=False,
            is_slow=True,
            name=domain.name,
        )
