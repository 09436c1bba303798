import json
import os
import signal
import subprocess
import sys

import pytest
from filelock import FileLock

from resources.processes import run_child
from rules.records.base import Notice

CHILD = """
import json, os, pathlib, sys, time
from filelock import FileLock
from resources.processes import serve
from rules.records.base import Notice

def work(request):
    {body}

serve(Notice, work)
"""


@pytest.fixture
def child(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return lambda body: (tmp_path / "planted.py").write_text(CHILD.format(body=body))


def test_a_child_inherits_no_secret_of_the_environment(child, tmp_path, monkeypatch):
    monkeypatch.setenv("MAIL_PASSWORD", "hunter2")
    child("pathlib.Path(request.text).write_text(json.dumps(dict(os.environ)))")
    assert run_child("planted", Notice(code="", text=str(tmp_path / "seen")), 60) is None
    seen = json.loads((tmp_path / "seen").read_text())
    assert "PATH" in seen and "MAIL_PASSWORD" not in seen


def test_a_crash_is_reported_by_its_type_and_never_its_text(child):
    child("raise KeyError('words from a message')")
    failure = run_child("planted", Notice(code="", text=""), 60)
    assert "KeyError" in failure.cause and "words" not in failure.model_dump_json()


def test_a_child_does_not_outlive_a_killed_parent(child, tmp_path):
    os.mkfifo(tmp_path / "lock.ready")
    child(
        "lock = FileLock(request.text); lock.acquire(); "
        "open(request.text + '.ready', 'w').close(); time.sleep(600)"
    )
    program = (
        "from resources.processes import run_child; from rules.records.base import Notice; "
        f"run_child('planted', Notice(code='', text={str(tmp_path / 'lock')!r}), 600)"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as parent:
        (tmp_path / "lock.ready").read_text()
        parent.send_signal(signal.SIGKILL)
    with FileLock(tmp_path / "lock", timeout=60) as lock:
        assert lock.is_locked


@pytest.mark.parametrize("module", ["collector", "rule_engine", "enricher", "verifier", "publisher"])
def test_no_stage_imports_dagster_or_pandas(module):
    program = (
        f"import sys, cos_assets.children.{module}; print(sorted({{'dagster', 'pandas'}} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
