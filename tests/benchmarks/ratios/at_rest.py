"""`cos up` with a mailbox and nothing to do, against `dagster dev` on an empty definitions file. Linux only.

The two run at the same time. Memory is the proportional set size of all of each one's processes, averaged
over the rest. CPU time includes processes that came and went. REST_SECONDS sets the length of the rest.
"""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import mean

from tests.support.dovecot import Dovecot
from tests.support.installation import Installation
from tests.support.side_by_side import COS, Row, command, environment
from tests.support.waiting import wait_for

SETTLING_SECONDS = 60
REST_SECONDS = int(os.environ.get("REST_SECONDS", "300"))


def rows(folder):
    installation, peer = Installation(folder / "product"), folder / "peer"
    peer.mkdir()
    (peer / "dagster.yaml").write_text("telemetry: {enabled: false}\nnux: {enabled: false}")
    (peer / "empty.py").write_text("import dagster\ndefs = dagster.Definitions()")
    with Dovecot() as server:
        installation.use_imap(server)
        installation.configure(phone__port=free_port())
        for words in (["run"], ["reconcile"], ["phone", "token"]):
            command(COS, *words, COS_HOME=installation.home.root)()
        dev = (COS.with_name("dagster"), "dev", "--python-file", peer / "empty.py", "--port")
        with (
            serving(*dev, cwd=peer, DAGSTER_HOME=peer) as theirs,
            serving(COS, "up", "--ui-port", cwd=folder, COS_HOME=installation.home.root) as ours,
        ):
            time.sleep(SETTLING_SECONDS)
            both, began = (theirs, ours), time.monotonic()
            before, samples = [cpu_seconds(pid) for pid in both], []
            while time.monotonic() - began < REST_SECONDS:
                samples.append([megabytes(pid) for pid in both])
                time.sleep(5)
            minutes = (time.monotonic() - began) / 60
            used = [(cpu_seconds(pid) - then) / minutes for pid, then in zip(both, before, strict=True)]
    yield Row("`cos up` at rest, memory", *map(mean, zip(*samples, strict=True)), 1, "MB")
    yield Row("`cos up` at rest, CPU", *used, 1, "s a minute")


@contextmanager
def serving(*words, cwd, **variables):
    """The command's pid, once it answers on the port that is added as its last word."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on its deafness
    port, quiet = free_port(), subprocess.DEVNULL
    with subprocess.Popen(
        [*map(str, words), str(port)], cwd=cwd, env=environment(**variables), stdout=quiet, stderr=quiet
    ) as process:
        try:
            wait_for(lambda: answers(port), seconds=300, pause=1)
            yield process.pid
            assert process.poll() is None, f"{words[1]} stopped by itself"
        finally:
            process.send_signal(signal.SIGINT)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        return holder.getsockname()[1]


def answers(port):
    with socket.socket() as caller:
        return caller.connect_ex(("127.0.0.1", port)) == 0


def family(root):
    """By pid, the fields of /proc/PID/stat after the name, for `root` and all its descendants."""
    everyone = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            everyone[int(path.parent.name)] = path.read_text().rpartition(")")[2].split()
    members = [root]
    for member in members:
        members += [pid for pid, fields in everyone.items() if int(fields[1]) == member]
    return {pid: everyone[pid] for pid in members}


def cpu_seconds(root):
    return sum(int(ticks) for fields in family(root).values() for ticks in fields[11:15]) / os.sysconf(
        "SC_CLK_TCK"
    )


def megabytes(root):
    total = 0
    for pid in family(root):
        with suppress(OSError, IndexError):
            total += int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0])
    return total / 1024
