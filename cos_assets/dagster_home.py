"""The settings of the data home's own Dagster instance: ours, and over them the operator's."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from cos_assets.clock import wall_clock
from resources.alerts import raise_alert
from resources.config import read_typed_text
from resources.files import write_atomically
from resources.home import Home
from rules.errors import CosError
from rules.records.base import Notice, sha256

_INSTANCE = """\
telemetry:
  enabled: false
nux:
  enabled: false
freshness:
  enabled: true
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
retention:
  schedule:
    purge_after_days: 35
  sensor: &ticks
    purge_after_days: {skipped: 1, started: 35, success: 35, failure: 7}
  auto_materialize: *ticks
"""
# The daemon starts ten runs at most. A long backfill must not fill them all while a brief waits in the queue.
_QUEUE = {"concurrency": {"runs": {"tag_concurrency_limits": [{"key": "dagster/backfill", "limit": 4}]}}}
_QUEUE_KEYS = {"run_coordinator", "run_queue"}  # Dagster refuses either beside `concurrency`


def write_dagster_yaml(home: Home) -> None:
    """A file that the operator has written or edited in place is left as it is."""
    if _is_operators(home.dagster_yaml):
        return
    try:
        theirs = _settings_in(home.dagster_settings)
    except CosError as error:  # a fault in the config never stops a brief
        theirs, now = {}, wall_clock()
        notice = Notice(code=error.code, text=f"{error} Until then, Dagster runs on cos's own settings.")
        raise_alert(home, now, notice, f"{error.code} {now.date()}")
    queue = {} if _QUEUE_KEYS & theirs.keys() else _QUEUE
    text = _sealed(yaml.safe_dump(yaml.safe_load(_INSTANCE) | queue | theirs, sort_keys=False))
    if not home.dagster_yaml.exists() or home.dagster_yaml.read_bytes() != text.encode():
        write_atomically(home.dagster_yaml, text)


def has_other_storage(home: Home) -> bool:
    return bool({"storage", "event_log_storage"} & _settings_in(home.dagster_yaml).keys())


def dagster_yaml_faults(home: Home) -> Iterator[str]:
    for path in (home.dagster_settings, home.dagster_yaml):
        try:
            if path == home.dagster_settings or _is_operators(path):
                _settings_in(path)
        except CosError as error:
            yield str(error)


def empty_dagster_folder(home: Home) -> None:
    kept = home.dagster_yaml.read_bytes() if _is_operators(home.dagster_yaml) else None
    shutil.rmtree(home.dagster, ignore_errors=True)
    if kept:
        write_atomically(home.dagster_yaml, kept)


def _sealed(body: str) -> str:
    return f"# Written by cos ({sha256(body)[:16]}). Put your own settings in config/dagster.yaml.\n{body}"


def _is_operators(path: Path) -> bool:
    try:
        text = read_typed_text(path)
    except OSError:
        return False
    # The first release wrote no seal, and a power cut can leave a file of zeros.
    return text.strip("\0 \n") != "" and text not in (_INSTANCE, _sealed(text.partition("\n")[2]))


def _settings_in(path: Path) -> dict[str, Any]:
    where = ""
    try:
        settings = yaml.safe_load(read_typed_text(path)) if path.exists() else None
        if settings is None or isinstance(settings, dict):
            return settings or {}
    except yaml.YAMLError as error:  # its text quotes the file, which may hold a password
        if mark := getattr(error, "problem_mark", None):
            where = f" at line {mark.line + 1}"
    raise CosError(f"{path} is not a YAML mapping{where}. Mend it or remove it.", "bad_dagster_yaml")
