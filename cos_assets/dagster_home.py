"""The settings of the data home's own Dagster instance."""

from resources.files import write_atomically
from resources.home import Home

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


def write_dagster_yaml(home: Home) -> None:
    config = home.dagster / "dagster.yaml"
    if not config.exists() or config.read_bytes() != _INSTANCE.encode():
        write_atomically(config, _INSTANCE)
