"""The operator's own queries. The views are loaded first, and then the database loses the file system."""

import math
import re
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

import duckdb

from resources.home import Home
from resources.warehouse.database import warehouse
from resources.warehouse.files import Files
from resources.warehouse.scripts import scripts
from rules.errors import CosError, InputError

MOST_ROWS = 1_000_000
MOST_SECONDS = 60

# A read-only connection still writes with COPY, and some table functions write logs. With no files, none can.
_SEAL = """
drop schema files cascade;
set enable_external_access = false;
set disabled_filesystems = 'LocalFileSystem';
set lock_configuration = true;
"""
_NAMES_NO_VIEW = re.compile(r"\b(show|information_schema|sqlite_master|duckdb_\w+|query(_table)?)\b")
_NO_DAY = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[list[Any]]  # as JSON holds them


@dataclass(frozen=True)
class View:
    name: str
    purpose: str
    columns: list[str]


def views(home: Home) -> Iterator[View]:
    with warehouse(Files(home, (_NO_DAY, _NO_DAY))) as opened:
        for name, script in scripts("views").items():
            opened.load(name)
            yield View(name, script.purpose, opened.connection.table(name).columns)


def ask(home: Home, query: str, seconds: float = MOST_SECONDS) -> Answer:
    _check(home, query)
    words = set(re.findall(r"\w+", query.lower()))
    with warehouse(Files(home)) as opened:
        try:
            for name in scripts("views"):
                if name in words or _NAMES_NO_VIEW.search(query.lower()):
                    opened.load(name)
        except duckdb.Error as error:
            cause = type(error).__name__  # its text may quote a line of the file
            raise CosError(f"The stored files could not be read ({cause}). Run: cos verify") from None
        opened.connection.execute(_SEAL)
        return _answer(opened.connection, query, seconds)


def _check(home: Home, query: str) -> None:
    # Sealed too, since DuckDB carries out some pragmas as it parses them.
    with warehouse(Files(home)) as empty:
        empty.connection.execute(_SEAL)
        try:
            kinds = [statement.type for statement in empty.connection.extract_statements(query)]
        except duckdb.Error as error:
            raise _refusal(error) from None
    if len(kinds) != 1:
        raise InputError(f"Give one statement, not {len(kinds)}. Nothing was run.")
    if kinds != [duckdb.StatementType.SELECT]:
        raise InputError("cos sql only reads, so give a SELECT, DESCRIBE or SHOW. Nothing was run.")


def _answer(connection: duckdb.DuckDBPyConnection, query: str, seconds: float) -> Answer:
    timer = threading.Timer(seconds, connection.interrupt)
    timer.start()
    try:
        result = connection.execute(query)
        columns = _distinct(column[0] for column in result.description)
        rows = result.fetchmany(MOST_ROWS + 1)
    except duckdb.InterruptException:
        raise InputError(f"The query was stopped after {seconds:g} seconds. Ask for less.") from None
    except duckdb.Error as error:
        raise _refusal(error) from None
    finally:
        timer.cancel()
    if len(rows) > MOST_ROWS:
        raise InputError(f"The answer has more than {MOST_ROWS:,} rows. Add a LIMIT or a WHERE.")
    return Answer(columns, [[plain(value) for value in row] for row in rows])


def _refusal(error: duckdb.Error) -> InputError:
    if isinstance(error, duckdb.PermissionException):
        return InputError("cos sql reads its own views, and opens no other file. To list them, run: cos sql")
    return InputError(f"{str(error).strip()[:600]}\nTo list the views and their columns, run: cos sql")


def _distinct(names: Iterable[str]) -> list[str]:
    """A JSON object can hold each name once, and a join may give one twice."""
    taken: list[str] = []
    for name in names:
        candidates = (f"{name}_{number}" if number else name for number in range(len(taken) + 1))
        taken.append(next(each for each in candidates if each not in taken))
    return taken


def plain(value: object) -> Any:
    """As JSON holds it: an instant in RFC 3339, a decimal as a string, a length of time in seconds."""
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return value if math.isfinite(value) else None
        case Decimal():
            return f"{value:f}"
        case date() | time():
            return value.isoformat().replace("+00:00", "Z")
        case timedelta():
            return value.total_seconds()
        case bytes():
            return value.hex()
        case list() | tuple():
            return [plain(each) for each in value]
        case dict():
            return {str(plain(key)): plain(each) for key, each in value.items()}
    return str(value)
