"""The vectors of the documents' passages. They share the index's file, and go when their document goes."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

import numpy as np

from resources.models.embeddings import Vectors
from resources.search.store import BRIEF, MEANING, Document, Store, visible

# How far a passage must be along the way from an unrelated text to the query itself.
_NEAR_ENOUGH = 0.28
_BACKGROUND = "background"
_ROWS_AT_ONCE = 4096


class VectorStore:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._execute, self.store = database.execute, Store(database)

    def start_afresh(self, model: str, unrelated: Vectors) -> None:
        """Models differ in how alike they find unrelated texts, so that is measured for each."""
        likeness = (unrelated @ unrelated.T)[np.triu_indices(len(unrelated), 1)]
        self._execute("DELETE FROM passages")
        self.store.set_mark(MEANING, model)
        self.store.set_mark(_BACKGROUND, str(float(likeness.mean())))

    def waiting(self) -> list[str]:
        """Ids: the profile, then facts, then records, each newest first. A brief only repeats the records."""
        rows = self._execute(
            "SELECT id FROM documents WHERE kind != ? AND id NOT IN (SELECT id FROM passages) "
            "ORDER BY number DESC",
            (BRIEF,),
        )
        return [row[0] for row in rows]

    def put(self, document: Document, passages: Sequence[tuple[str, Vectors]]) -> None:
        """Nothing, if the document was withdrawn or changed while its vectors were being made."""
        if self.store.document(document.id) == document:
            for text, vector in passages:
                packed = np.round(vector / np.abs(vector).max() * 127).astype(np.int8).tobytes()
                self._execute("INSERT INTO passages VALUES (?, ?, ?)", (document.id, packed, text))

    def nearest(self, query: Vectors, limit: int, hidden: Collection[str]) -> list[tuple[str, str]]:
        """Each near document's id and its nearest passage, the nearest first."""
        background = float(self.store.mark(_BACKGROUND) or 0)
        near = sorted(self._near(query, background + _NEAR_ENOUGH * (1 - background), hidden))
        best = sorted(
            (max(each[1:] for each in rows), key) for key, rows in groupby(near, lambda row: row[0])
        )
        text = "SELECT text FROM passages WHERE rowid = ?"
        return [(key, self._execute(text, (row,)).fetchone()[0]) for (_, row), key in best[::-1][:limit]]

    def _near(
        self, query: Vectors, floor: float, hidden: Collection[str]
    ) -> Iterator[tuple[str, float, int]]:
        condition, values = visible(hidden)
        cursor = self._execute(
            "SELECT id, passages.rowid, vector FROM passages CROSS JOIN documents USING (id) "
            f"WHERE length(vector) = ? AND {condition}",
            (len(query), *values),
        )
        while rows := cursor.fetchmany(_ROWS_AT_ONCE):
            packed = np.frombuffer(b"".join(row[2] for row in rows), np.int8)
            matrix = packed.reshape(len(rows), -1).astype(np.float32)
            likeness = matrix @ query / np.linalg.norm(matrix, axis=1)
            yield from (
                (rows[at][0], float(likeness[at]), rows[at][1]) for at in np.flatnonzero(likeness >= floor)
            )
