"""A disposable index of the verified frames, and the sessions cut from them.

New frames have only the sessions around them cut again. It is rebuilt if it is lost, if the settings that
bear on it change, or if frames expire.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cached_property
from typing import TypeVar

from filelock import FileLock

from resources import layout
from resources.activity.guarding import privacy
from resources.artefacts import Artefact, Chain
from resources.home import Home
from resources.ledger import Ledger
from resources.tombstones import tombstones
from rules.activity.cutting import affected_span, cut_sessions
from rules.activity.frames import FramesEnvelope, to_millis
from rules.activity.records import ACTIVITY, Session
from rules.errors import CosError
from rules.records.base import sha256
from rules.records.run import ArtefactRef, Guard, Stage, chain_name
from rules.records.settings import Settings

T = TypeVar("T")
_VERSION = 1
_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS batches (
    path TEXT, offset INTEGER, sha256 TEXT, first INTEGER, last INTEGER, frames INTEGER, source TEXT,
    PRIMARY KEY (path, offset)
);
CREATE INDEX IF NOT EXISTS by_time ON batches (last, first);
CREATE TABLE IF NOT EXISTS sessions (start INTEGER, finish INTEGER, session TEXT);
CREATE TABLE IF NOT EXISTS progress (terms TEXT, verified TEXT);
"""


class _Outdated(CosError):
    def __init__(self) -> None:
        super().__init__(
            "Stored frames changed while they were being read. Run: cos verify", "artefact_damaged"
        )


def expired_sessions(home: Home) -> Ledger[Session]:
    """Their frames are gone, so this is the only copy."""
    return Ledger(home.ledger("activity-expired"), Session)


def verifications(home: Home) -> Chain:
    return Chain(home, chain_name(Stage.VERIFICATION, ACTIVITY))


def with_timeline(home: Home, settings: Settings, use: Callable[["Timeline"], T]) -> T:
    path = home.index("activity-timeline")

    def attempt() -> T:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path)) as database:
            database.executescript(_SCHEMA)
            timeline = Timeline(home, settings, database)
            timeline.catch_up()
            return use(timeline)

    with FileLock(home.lock("activity-timeline"), mode=0o600):
        try:
            return attempt()
        except (sqlite3.DatabaseError, _Outdated):
            path.unlink(missing_ok=True)
            return attempt()


class Timeline:
    def __init__(self, home: Home, settings: Settings, database: sqlite3.Connection) -> None:
        self._home, self._settings, self._database = home, settings, database

    @cached_property
    def expired(self) -> list[Session]:
        return list({session.id: session for session in expired_sessions(self._home)}.values())

    def sessions(self) -> list[Session]:
        """Those that still have their frames."""
        rows = self._database.execute("SELECT session FROM sessions ORDER BY start")
        return [Session.model_validate_json(text) for (text,) in rows]

    def holdings(self) -> dict[str, tuple[int, int]]:
        """For each source, how many frames are stored and when the last one ended."""
        rows = self._database.execute("SELECT source, sum(frames), max(last) FROM batches GROUP BY source")
        return {source: (frames, last) for source, frames, last in rows}

    def batches_at(self, instants: Iterable[int]) -> Iterator[FramesEnvelope]:
        return self._read({place for instant in instants for place in self._places(instant, instant)})

    def _places(self, start: int, end: int) -> list[tuple[str, int, str]]:
        query = "SELECT path, offset, sha256 FROM batches WHERE last >= ? AND first <= ?"
        return self._database.execute(query, (start, end)).fetchall()

    def _read(self, places: Iterable[tuple[str, int, str]]) -> Iterator[FramesEnvelope]:
        for path, offset, digest in sorted(places):
            try:
                with (self._home.root / path).open("rb") as file:
                    file.seek(offset)
                    line = file.readline()
            except OSError:
                raise _Outdated from None
            if sha256(line) != digest:
                raise _Outdated
            yield FramesEnvelope.model_validate_json(line)

    def files_with_frames_before(self, instant: int) -> set[str]:
        query = "SELECT path FROM batches WHERE frames > 0 AND first < ?"
        return {path for (path,) in self._database.execute(query, (instant,))}

    def catch_up(self) -> None:
        chain, terms = verifications(self._home), self._terms()
        row = self._database.execute("SELECT verified FROM progress WHERE terms = ?", (terms,)).fetchone()
        done = ArtefactRef.model_validate_json(row[0]) if row else None
        behind = chain.after(done)
        if done and not behind and chain.links.last():
            return
        with self._database:
            if not (done and behind and behind[0].ref.sequence == done.sequence + 1):
                self._database.execute("DELETE FROM batches")
                self._database.execute("DELETE FROM sessions")
            spans = [span for verified in behind if not verified.damage() for span in self._list(verified)]
            if spans:
                self._cut_again(min(first for first, _ in spans), max(last for _, last in spans))
            self._database.execute("DELETE FROM progress")
            for verified in behind[-1:]:
                self._database.execute(
                    "INSERT INTO progress VALUES (?, ?)", (terms, verified.ref.model_dump_json())
                )

    def _terms(self) -> str:
        ledgers = (tombstones(self._home).path, expired_sessions(self._home).path)
        sizes = [path.stat().st_size if path.exists() else 0 for path in ledgers]
        return sha256(f"{_VERSION} {sizes} {self._settings.model_dump_json(include={'work', 'activity'})}")

    def _list(self, verified: Artefact) -> Iterator[tuple[int, int]]:
        """Notes where each new batch lies, and yields its span. One that holds a secret is left out."""
        barred = {breach.subject for breach in verified.manifest.summary.guards[Guard.IDENTITY_AND_SECRETS]}
        for ref in verified.manifest.inputs:
            source, path = Artefact(self._home, ref), f"{ref.path}/{layout.ENVELOPES}"
            is_listed = self._database.execute("SELECT 1 FROM batches WHERE path = ?", (path,)).fetchone()
            if ref.chain != chain_name(Stage.SOURCE, ACTIVITY) or is_listed:
                continue
            if source.damage() or layout.ENVELOPES in source.deleted:
                continue
            with (self._home.root / path).open("rb") as lines:
                for line in lines:
                    batch = FramesEnvelope.model_validate_json(line)
                    if batch.source_id not in barred:
                        place = (path, lines.tell() - len(line), sha256(line))
                        facts = (batch.first, batch.last, len(batch.content.frames), batch.account_alias)
                        self._database.execute("INSERT INTO batches VALUES (?,?,?,?,?,?,?)", (*place, *facts))
                        yield from [(batch.first, batch.last)] * bool(batch.content.frames)

    def _cut_again(self, first: int, last: int) -> None:
        bounds = self._database.execute("SELECT start, finish FROM sessions ORDER BY start").fetchall()
        start, end = affected_span(bounds, first, last, self._settings.activity)
        guard = privacy(self._settings)  # the boundary may have moved since the frames were stored
        shots = []
        for batch in self._read(self._places(start, end)):
            barred = guard.barred(batch.content.views)
            shots += [shot for shot in batch.content.shots() if shot.view not in barred]
        sessions = cut_sessions(shots, self._settings.activity, start, end, self.expired)
        self._database.execute("DELETE FROM sessions WHERE start >= ? AND start < ?", (start, end))
        self._database.executemany(
            "INSERT INTO sessions VALUES (?, ?, ?)",
            ((to_millis(each.start), to_millis(each.end), each.model_dump_json()) for each in sessions),
        )
