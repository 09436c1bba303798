"""The ledger of what became of each message. A disposable index keeps its cost flat as it grows."""

import fcntl
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from datetime import datetime
from itertools import chain, groupby, islice

from pydantic import ValidationError

from resources.home import Home
from resources.ledger import Ledger
from rules.contacts.receipts import Answer, MessageReceipt, MessageState, Step, receipt_for
from rules.records.base import sha256

_NAME = "message-receipts"
_TAIL = 512
_STEPS_AT_ONCE = 15_000
_SCHEMA = """
CREATE TABLE IF NOT EXISTS messages (
    id TEXT PRIMARY KEY, life TEXT, original TEXT, topic TEXT, sender TEXT, dated REAL, place INTEGER
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_original ON messages (original);
CREATE INDEX IF NOT EXISTS by_topic ON messages (topic, dated);
CREATE TABLE IF NOT EXISTS progress (size INTEGER, tail TEXT);
"""
_ADD = """
INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
life = life || ' ' || excluded.life, original = excluded.original, topic = excluded.topic,
place = excluded.place
"""
_LIVES = "SELECT id, life FROM messages WHERE id IN (SELECT value FROM json_each(?))"
_DETAILS = {MessageState.REPLIED: "your reply is in Sent", MessageState.DELEGATED: "your forward is in Sent"}


def message_receipts(home: Home) -> Ledger[MessageReceipt]:
    return Ledger(home.ledger(_NAME), MessageReceipt)


def record_steps(
    home: Home, at: datetime, steps: Sequence[Step], answers: Sequence[Answer] = (), then: Sequence[Step] = ()
) -> None:
    """Append a receipt for each step that changes something, so recording one again changes nothing.

    `answers` may refer to the messages of `steps`. `then` is what follows from either.
    """
    if not (steps or answers or then):
        return
    path = home.index(_NAME)
    path.parent.mkdir(parents=True, exist_ok=True)

    def attempt() -> None:
        with closing(sqlite3.connect(path)) as database:
            database.executescript(_SCHEMA)
            index = _Index(database, message_receipts(home))
            index.record(steps, at)
            index.record(chain(filter(None, map(index.answered, answers)), then), at)

    home.locks.mkdir(parents=True, exist_ok=True)
    with home.lock(_NAME).open("ab") as lock:  # importing filelock would slow `cos done`
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            attempt()
        except sqlite3.DatabaseError:
            path.unlink(missing_ok=True)
            attempt()


class _Index:
    """It learns only what the ledger already holds, so a crash can leave it behind but never ahead."""

    def __init__(self, database: sqlite3.Connection, ledger: Ledger[MessageReceipt]) -> None:
        self._database, self._ledger = database, ledger
        ledger.path.parent.mkdir(parents=True, exist_ok=True)
        ledger.path.touch()
        self._catch_up()

    def record(self, steps: Iterable[Step], at: datetime) -> None:
        waiting = iter(steps)
        while some := list(islice(waiting, _STEPS_AT_ONCE)):
            self._record(some, at)

    def _record(self, steps: Sequence[Step], at: datetime) -> None:
        ids = json.dumps(list({step.message.message_id for step in steps}))
        known = self._database.execute(_LIVES, (ids,))
        lives: dict[str, list[str]] = {message_id: life.split() for message_id, life in known}
        new = []
        for step in steps:
            life = lives.setdefault(step.message.message_id, [])
            if receipt := receipt_for(step, life, at):
                life.append(receipt.state)
                new.append(receipt)
        if new:
            places = self._ledger.append(*new)
            with self._database:
                self._learn(zip(places, new, strict=True))

    def answered(self, answer: Answer) -> Step | None:
        """By the newest reference that is known; or, where the mail has none, by its subject."""
        by_id = "SELECT place FROM messages WHERE original = ? ORDER BY dated"
        places = [self._first(by_id, reference) for reference in reversed(answer.references)]
        if not answer.references and answer.topic_hash:
            alike = self._database.execute(
                "SELECT place, sender FROM messages WHERE topic = ? AND dated <= ? ORDER BY dated DESC",
                (answer.topic_hash, answer.dated.timestamp()),
            )
            anyone = answer.state is MessageState.DELEGATED
            places = [place for place, sender in alike if anyone or sender in answer.recipients]
        place = next((each for each in places if isinstance(each, int)), None)
        if place is None:
            return None
        with self._ledger.path.open("rb") as file:
            file.seek(place)
            message = MessageReceipt.model_validate_json(file.readline()).message
        return Step(message, answer.state, _DETAILS[answer.state], by_operator=True)

    def _first(self, query: str, key: str) -> object:
        return (self._database.execute(query, (key,)).fetchone() or (None,))[0]

    def _catch_up(self) -> None:
        size, tail = self._database.execute("SELECT size, tail FROM progress").fetchone() or (0, "")
        with self._database:
            if tail != self._tail(size):  # another ledger, as after a restore
                self._database.execute("DELETE FROM messages")
                size = 0
            self._learn(self._placed(size))

    def _learn(self, the_rest: Iterable[tuple[int, MessageReceipt]]) -> None:
        self._database.executemany(_ADD, self._rows(the_rest))
        size = self._ledger.path.stat().st_size
        self._database.execute("DELETE FROM progress")
        self._database.execute("INSERT INTO progress VALUES (?, ?)", (size, self._tail(size)))

    def _rows(self, placed: Iterable[tuple[int, MessageReceipt]]) -> Iterator[tuple[object, ...]]:
        """A message's receipts mostly stand together, and then make one row."""
        for message_id, together in groupby(placed, lambda each: each[1].message_id):
            places, rows = zip(*together, strict=True)
            first, last = rows[0], rows[-1]
            marks = (last.original_id, last.topic_hash, first.sender, first.dated.timestamp())
            yield message_id, " ".join(row.state for row in rows), *marks, places[-1]

    def _placed(self, place: int) -> Iterator[tuple[int, MessageReceipt]]:
        with self._ledger.path.open("rb") as file:
            file.seek(place)
            for line in file:
                with suppress(ValidationError):
                    yield place, MessageReceipt.model_validate_json(line)
                place += len(line)

    def _tail(self, size: int) -> str:
        with self._ledger.path.open("rb") as file:
            file.seek(max(0, size - _TAIL))
            return sha256(file.read(min(size, _TAIL)))
