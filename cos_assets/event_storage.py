"""Dagster's own SQLite event log, in the same files, at a fraction of the cost for each event."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from dagster._core.storage.event_log import SqliteEventLogStorage
from dagster._core.storage.sql import create_engine
from dagster._core.storage.sqlite import SQLITE_BUSY_TIMEOUT_SECONDS

from resources.home import Home

if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine


class OpenEventLog(SqliteEventLogStorage):
    """Dagster opens the database, compiles the SQL and flushes the disk for every statement.

    This keeps each database open until the instance is disposed of, so it suits one command's life.
    """

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    @cached_property
    def _engines(self) -> dict[str, "Engine"]:
        return {}

    @contextmanager
    def _connect(self, shard: str) -> Iterator["Connection"]:
        with self._db_lock:
            if shard not in self._engines:
                waiting = {"timeout": SQLITE_BUSY_TIMEOUT_SECONDS}
                engine = create_engine(self.conn_string_for_shard(shard), connect_args=waiting)
                self._initdb(engine)
                self._engines[shard] = engine
            with self._engines[shard].begin() as connection:
                # With a write-ahead log, a power cut can then cost the last events, but never the database.
                connection.exec_driver_sql("PRAGMA synchronous = NORMAL")
                yield connection

    def dispose(self) -> None:
        super().dispose()
        while self._engines:
            self._engines.popitem()[1].dispose()


def open_event_log(home: Home) -> dict[str, Any]:
    """What to override in the home's dagster.yaml."""
    config = {"base_dir": str(home.dagster_events)}
    return {"event_log_storage": {"module": __name__, "class": OpenEventLog.__name__, "config": config}}
