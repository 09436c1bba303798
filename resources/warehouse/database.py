"""An in-memory database that loads each view from the files when it is first needed."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from resources.warehouse.files import Files
from resources.warehouse.scripts import Script, scripts

Row = dict[str, Any]

_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "temp_directory": "",  # a query that outgrows memory fails, and spills no mail to the disk
}
_SET_UP = """
set TimeZone = 'UTC';
set enable_progress_bar = false;
create schema files;
create macro instant(text) as try_cast(text as timestamptz);
create macro whole(text) as try_cast(text as bigint);
create macro texts(list) as coalesce(try_cast(list as varchar[]), []);
create macro each(list) as coalesce(try_cast(list as json[]), []);
"""
# A torn line, or a file that is not JSON, gives a row whose `line` is null.
_LINES = """
select json as line, filename as file
from read_ndjson_objects({paths}, ignore_errors = true, filename = true, hive_partitioning = false)
"""
_DOCUMENTS = "select try_cast(try(decode(content)) as json) as line, filename as file from read_blob({paths})"
_NOTHING = "select null::json as line, '' as file where false"


class Warehouse:
    def __init__(self, connection: duckdb.DuckDBPyConnection, files: Files) -> None:
        self.connection, self.files = connection, files
        self._loadable = scripts("views") | scripts("steps")

    def rows(self, script: Script) -> list[Row]:
        self._prepare(script)
        result = self.connection.execute(script.sql)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def load(self, name: str) -> None:
        """Make the view or step of that name a table, if there is one and it isn't yet."""
        if script := self._loadable.pop(name, None):
            self._prepare(script)
            self.connection.execute(f"create table {name} as {script.sql}")

    def _prepare(self, script: Script) -> None:
        for name in script.reads_tables:
            self.load(name)
        for name in script.reads_files:
            paths = self.files.named(name)
            reader = _LINES if name.startswith("ledger/") or name.endswith(".jsonl") else _DOCUMENTS
            source = reader.format(paths=_listed(paths)) if paths else _NOTHING
            inside = f"substr(file, {len(str(self.files.home.root)) + 2})"
            self.connection.execute(
                f'create view if not exists files."{name}" as '
                f"select line, {inside} as file, parse_dirpath({inside}) as folder from ({source})"
            )


@contextmanager
def warehouse(files: Files) -> Iterator[Warehouse]:
    with duckdb.connect(config=_CONFIG) as connection:
        connection.execute(_SET_UP)
        yield Warehouse(connection, files)


def _listed(paths: list[Path]) -> str:
    """DuckDB takes every path for a pattern, and a home may have a bracket or a quote in its name."""
    quoted = (glob.escape(str(path)).replace("'", "''") for path in paths)
    return "[" + ", ".join(f"'{path}'" for path in quoted) + "]"
