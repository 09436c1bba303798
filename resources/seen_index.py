"""A disposable index of every sighting, rebuilt from the source artefacts whenever it is lost or behind."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

from resources import layout
from resources.artefacts import Artefact, Chain
from resources.home import Home
from rules.records.coverage import Sighting
from rules.records.run import ArtefactRef

_SCHEMA = """
CREATE TABLE IF NOT EXISTS seen (
    key TEXT, chain TEXT, sequence INTEGER, rank INTEGER, PRIMARY KEY (key, chain, sequence)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS progress (chain TEXT PRIMARY KEY, ref TEXT);
"""


def keys_of(sighting: Sighting) -> Iterator[str]:
    yield f"at {sighting.locator}"
    if sighting.fingerprint:
        yield f"like {sighting.fingerprint}"
    if sighting.source_id:
        yield f"id {sighting.source_id}"
    yield from (f"party {party}" for party in sighting.parties)


class SeenIndex:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._stays_empty = False

    def rank(self, key: str) -> int | None:
        """The highest rank at which this key was seen."""
        if self._stays_empty:
            return None
        highest: int | None = self._database.execute(
            "SELECT max(rank) FROM seen WHERE key = ?", (key,)
        ).fetchone()[0]
        return highest

    def hold(self) -> None:
        """Spares each `rank` the taking of a lock, which is most of its cost. Nobody can write after this."""
        self._database.execute("BEGIN")
        self._stays_empty = not self._database.execute("SELECT 1 FROM seen LIMIT 1").fetchone()

    def forget(self, damaged: Iterable[Artefact]) -> None:
        """What a damaged artefact held has to be collected again."""
        with self._database:
            self._database.executemany(
                "DELETE FROM seen WHERE chain = ? AND sequence = ?",
                [(artefact.ref.chain, artefact.ref.sequence) for artefact in damaged],
            )

    def catch_up(self, chain: Chain) -> None:
        row = self._database.execute("SELECT ref FROM progress WHERE chain = ?", (chain.name,)).fetchone()
        done = ArtefactRef.model_validate_json(row[0]) if row else None
        behind = chain.after(done)
        with self._database:
            if done and not _continues(chain, behind, done):
                self._database.execute("DELETE FROM seen WHERE chain = ?", (chain.name,))
            for artefact in behind:
                if not artefact.damage():
                    self._add(artefact)
                self._database.execute(
                    "REPLACE INTO progress VALUES (?, ?)", (chain.name, artefact.ref.model_dump_json())
                )

    def _add(self, artefact: Artefact) -> None:
        self._database.executemany(
            "INSERT INTO seen VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET rank = max(rank, excluded.rank)",
            (
                (key, artefact.ref.chain, artefact.ref.sequence, sighting.rank)
                for sighting in artefact.records(layout.SIGHTINGS, Sighting)
                for key in keys_of(sighting)
            ),
        )


def _continues(chain: Chain, behind: Sequence[Artefact], done: ArtefactRef) -> bool:
    """False when the chain no longer holds what was indexed, as after a restore."""
    return behind[0].ref.sequence == done.sequence + 1 if behind else chain.links.last() == done


@contextmanager
def seen_index(
    home: Home, name: str, chains: Sequence[Chain], *, shared: bool = False
) -> Iterator[SeenIndex]:
    """One that is `shared` can be brought up to date while others hold it. They must open it in turn."""
    path = home.index(name)
    path.parent.mkdir(parents=True, exist_ok=True)

    def opened() -> tuple[sqlite3.Connection, SeenIndex]:
        database = sqlite3.connect(path)
        try:
            database.executescript("PRAGMA journal_mode = WAL;" * shared + _SCHEMA)
            index = SeenIndex(database)
            for chain in chains:
                index.catch_up(chain)
        except BaseException:
            database.close()
            raise
        return database, index

    try:
        database, index = opened()
    except sqlite3.DatabaseError:
        path.unlink(missing_ok=True)
        database, index = opened()
    with closing(database):
        try:
            yield index
        except sqlite3.DatabaseError:
            path.unlink(missing_ok=True)  # damage deeper in the file: the next run starts it afresh
            raise
