"""`cos run` with nothing new on Dovecot, against a Dagster job of the same shape that does nothing.

Both are whole commands, on SQLite storage that has seen as many runs, with no telemetry or captured output.
"""

import sys
from datetime import UTC, datetime
from pathlib import Path

from fixtures.sample_mailbox import sample_messages
from tests import support
from tests.support.dovecot import Dovecot
from tests.support.installation import Installation
from tests.support.side_by_side import COS, command, in_turns, time_rows

LEAN_INSTANCE = """
telemetry: {enabled: false}
compute_logs: {module: dagster._core.storage.noop_compute_log_manager, class: NoOpComputeLogManager}
"""


def rows(folder):
    now, installation, peer = datetime.now(UTC), Installation(folder / "product"), folder / "peer"
    peer.mkdir()
    (peer / "dagster.yaml").write_text(LEAN_INSTANCE)
    with Dovecot() as server:
        installation.use_imap(server)
        for raw in sample_messages(now):
            server.deliver(raw, "INBOX", now)
        costs = in_turns(
            command(sys.executable, "-P", Path(support.__path__[0], "idle_job.py"), peer),
            command(COS, "run", COS_HOME=installation.home.root),
        )
    latest = installation.latest()
    assert latest["coverage_confirmed"] and latest["items"] and not latest["warnings"], latest["warnings"]
    yield from time_rows("A run with nothing new", *costs, target=1.5)
