"""Enrichment from end to end against a real llama.cpp server. docs/models.md has the steps."""

import os
import socket
import subprocess
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest

from tests.support.enriched import (
    BILL,
    PLANTED,
    QUESTION,
    VISIBLE,
    note,
    rule_items,
    rule_lines,
    usage,
    use_model,
    verification,
)
from tests.support.installation import NOW, Installation

PROGRAM, WEIGHTS = os.environ.get("LLAMA_SERVER"), os.environ.get("LLAMA_MODEL")
pytestmark = [
    pytest.mark.llama_cpp,
    pytest.mark.skipif(not (PROGRAM and WEIGHTS), reason="LLAMA_SERVER and LLAMA_MODEL are not set"),
]


def is_ready(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    with suppress(OSError), closing(connection):
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False


@pytest.fixture
def llama():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --threads 1 --ctx-size 4096 --parallel 1".split()
    with subprocess.Popen([PROGRAM, "--model", WEIGHTS, *options], stderr=subprocess.DEVNULL) as process:
        try:
            while not is_ready(port):
                assert process.poll() is None, "llama-server stopped"
                time.sleep(0.2)
            yield SimpleNamespace(url=f"http://127.0.0.1:{port}/v1")
        finally:
            process.kill()


def test_a_real_model_answers_and_only_adds(installation, llama, tmp_path):
    plain = Installation(tmp_path / "plain")
    for raw in (BILL, QUESTION, PLANTED, note(), note("Bird news", "The wrens are back.")):
        plain.deliver(raw)
        installation.deliver(raw)
    use_model(installation, llama, model__seconds=400, limits__enricher_seconds=600, **VISIBLE)

    result = installation.installed_cos("run", "--at", NOW.isoformat())

    rows, verified = usage(installation), verification(installation)
    print(result.stdout, *(f"{row.result}: {row.tokens} tokens, {row.seconds} s" for row in rows), sep="\n")
    print(len(verified.additions), "supported; withheld for:", *(each.reason for each in verified.withheld))
    assert rule_items(installation.latest()) == rule_items(plain.run())
    assert rule_lines(installation.brief()) == rule_lines(plain.brief())
    assert len(rows) == 5
    assert sum(row.result == "answered" and not row.estimated for row in rows) >= 4
    assert verified.additions
    assert "quote" not in [each.reason for each in verified.withheld]
