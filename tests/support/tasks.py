"""Running tasks quickly, and reading the inbox that they fill."""

import json

from cos_assets.tasks import watchdogs
from resources.tasks.script import run_script
from tests.support.installation import NOW


def scripts_in_this_process(monkeypatch):
    """The real script, without the cost of the confined process around it."""
    monkeypatch.setattr(
        watchdogs, "ask_child", lambda _, ask, *__, **___: run_script(ask.command, ask.seconds, ask.folder)
    )


def add_script(installation, source, *options, name="check"):
    options = options or ("--every", "1h")
    added = installation.cos("task", "add", name, *options, "--at", NOW.isoformat(), "--", "sh", "-c", source)
    assert added.exit_code == 0, added.stderr


def run_task(installation, name="check", at=NOW):
    return json.loads(installation.cos("task", "run", name, "--json", "--at", at.isoformat()).stdout)


def unread(installation, kind=None):
    rows = json.loads(installation.cos("inbox", "list", "--json").stdout)
    return [row for row in rows if kind in (None, row["kind"])]
