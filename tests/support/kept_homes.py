"""The homes under fixtures/homes/, each written by one release.

`python -m tests.support.kept_homes NAME` writes one with the code that is checked out. Never replace one.
"""

import contextlib
import json
import sys
import tarfile
import tempfile
from datetime import timedelta
from pathlib import Path

from tests.support.installation import NOW, Installation
from tests.support.messages import message

HOMES = Path(__file__).parents[2] / "fixtures" / "homes"
LAST_RUN = NOW + timedelta(days=1)
REPORTS = ("items --all", "memory list", "contact list", "receipts", "questions")


def unpack(archive, folder):
    """Its sources' paths are relative, so `folder` has to be the working directory."""
    with tarfile.open(archive) as packed:
        packed.extractall(folder, filter="data")
    return _installation_in(folder)


def _installation_in(folder):
    from resources.home import Home

    installation = Installation.__new__(Installation)
    installation.home, installation.mailbox = Home(folder / "home"), folder / "home" / "sample-mailbox"
    return installation


def _write(installation):
    from cos_assets.cli import demo

    getattr(demo, "furnish_week", demo.furnish)(installation.home, NOW)
    providers = installation.home.config_file("providers")
    providers.write_text(providers.read_text().replace(f"{Path.cwd()}/", ""))
    at = ("--at", NOW.isoformat())
    installation.cos("remember", "Driving licence expires 3 March 2027, kept in my wallet", *at)
    installation.cos("contact", "add", "ann@postbox.example", "--tier", "direct")
    first, second, *_ = installation.run(NOW)["items"]
    installation.cos("done", first["id"], *at)
    installation.cos("snooze", second["id"], "--until", "2026-08-10", *at)
    late = message("Your phone bill", "Amount due: AUD 35.00\nDue date: 4 August 2026", date=NOW)
    (installation.mailbox / "late.eml").write_bytes(late)
    installation.run(LAST_RUN)
    installation.cos("evaluate", "daily", "--at", LAST_RUN.isoformat())
    return {each: json.loads(installation.cos(*each.split(), "--json").stdout) for each in REPORTS}


def _anonymous(entry):
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return None if entry.name in ("home/var", "home/state/locks", "home/state/secrets") else entry


if __name__ == "__main__":
    target = HOMES / f"{sys.argv[1]}.tar.xz"
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        Path("reports.json").write_text(json.dumps(_write(_installation_in(Path.cwd())), indent=1))
        with tarfile.open(target, "x:xz") as packed:
            for name in ("home", "reports.json"):
                packed.add(name, filter=_anonymous)
