"""Whether briefs keep coming and are kept safe: clock, disk, daemon, last brief, backups and updates."""

import ctypes
import getpass
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from cos_assets.doctor.checkup import Checkup, Diagnosis, advice, ok, problem
from cos_assets.domains import enabled_domains
from resources.artefacts import file_fault
from resources.backups.records import Outcome, last_backup, last_restore_test
from resources.confinement.libc import call
from resources.disk import low_disk_notices, space
from resources.home import Home
from resources.publications import receipts
from resources.recent_runs import is_locked
from resources.services.installing import Init, carry_out, init_system, installed
from resources.services.plan import Plan
from resources.services.systemd import Systemd
from resources.updates import installed_version, last_check
from rules.plain_text import counted, megabytes
from rules.records.publication import Publication
from rules.records.run import Run

_CLOCK_SLACK = timedelta(minutes=5)
_UNSYNCHRONIZED = 5  # the kernel's TIME_ERROR
_OLD_BACKUP = timedelta(days=30)
_LINGERERS = Path("/var/lib/systemd/linger")
_START = "Run: cos service install --now"


def clock(checkup: Checkup) -> Iterator[Diagnosis]:
    last, now = (
        receipts(checkup.home).last(),
        f"It is {checkup.local(checkup.at)} in {checkup.settings.timezone}",
    )
    if last and last.run.at > checkup.at + _CLOCK_SLACK:
        text = f"{now}, which is before the last brief, of {checkup.local(last.run.at)}."
        yield problem(text, "Set the clock if it is wrong, then run: cos run")
    elif _drifting():
        yield advice(f"{now}, and nothing keeps the clock right.", "Run: timedatectl set-ntp true")
    else:
        yield ok(f"{now}.")


def disk(checkup: Checkup) -> Iterator[Diagnosis]:
    home = checkup.home
    closed = [
        path
        for path in (home.root, *home.written_by_stages)
        if path.exists() and not os.access(path, os.W_OK)
    ]
    if closed:
        yield problem(
            f"{closed[0]} can't be written.", "Give it back to this user, or mount its disk writable."
        )
    notices = list(low_disk_notices(home, checkup.settings, Run(run_id="doctor", at=checkup.at)))
    for notice in notices:
        yield problem(notice.text) if notice.code == "disk_full" else advice(notice.text)
    if not notices:
        yield ok(f"{megabytes(space(home).free)} free.")


def daemon(checkup: Checkup) -> Iterator[Diagnosis]:
    init, running = installed_service(checkup.home), is_locked(checkup.home, "up")
    if init is None:
        state = (
            "is running, but nothing will start it again"
            if running
            else "is not running, so no brief comes by itself"
        )
        yield advice(f"cos up {state}.", _START)
        return
    fix = f"{_START} --system" if init.system else _START
    yield (
        ok("cos up is running.") if running else problem("The service is installed, but is not running.", fix)
    )
    if installed(init, init.folder) != init.files(
        Plan.of(checkup.home, checkup.settings, system=init.system)
    ):
        yield advice("The service's files no longer match the settings or this cos.", fix)
    if running and carry_out([init.reconciler_query()]):
        yield advice("The hourly reconciler was not found running.", fix)
    if init == Systemd(system=False) and not (_LINGERERS / getpass.getuser()).exists():
        yield advice("The service stops when you log out.", "Run: loginctl enable-linger")


def last_brief(checkup: Checkup) -> Iterator[Diagnosis]:
    home = checkup.home
    if not (home.latest().exists() or receipts(home).last()):
        yield advice("No brief has been published yet.", "Run: cos run")
        return
    try:
        latest = Publication.model_validate_json(home.latest().read_bytes())
    except (OSError, ValueError):
        yield problem("export/latest.json is missing or damaged.", "Run: cos run")
        return
    made = f"The last brief, of {checkup.local(latest.published_at)},"
    patience = min(
        (each.max_source_age for each in enabled_domains(checkup.settings, home)), default=timedelta.max
    )
    if file_fault(home, home.export / latest.brief.path, latest.brief.sha256):
        yield problem(f"{made} is missing or was changed.", "Run: cos verify, and then: cos run")
    elif latest.stale_after < checkup.at:
        yield problem(
            f"{made} should have been followed by {checkup.local(latest.stale_after)}.", "Run: cos run"
        )
    elif latest.emergency:
        yield problem(f"{made} was an emergency brief.", "Read its warnings, then run: cos run")
    elif latest.covered_through and checkup.at - latest.covered_through > patience:
        text = f"Mail was last read in full at {checkup.local(latest.covered_through)}."
        yield problem(text, "Mend any source named above, then run: cos run")
    elif latest.warnings:
        text = f"{made} had {counted(len(latest.warnings), 'warning')}."
        yield advice(text, f"Read {home.latest('txt')}")
    else:
        yield ok(f"{made} is intact and current.")


def backup(checkup: Checkup) -> Iterator[Diagnosis]:
    made, tested, wanted = (
        last_backup(checkup.home),
        last_restore_test(checkup.home),
        checkup.settings.backups,
    )
    fix = "Run: cos backup export PATH"
    if made is None:
        regular = "" if wanted.folder else ", or for regular ones: cos config set backups.folder FOLDER"
        yield advice("No backup has been made.", fix + regular)
        return
    age = checkup.at - made.made_at
    text = f"The last backup is {counted(max(age.days, 0), 'day')} old."
    if tested and tested.backup == made and not tested.passed:
        # One that was made by hand may have been carried elsewhere on purpose.
        lost = tested.outcome is Outcome.GONE and not wanted.folder
        yield (advice if lost else problem)(tested.text, fix)
    elif wanted.folder and age.days > 2 * wanted.every_days:
        yield problem(
            f"{text} One is due every {counted(wanted.every_days, 'day')}.", f"Check {wanted.folder}. {fix}"
        )
    else:
        yield advice(text, fix) if age > _OLD_BACKUP and not wanted.folder else ok(text)


def updates(checkup: Checkup) -> Iterator[Diagnosis]:
    check, ours = last_check(checkup.home, checkup.settings), f"This is cos {installed_version()}"
    if check is None:
        yield ok(
            f"{ours}. The update check {'has not run yet' if checkup.settings.updates.url else 'is off'}."
        )
    elif check.fault:
        yield advice(f"The update check failed: {check.fault}.", "Check the setting updates.url.")
    elif check.found_newer:
        yield advice(f"{ours}, and {check.newest} is out.", "Upgrade when it suits you.")
    else:
        yield ok(f"{ours}, the newest as of {checkup.local(check.at)}.")


def installed_service(home: Home) -> Init | None:
    """The one that keeps this home running. A machine may have another for another home."""
    candidates = (init_system(), Systemd(system=True))
    return next(
        (
            init
            for init in candidates
            if any(init.runs(home, text) for text in installed(init, init.folder).values())
        ),
        None,
    )


def _drifting() -> bool:
    """A request of all zeros changes nothing. macOS has no such call, and keeps time by default."""
    with suppress(OSError, AttributeError):
        return call("adjtimex", ctypes.create_string_buffer(512)) == _UNSYNCHRONIZED
    return False
