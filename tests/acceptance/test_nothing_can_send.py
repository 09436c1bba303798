"""Nothing that is installed can send, and the stages that hold mail have nowhere to send it."""

import json
import os
import socket
import sys
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import pytest

from cos_assets import stages
from cos_assets.children.readiness import scan_ahead
from resources import no_send
from resources.confinement import landlock
from rules.records.run import Breach, Stage
from tests.support.installation import NOW
from tests.support.messages import message
from tests.support.planted_packages import plant

needs_landlock = pytest.mark.skipif(landlock.version() < 4, reason="no Landlock with ports here")

# Stands in for a stage: it notes what it can reach, and then does that stage's real work.
WAYWARD_STAGE = """
from pathlib import Path
from cos_assets.children.task import Task
from cos_assets.doctor.trial import Reach, attempt
from resources.processes import serve
from tests.support.installation import in_this_process
from cos_assets.stages import Worker

def work(task):
    reached = attempt(Reach.model_validate_json({asked!r}))
    (task.home.var / "{stage}.json").write_text(reached.model_dump_json())
    assert in_this_process(Worker("", "{module}", "", ""), task) is None

serve(Task, work)
"""


def test_the_installed_product_has_no_way_to_send():
    assert no_send.scan() == []


def test_the_scan_reads_our_modules_and_really_reads_dependencies(tmp_path, monkeypatch):
    (tmp_path / "sensors").mkdir()
    (tmp_path / "sensors" / "__init__.py").write_text("import smtplib")
    plant(tmp_path, "segno", source="from twilio.rest import Client")
    monkeypatch.delitem(sys.modules, "sensors", raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    assert no_send.described(no_send.scan()) == "sensors/__init__.py imports smtplib; segno.py imports twilio"


def test_an_upgrade_that_can_send_is_a_warning_in_every_brief_until_it_is_undone(
    installation, tmp_path, monkeypatch
):
    installation.run()
    assert "can_send" not in installation.warning_codes()
    with monkeypatch.context() as upgraded:
        plant(tmp_path / "site", "segno", version="99.1", source="import smtplib")
        upgraded.syspath_prepend(tmp_path / "site")
        for _ in range(2):
            installation.run()
            assert "segno.py imports smtplib" in " ".join(installation.brief().split())
    installation.run()
    assert "can_send" not in installation.warning_codes()


def test_a_pass_is_remembered_for_those_versions(installation, monkeypatch):
    installation.run()
    remembered = json.loads(installation.home.last_no_send_scan.read_text())["versions"]
    assert remembered["personal-cos"] == metadata.version("personal-cos")
    monkeypatch.setattr(no_send, "_scan_once", None)
    assert installation.run()["warnings"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="there are workers only on Linux")
@pytest.mark.parametrize("breaches", [[], [Breach(subject="segno.py", reason="imports smtplib")]])
def test_a_scan_made_ahead_of_the_first_brief_settles_only_a_pass(installation, monkeypatch, breaches):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    monkeypatch.setattr(no_send, "_scan_once", lambda _: breaches)
    assert scan_ahead(installation.home)()
    assert installation.home.last_no_send_scan.exists() != bool(breaches)
    installation.run()
    assert ("can_send" in installation.warning_codes()) == bool(breaches)


@needs_landlock
def test_in_a_real_run_only_the_collector_reaches_the_server_and_the_password(
    installation, dovecot, tmp_path, monkeypatch
):
    installation.use_imap(dovecot)
    source = dovecot.source()
    password, injected = installation.home.root / "mail.key", tmp_path / "credentials" / "imap-personal"
    injected.parent.mkdir()
    for copy in (password, injected):
        copy.write_bytes(Path(source.password_file).read_bytes())
    installation.configure(sources__personal__password_file=str(password))
    dovecot.deliver(message("Payment failed", text="Your payment of $84.20 failed."), "INBOX", NOW)
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(injected.parent))
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:{Path(__file__).parents[2]}")

    with socket.create_server(("127.0.0.1", 0)) as elsewhere:
        files = [str(password), str(injected)]
        asked = json.dumps({"tcp": [source.port, elsewhere.getsockname()[1]], "files": files})
        for stage, worker in stages.WORKERS.items():
            code = WAYWARD_STAGE.format(asked=asked, stage=stage, module=worker.module)
            (tmp_path / f"wayward_{stage}.py").write_text(code)
            monkeypatch.setitem(stages.WORKERS, stage, replace(worker, module=f"wayward_{stage}"))
        latest = installation.run(launch=stages.in_child)

    reached = {stage: json.loads((installation.home.var / f"{stage}.json").read_text()) for stage in Stage}
    assert reached.pop(Stage.SOURCE) == {"tcp": [source.port], "udp": [], "files": files}
    assert list(reached.values()) == [{"tcp": [], "udp": [], "files": []}] * 4
    assert (latest["coverage_confirmed"], latest["counts"]["act"], latest["warnings"]) == (True, 1, [])
