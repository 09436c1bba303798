"""The processes that `cos up` keeps running."""

import json
import os
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from cos_assets.supervisor import Part
from resources.files import write_atomically
from resources.home import HOME_VARIABLE, Home

CODE, DAEMON, UI, ENDPOINT = "code server", "daemon", "UI", "endpoint"
LOOPBACK = "127.0.0.1"

_DAGSTER_OPTIONS = {
    "DAGSTER_DISABLE_TELEMETRY": "1",
    "FRESHNESS_DAEMON_INTERVAL_SECONDS": "300",  # our windows are hours long, and each look reads every asset
}
_LOCATION = "personal-cos"
_LONGEST_SOCKET_PATH = 100
_PYTHON = (sys.executable, "-P")
_UNHURRIED = (*_PYTHON, "-m", "cos_assets.unhurried")
_COS = (*_PYTHON, "-c", "from cos_assets.cli import main; main()")


def environment(home: Home) -> dict[str, str]:
    """Dagster reads options from variables, and those of the operator's other projects must not reach it."""
    ours = {HOME_VARIABLE: str(home.root), "DAGSTER_HOME": str(home.dagster), "PYTHONUNBUFFERED": "1"}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DAGSTER_")}
    return inherited | ours | _DAGSTER_OPTIONS


@contextmanager
def code_socket(home: Home) -> Iterator[Path]:
    """A socket in a private folder and not a port, since whoever reaches the code server can start runs."""
    if len(os.fsencode(home.code_socket)) <= _LONGEST_SOCKET_PATH:
        yield home.code_socket
    else:
        with tempfile.TemporaryDirectory(prefix="cos-") as folder:
            yield Path(folder) / home.code_socket.name


def write_workspace(home: Home, code: Path) -> None:
    location = {"grpc_server": {"socket": str(code), "location_name": _LOCATION}}
    write_atomically(home.dagster_workspace, json.dumps({"load_from": [location]}, ensure_ascii=False))


def dagster_parts(home: Home, code: Path, ui_port: int | None, *, editable: bool) -> list[Part]:
    """One code server for both. Left alone, the daemon would start a new one of its own every minute."""
    workspace = ("--workspace", str(home.dagster_workspace))
    # Started any sooner, they would find no definitions, and look again only a minute later.
    loaded = partial(_is_listening, code)
    server = ("--socket", str(code), "--module-name", "cos_assets.definitions", "--empty-working-directory")
    parts = [
        Part(CODE, (*_PYTHON, "-m", "dagster", "api", "grpc", *server, "--location-name", _LOCATION)),
        Part(DAEMON, (*_UNHURRIED, "dagster._daemon", "run", *workspace), may_start=loaded),
    ]
    if ui_port is not None:
        options = ("--host", LOOPBACK, "--port", str(ui_port), *(() if editable else ("--read-only",)))
        parts.append(Part(UI, (*_UNHURRIED, "dagster_webserver", *workspace, *options), may_start=loaded))
    return parts


def endpoint_part(echo: Callable[[str], None]) -> Part:
    return Part(ENDPOINT, (*_COS, "serve"), echo)


def reconciler_part() -> Part:
    """Briefs go on, an hour late at worst, even if the daemon hangs or can't start and no timer is set up."""
    return Part("reconciler", ("/bin/sh", "-c", 'while sleep 3600; do "$@"; done', "sh", *_COS, "reconcile"))


def _is_listening(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        return probe.connect_ex(str(path)) == 0
