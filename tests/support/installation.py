"""A temporary data home with one mail folder, driven as its operator would drive it."""

import contextlib
import importlib
import io
import itertools
import json
import os
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from cos_assets import stages
from cos_assets.cli import main
from resources.config import set_values
from resources.home import Home
from resources.new_home import create_home
from resources.processes import Failure
from tests.support.messages import OPERATOR

NOW = datetime(2026, 7, 29, 7, 30, tzinfo=UTC)
WORK_DOMAIN = "employer.example"
_WORK = {
    "collector": "collect",
    "rule_engine": "apply_rules",
    "enricher": "enrich",
    "verifier": "verify",
    "publisher": "publish_brief",
}


def in_this_process(worker, task):
    """Does a stage's real work without the cost of a process."""
    module = importlib.import_module(worker.module)
    try:
        getattr(module, _WORK[worker.module.rpartition(".")[2]])(task)
    except Exception as error:
        return Failure.of(error)
    return None


class Installation:
    def __init__(self, root):
        self.home = Home(root / "home")
        self.mailbox = root / "mail"
        self.mailbox.mkdir(parents=True)
        self._serial = itertools.count()
        values = {"timezone": "Australia/Sydney", "addresses": [OPERATOR], "work.domains": [WORK_DOMAIN]}
        create_home(self.home, values | {"sources.local": {"kind": "mail-folder", "path": str(self.mailbox)}})

    def configure(self, **values):
        """`configure(horizons__act=3)` sets horizons.act."""
        set_values(self.home, {key.replace("__", "."): value for key, value in values.items()})

    def use_imap(self, server):
        source = server.source().model_dump(exclude_defaults=True)
        self.configure(sources__local=None, sources__personal=source, addresses=[OPERATOR, server.user])

    def deliver(self, raw, folder=""):
        path = self.mailbox / folder / f"{next(self._serial):05}.eml"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(raw)
        return path

    def run(self, at=NOW, launch=in_this_process, **how):
        """Every stage, without Dagster. Returns latest.json."""
        with stages.begin(self.home, at, **how) as task:
            stages.run_directly(task, launch)
        return self.latest()

    def run_graph(self, at=NOW, **how):
        from cos_assets.launch import launch_brief
        from resources.no_send import sending_code

        list(sending_code(self.home, None, None))  # once here, and not by every home's publisher
        launch_brief(self.home, at, **how)
        return self.latest()

    def cos(self, *arguments):
        """The command, in this process. Returns its exit_code, stdout and stderr."""
        out, err, status = io.StringIO(), io.StringIO(), 0
        with (
            mock.patch.dict(os.environ, COS_HOME=str(self.home.root)),
            mock.patch.object(sys, "argv", ["cos", *map(str, arguments)]),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            try:
                main()
            except SystemExit as leaving:
                status = leaving.code or 0
        return SimpleNamespace(exit_code=status, stdout=out.getvalue(), stderr=err.getvalue())

    def installed_cos(self, *arguments, **environment):
        """The installed command, in a process of its own."""
        return subprocess.run(
            [Path(sys.executable).with_name("cos"), *map(str, arguments)],
            env={**os.environ, "COS_HOME": str(self.home.root), **environment},
            capture_output=True,
            text=True,
        )

    def latest(self):
        return json.loads(self.home.latest().read_text())

    def brief(self):
        return (self.home.export / self.latest()["brief"]["path"]).read_text()

    def warning_codes(self):
        return [warning["code"] for warning in self.latest()["warnings"]]

    def files_holding(self, text):
        """Every file of the home, Dagster's storage included, in which this text stands."""
        files = (path for path in self.home.root.rglob("*") if path.is_file())
        return [self.home.relative(path) for path in files if text.encode() in path.read_bytes()]
