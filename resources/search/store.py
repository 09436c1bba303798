"""The index itself: documents in SQLite, their words in FTS5, and the ranking."""

import sqlite3
from collections.abc import Collection, Iterable
from typing import NamedTuple

from resources.search.query import expressions, indexable, readable
from rules.plain_text import one_line

VERSION = 2
_ATTACHED = ("origins", "for_a_server", "passages")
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
    "CREATE TABLE origins (id TEXT, name TEXT, PRIMARY KEY (id, name)) WITHOUT ROWID",
    "CREATE TABLE for_a_server (id TEXT PRIMARY KEY, text)",
    "CREATE TABLE passages (id TEXT, vector, text)",
    "CREATE INDEX by_document ON passages (id)",
    "CREATE TRIGGER withdrawn AFTER DELETE ON documents BEGIN "
    f"{' '.join(f'DELETE FROM {table} WHERE id = old.id;' for table in _ATTACHED)} END",
)

PROFILE, FACT, BRIEF, POINT = "profile", "fact", "brief", "point"
MEANING = "meaning"  # the mark that names the model behind the vectors
# Each kind has a range of row numbers, filled upwards, so its newest matches are read without the rest.
_RANGE = 1 << 40
_SHELVES = {PROFILE: (3, 2.0), FACT: (2, 1.5), BRIEF: (0, 0.5), POINT: (-1, 0.3)}  # with a hit's weight
_OTHER = (1, 1.0)
# Of each kind, only this many of the newest matches are scored. A word in every line then costs little more
# than a rare one, and it could not have told those lines apart.
_SCORED = 1000
_SHOWN_WHOLE = 300  # characters


class Document(NamedTuple):
    id: str
    kind: str  # profile, fact, brief, point, or the name of the domain that stored it
    domain: str  # what has to be visible for it to be found
    source: str
    heading: str
    text: str

    def hit(self, passage: str, score: float) -> "Hit":
        shown = self.text if len(self.text) <= _SHOWN_WHOLE else passage
        text, heading = (one_line(readable(each), 2 * _SHOWN_WHOLE) for each in (shown, self.heading))
        return Hit(self.id, text, one_line(self.source), self.kind, self.domain, heading, score)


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
        for table in ("words", "documents", "marks", *_ATTACHED):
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

    def set_origins(self, document_id: str, names: Iterable[str]) -> None:
        """A point is hidden if any of these feeds and domains is."""
        self._execute("DELETE FROM origins WHERE id = ?", (document_id,))
        for name in names:
            self._execute("INSERT INTO origins VALUES (?, ?)", (document_id, name))

    def set_for_a_server(self, document_id: str, text: str) -> None:
        self._execute("REPLACE INTO for_a_server VALUES (?, ?)", (document_id, text))

    def for_a_server(self, document_id: str) -> str | None:
        """All that a model server may see of a record, if its domain says."""
        row = self._execute("SELECT text FROM for_a_server WHERE id = ?", (document_id,)).fetchone()
        return row[0] if row else None

    def remove(self, ids: Iterable[str]) -> None:
        for each in ids:
            self._execute("DELETE FROM documents WHERE id = ?", (each,))

    def ids(self, kind: str, domain: str) -> set[str]:
        rows = self._execute("SELECT id FROM documents WHERE domain = ? AND kind = ?", (domain, kind))
        return {row[0] for row in rows}

    def point_ids(self) -> set[str]:
        select = "SELECT id FROM documents WHERE number BETWEEN ? AND ?"
        return {row[0] for row in self._execute(select, _bounds(_SHELVES[POINT][0]))}

    def document(self, document_id: str, hidden: Collection[str] = ()) -> Document | None:
        condition, values = visible(hidden)
        select = f"SELECT id, kind, domain, source, heading, text FROM documents WHERE id = ? AND {condition}"
        row = self._execute(select, (document_id, *values)).fetchone()
        return Document._make(map(readable, row)) if row else None

    def search(self, query: str, limit: int, hidden: Collection[str]) -> list[Hit]:
        return self.matches(query, limit, hidden)[0]

    def matches(self, query: str, limit: int, hidden: Collection[str]) -> tuple[list[Hit], bool]:
        """The hits, and whether they have every word."""
        for expression in expressions(query):
            scored = [
                (score * weight, number)
                for shelf, weight in (*_SHELVES.values(), _OTHER)
                for number, score in self._newest(expression, shelf, hidden)
            ]
            if scored:
                best = sorted(scored, reverse=True)[:limit]
                return [self._hit(expression, *each) for each in best], '" OR "' not in expression
        return [], False

    def _newest(self, expression: str, shelf: int, hidden: Collection[str]) -> list[tuple[int, float]]:
        condition, values = visible(hidden)
        return self._execute(
            "SELECT words.rowid, -bm25(words) FROM words CROSS JOIN documents ON number = words.rowid "
            "WHERE words MATCH ? AND words.rowid BETWEEN ? AND ? "
            f"AND {condition} ORDER BY words.rowid DESC LIMIT {_SCORED}",
            (expression, *_bounds(shelf), *values),
        ).fetchall()

    def _hit(self, expression: str, score: float, number: int) -> Hit:
        select = "SELECT id, kind, domain, source, heading, text FROM documents WHERE number = ?"
        found = Document._make(self._execute(select, (number,)).fetchone())
        text = found.text
        if len(text) > _SHOWN_WHOLE:
            around = "SELECT snippet(words, 1, '', '', '…', 40) FROM words WHERE words MATCH ? AND rowid = ?"
            text = self._execute(around, (expression, number)).fetchone()[0]
        return found.hit(text, score)


def visible(hidden: Collection[str]) -> tuple[str, tuple[str, ...]]:
    """An SQL condition on `documents`, and its values."""
    names = ", ".join("?" * len(hidden))
    drawn_on = f"SELECT 1 FROM origins WHERE origins.id = documents.id AND name IN ({names})"
    return f"domain NOT IN ({names}) AND (kind != '{POINT}' OR NOT EXISTS ({drawn_on}))", (*hidden, *hidden)


def _bounds(shelf: int) -> tuple[int, int]:
    return shelf * _RANGE, (shelf + 1) * _RANGE - 1
