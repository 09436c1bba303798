import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from filelock import FileLock

from cos_assets.doctor.trial import Reach
from cos_assets.stages import WORKERS
from resources import processes
from resources.confinement import Confinement
from resources.forking import client
from resources.processes import ask_child, keep_ready
from rules.records.base import Notice
from tests.support.waiting import is_alive, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Children are forked only on Linux.")

# It evaluates the request's text. `state.IMPORTER` is the process that did the importing.
CHILD = """
import json, os, signal, sqlite3, sys, tempfile, time
from filelock import FileLock
import state
from cos_assets.doctor.trial import Reach, attempt
from resources.processes import serve
from rules.records.base import Notice

def spilled_to():
    database = sqlite3.connect(":memory:")
    database.executescript(
        "PRAGMA temp_store=FILE; PRAGMA temp.cache_size=1; CREATE TEMP TABLE t AS SELECT zeroblob(3000000)"
    )
    opened = [os.path.realpath(f"/proc/self/fd/{each}") for each in os.listdir("/proc/self/fd")]
    return [os.path.dirname(path) for path in opened if path.endswith("(deleted)") and "memfd:" not in path]

if __name__ == "__main__":
    serve(Notice, lambda request: Notice(code="", text=json.dumps(eval(request.text))))
"""
WAS_FORKED = "state.IMPORTER != os.getpid()"


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    (folder / "evaluating.py").write_text(CHILD)
    (folder / "state.py").write_text("import os\nIMPORTER, KEPT = os.getpid(), []")
    return folder


@pytest.fixture(autouse=True)
def server(planted, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(planted))
    keep_ready(["evaluating"])
    return processes._server


def ask(expression, seconds=60, **how):
    reply = ask_child("evaluating", Notice(code="", text=expression), Notice, seconds, **how)
    return json.loads(reply.text) if isinstance(reply, Notice) else reply


def test_each_child_is_a_process_of_its_own_and_finds_nothing_of_the_last():
    expression = f"[os.getpid(), {WAS_FORKED}, state.KEPT.append('a result') or state.KEPT]"
    first, second = ask(expression), ask(expression)
    assert first[0] != second[0]
    assert first[1:] == second[1:] == [True, ["a result"]]


def test_a_variable_reaches_only_the_child_that_was_to_inherit_it(server, monkeypatch):
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", "/keys")
    expression = "os.environ.get('CREDENTIALS_DIRECTORY')"
    assert ask(expression, also_inherit=["CREDENTIALS_DIRECTORY"]) == "/keys"
    assert ask(expression) is None
    assert b"/keys" not in Path(f"/proc/{server.pid}/environ").read_bytes()


def test_a_child_holds_no_way_to_ask_for_another():
    assert ask("len(os.listdir('/proc/self/fd'))") == len(["in", "out", "error", "lifeline", "this listing"])


def test_a_forked_child_is_confined_as_a_fresh_one_is_and_the_next_is_not(tmp_path):
    secret = tmp_path / "secret"
    secret.touch()
    opens = f"bool(attempt(Reach(files=[{str(secret)!r}])).files)"
    terms = Confinement(hidden=(secret,))
    afresh = ask_child("cos_assets.doctor.trial", Reach(files=(secret,)), Reach, 60, confinement=terms)
    assert ask(opens, confinement=terms) == bool(afresh.files)
    assert ask(opens) is True


def test_temporary_files_go_to_the_scratch_folder_of_that_child(tmp_path):
    scratch = tmp_path / "it's scratch"
    places = ask("[tempfile.gettempdir(), *spilled_to()]", confinement=Confinement(scratch=scratch))
    assert places == [str(scratch)] * 2


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("{}['words from a message']", "it crashed with KeyError"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "it ended with signal 9"),
        ("os._exit(3)", "it ended with status 3"),
    ],
)
def test_a_crash_costs_only_that_child(expression, cause):
    assert ask(expression).cause == cause
    assert ask(WAS_FORKED) is True


def test_a_child_that_cannot_even_listen_is_gone_when_its_time_is_up(tmp_path):
    noted = tmp_path / "pid"
    freeze = f"[open({str(noted)!r}, 'w').write(str(os.getpid())), os.kill(os.getpid(), signal.SIGSTOP)]"
    assert ask(freeze, seconds=1).code == "timed_out"
    assert not noted.exists() or not Path("/proc", noted.read_text() or "none").exists()


def test_a_long_request_and_a_long_answer_pass_whole():
    assert ask(repr("é" * 500_000)) == "é" * 500_000


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_hung_server_costs_no_child(server, fate, monkeypatch):
    monkeypatch.setattr(client, "_READY_SECONDS", 0.2)
    os.kill(server.pid, fate)
    try:
        assert ask(WAS_FORKED) is False
    finally:
        processes._stop_server()


def test_neither_child_nor_server_outlives_a_killed_parent(tmp_path):
    ready, lock = str(tmp_path / "ready"), str(tmp_path / "lock")
    os.mkfifo(ready)
    tell = f"open({ready!r}, 'w').write(str(state.IMPORTER))"
    hold = f"[(held := FileLock({lock!r})).acquire(), {tell}, time.sleep(600)]"
    program = (
        "from resources.processes import keep_ready, run_child; from rules.records.base import Notice; "
        f"keep_ready(['evaluating']); run_child('evaluating', Notice(code='', text={hold!r}), 600)"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as parent:
        server = int(Path(ready).read_text())
        parent.kill()
    with FileLock(lock, timeout=60):
        wait_for(lambda: not is_alive(server))


def test_the_server_of_the_stages_has_no_dagster_and_no_thread_that_a_fork_would_lose():
    program = (
        "import os, sys; from resources.forking.server import _prepare; "
        "from cos_assets.children import readiness; readiness.keep_ready = _prepare; "
        "readiness.prepare_stages(); "
        "print(len(os.listdir('/proc/self/task')), *sys.modules)"
    )
    threads, *modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert threads == "1" and "dagster" not in modules
    assert {worker.module for worker in WORKERS.values()} <= set(modules)


def test_a_child_that_another_thread_waits_for_can_be_ended(server, tmp_path):
    ready = tmp_path / "ready"
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(ask, f"[open({str(ready)!r}, 'w').close(), time.sleep(600)]")
        wait_for(ready.exists)
        server.end_children()
        assert asked.result().code == "crashed"
