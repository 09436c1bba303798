"""The index itself: documents in SQLite, their words in FTS5, and the ranking."""

import sqlite3
from collections.abc import Collection, Iterable
from typing import NamedTuple

from resources.search.query import expressions, indexable, readable
from rules.plain_text import one_line

VERSION = 1
_SCHEMA = (
    "CREATE TABLE marks (name TEXT PRIMARY KEY, value TEXT)",
    "CREATE TABLE documents "
    "(number INTEGER PRIMARY KEY, id TEXT UNIQUE, kind, domain, source, heading, text)",
    "CREATE INDEX by_domain ON documents (domain, kind)",
    "CREATE VIRTUAL TABLE words USING fts5(heading, text, content=documents, content_rowid=number, "
    "tokenize='porter unicode61 remove_diacritics 2')",
    "CREATE TRIGGER added AFTER INSERT ON documents BEGIN "
    "INSERT INTO words (rowid, heading, text) VALUES (new.number, new.heading, new.text); END",
    "CREATE TRIGGER removed AFTER DELETE ON documents BEGIN INSERT INTO words (words, rowid, heading, text) "
    "VALUES ('delete', old.number, old.heading, old.text); END",
)

PROFILE, FACT, BRIEF = "profile", "fact", "brief"
# Each kind has a range of row numbers, filled upwards, so its newest matches are read without the rest.
_RANGE = 1 << 40
_SHELVES = {PROFILE: (3, 2.0), FACT: (2, 1.5), BRIEF: (0, 0.5)}  # the range, and the weight of a hit
_OTHER = (1, 1.0)
# Of each kind, only this many of the newest matches are scored. A word in every line then costs little more
# than a rare one, and it could not have told those lines apart.
_SCORED = 1000
_SHOWN_WHOLE = 300  # characters


class Document(NamedTuple):
    id: str
    kind: str  # profile, fact, brief, or the name of the domain that stored it
    domain: str  # what has to be visible for it to be found
    source: str
    heading: str
    text: str


class Hit(NamedTuple):
    id: str
    text: str
    source: str
    kind: str
    domain: str
    heading: str
    score: float


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._execute = database.execute
        self._next: dict[int, int] = {}

    @property
    def is_current(self) -> bool:
        return bool(self._execute("PRAGMA user_version").fetchone()[0] == VERSION)

    def reset(self) -> None:
        for table in ("words", "documents", "marks"):
            self._execute(f"DROP TABLE IF EXISTS {table}")
        for statement in (*_SCHEMA, f"PRAGMA user_version = {VERSION}"):
            self._execute(statement)
        self._next.clear()

    def mark(self, name: str) -> str | None:
        """How far something has been read."""
        row = self._execute("SELECT value FROM marks WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def marks(self, prefix: str) -> dict[str, str]:
        rows = self._execute("SELECT name, value FROM marks WHERE name GLOB ?", (f"{prefix}*",))
        return {name.removeprefix(prefix): value for name, value in rows}

    def set_mark(self, name: str, value: str) -> None:
        self._execute("REPLACE INTO marks VALUES (?, ?)", (name, value))

    def put(self, document: Document) -> None:
        self.remove([document.id])
        shelf = _SHELVES.get(document.kind, _OTHER)[0]
        if shelf not in self._next:
            last = "SELECT max(number) FROM documents WHERE number BETWEEN ? AND ?"
            self._next[shelf] = self._execute(last, _bounds(shelf)).fetchone()[0] or shelf * _RANGE
        self._next[shelf] += 1
        row = (self._next[shelf], *document[:4], indexable(document.heading), indexable(document.text))
        self._execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def remove(self, ids: Iterable[str]) -> None:
        for each in ids:
            self._execute("DELETE FROM documents WHERE id = ?", (each,))

    def ids(self, kind: str, domain: str) -> set[str]:
        rows = self._execute("SELECT id FROM documents WHERE domain = ? AND kind = ?", (domain, kind))
        return {row[0] for row in rows}

    def document(self, document_id: str) -> Document | None:
        select = "SELECT id, kind, domain, source, heading, text FROM documents WHERE id = ?"
        row = self._execute(select, (document_id,)).fetchone()
        return Document._make(map(readable, row)) if row else None

    def search(self, query: str, limit: int, hidden: Collection[str]) -> list[Hit]:
        for expression in expressions(query):
            scored = [
                (score * weight, number)
                for shelf, weight in (*_SHELVES.values(), _OTHER)
                for number, score in self._newest(expression, shelf, hidden)
            ]
            if scored:
                return [self._hit(expression, *each) for each in sorted(scored, reverse=True)[:limit]]
        return []

    def _newest(self, expression: str, shelf: int, hidden: Collection[str]) -> list[tuple[int, float]]:
        return self._execute(
            "SELECT words.rowid, -bm25(words) FROM words CROSS JOIN documents ON number = words.rowid "
            "WHERE words MATCH ? AND words.rowid BETWEEN ? AND ? "
            f"AND domain NOT IN ({', '.join('?' * len(hidden))}) ORDER BY words.rowid DESC LIMIT {_SCORED}",
            (expression, *_bounds(shelf), *hidden),
        ).fetchall()

    def _hit(self, expression: str, score: float, number: int) -> Hit:
        select = "SELECT id, kind, domain, source, heading, text FROM documents WHERE number = ?"
        found = Document._make(self._execute(select, (number,)).fetchone())
        text = found.text
        if len(text) > _SHOWN_WHOLE:
            around = "SELECT snippet(words, 1, '', '', '…', 40) FROM words WHERE words MATCH ? AND rowid = ?"
            text = self._execute(around, (expression, number)).fetchone()[0]
        text, heading = (one_line(readable(each), 2 * _SHOWN_WHOLE) for each in (text, found.heading))
        return Hit(found.id, text, one_line(found.source), found.kind, found.domain, heading, score)


def _bounds(shelf: int) -> tuple[int, int]:
    return shelf * _RANGE, (shelf + 1) * _RANGE - 1
