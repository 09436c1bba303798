import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from resources.watches.browser import browser_program
from rules.errors import InputError
from tests.support.web_site import WebSite

# As the page reader does it, with the policy that admits the test's own server.
READER = """
import sys
from resources.confinement import Confinement, confine
from resources.tasks.offspring import leaving_nothing
from resources.watches import browser
from resources.watches.page import read_page
from rules.records.settings import TaskSettings
from tests.support.web_site import loopback_fetcher

confine(Confinement(foreign=True, hidden=[sys.argv[2]]))
browser.SECONDS = 120
port = int(sys.argv[1])
watch = TaskSettings(kind="watch", every="1d", url=f"http://site.test:{port}/", browser=True)
with leaving_nothing():
    print(read_page(watch, loopback_fetcher(port)).model_dump_json())
"""


def processes_marked(mark):
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            # The sentinel goes a moment after its parent.
            is_sentinel = b"read _" in environment.with_name("cmdline").read_bytes()
            if mark.encode() in environment.read_bytes() and not is_sentinel:
                found.append(environment.parent.name)
    return found


def test_scripts_run_but_reach_only_what_the_guard_allows_and_leave_no_process(tmp_path):
    try:
        browser_program()
    except InputError:
        pytest.skip("chromium or playwright is not installed")
    with WebSite() as site, WebSite() as private:
        other = f"127.0.0.1:{private.port}"
        site.show("14 months", "/times", "text/plain")
        site.show(
            f"""<p id=t>Loading</p><link rel=prefetch href="http://{other}/a">
            <iframe src="http://{other}/b"></iframe>
            <script>document.cookie = "a=b"; new WebSocket("ws://{other}/c");
            fetch("http://{other}/d").catch(() => 0); fetch("/posted", {{method: "POST"}}).catch(() => 0);
            fetch("/times").then(r => r.text()).then(text => t.textContent = "Partner visa: " + text)
            </script>"""
        )
        read = subprocess.check_output(
            [sys.executable, "-c", READER, str(site.port), tmp_path],
            cwd=Path(__file__).parents[3],
            env={**os.environ, "STARTED_FOR": str(tmp_path)},
        )
    assert json.loads(read)["lines"] == ["Partner visa: 14 months"]
    assert private.requests == []
    assert [(method, path) for method, path, _ in site.requests] == [("GET", "/"), ("GET", "/times")]
    assert not any("Cookie" in headers for *_, headers in site.requests)
    assert processes_marked(f"STARTED_FOR={tmp_path}") == []


def test_without_a_browser_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda _: None)
    with pytest.raises(InputError, match="Install your system's chromium"):
        browser_program()
