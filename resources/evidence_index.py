"""Looking evidence and corrections up, without reading all of either ledger."""

import sqlite3
from collections.abc import Iterable
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING

from resources.home import Home
from resources.ledger import Ledger
from resources.ledger_index import AMONG, follow, listed
from rules.items.bank_lines import BANK_LINE
from rules.items.corrections import is_correction_subject
from rules.items.evidence import Evidence
from rules.items.merging import CALENDAR_EVENT
from rules.items.traits import is_owed
from rules.items.witnessing import LONG_AGO, series_of
from rules.records.base import Visibility
from rules.records.correction import Action, Correction
from rules.records.finding import Kind

if TYPE_CHECKING:
    from rules.records.survey import Survey

# A piece's number is its place among the ledger's records, from 1. `first` is that of its finding's first.
# `folded` is how far the matters have got. It is emptied when a ledger turns out to be another.
SCHEMA = """
CREATE TABLE pieces (
    number INTEGER PRIMARY KEY, first INTEGER, place INTEGER, latest INTEGER, item_id TEXT, finding_id TEXT,
    source_id TEXT, sequence INTEGER, series TEXT, sort TEXT, owed INTEGER, dated REAL, day INTEGER
);
CREATE INDEX by_item ON pieces (item_id);
CREATE INDEX by_finding ON pieces (finding_id);
CREATE INDEX by_source ON pieces (source_id);
CREATE INDEX by_sequence ON pieces (sequence);
CREATE INDEX by_sort ON pieces (sort, dated);
CREATE INDEX by_day ON pieces (day);
CREATE INDEX by_debt ON pieces (owed, dated);
CREATE TABLE series (name TEXT PRIMARY KEY, number INTEGER, stands_through INTEGER) WITHOUT ROWID;
CREATE TABLE corrections (number INTEGER PRIMARY KEY, item_id TEXT, action TEXT, origin TEXT, record TEXT);
CREATE INDEX by_corrected ON corrections (item_id);
CREATE INDEX by_origin ON corrections (origin);
CREATE TABLE briefs (number INTEGER PRIMARY KEY, at REAL);
CREATE TABLE folded (terms TEXT, pieces INTEGER, corrections INTEGER);
"""


def evidence_ledger(home: Home) -> Ledger[Evidence]:
    return Ledger(home.ledger("evidence"), Evidence)


def corrections_ledger(home: Home) -> Ledger[Correction]:
    return Ledger(home.ledger("corrections"), Correction)


class EvidenceIndex:
    """Up to date when it is made. Pieces come in the ledger's order, by their numbers."""

    def __init__(self, database: sqlite3.Connection, home: Home) -> None:
        self.database, self._home = database, home
        self._read: dict[int, Evidence] = {}
        for place, piece in follow(database, evidence_ledger(home), lambda: self._forget("pieces", "series")):
            self._take(place, piece)
        corrections = follow(database, corrections_ledger(home), lambda: self._forget("corrections"))
        for _, each in corrections:
            row = (each.item_id, each.action.value, each.origin, each.model_dump_json())
            database.execute("INSERT INTO corrections VALUES (NULL, ?, ?, ?, ?)", row)

    def count(self, table: str = "pieces") -> int:
        return int(self.database.execute(f"SELECT max(number) FROM {table}").fetchone()[0] or 0)

    def where(self, condition: str, *values: object, order: str = "number") -> dict[int, Evidence]:
        rows = self.database.execute(
            f"SELECT number, place, item_id FROM pieces WHERE {condition} ORDER BY {order}", values
        ).fetchall()
        unread = {number: place for number, place, _ in rows if number not in self._read}
        self._read.update(zip(unread, evidence_ledger(self._home).at(unread.values()), strict=True))
        if any(self._read[number].item_id != item_id for number, _, item_id in rows):
            raise LookupError("the index points at another piece")
        return {number: self._read[number] for number, _, _ in rows}

    def latest(self, column: str, values: Iterable[str | int]) -> dict[int, Evidence]:
        """As the fold takes them: each finding's last record, in the place of its first."""
        return self.where(f"latest AND {column} {AMONG}", listed(values), order="first")

    def __contains__(self, item_id: object) -> bool:
        return bool(self.database.execute("SELECT 1 FROM pieces WHERE item_id = ?", [item_id]).fetchone())

    def corrections_of(self, item_ids: Iterable[str]) -> list[Correction]:
        query = f"SELECT record FROM corrections WHERE item_id {AMONG} ORDER BY number"
        return [
            Correction.model_validate_json(row[0]) for row in self.database.execute(query, [listed(item_ids)])
        ]

    def ever_corrected(self, *actions: Action) -> list[str]:
        query = f"SELECT DISTINCT item_id FROM corrections WHERE action {AMONG}"
        return [item_id for (item_id,) in self.database.execute(query, [listed(actions)])]

    def mailed_and_unapplied(self) -> list[Evidence]:
        applied = "EXISTS (SELECT 1 FROM corrections WHERE origin = source_id)"
        return list(self.where(f"sort = 'correction' AND latest AND NOT {applied}", order="first").values())

    def blocked(self) -> list[Evidence]:
        return list(self.where("sort = 'blocked' AND latest", order="first").values())

    def bank_lines_from(self, dated: datetime) -> dict[int, Evidence]:
        return self.where("sort = 'line' AND dated >= ?", dated.timestamp())

    def last_words(self, named: Iterable[str], day: date) -> dict[int, Evidence]:
        """Of the series that are named, and of those that stand. An event stands until its day is over."""
        chosen = f"SELECT number FROM series WHERE stands_through >= ? OR name {AMONG}"
        return self.where(f"number IN ({chosen})", day.toordinal(), listed(named))

    def for_testimony(self, survey: "Survey", at: datetime) -> dict[int, Evidence]:
        """All that `testimony` looks at."""
        found: dict[int, Evidence] = {}
        if lines := [each.source_id for each in survey.witnesses if each.kind is Kind.PAYMENT]:
            found |= self.where(f"source_id {AMONG}", listed(lines))
            found |= self.where("owed = 1 AND dated >= ?", (at - LONG_AGO).timestamp())
        if survey.diary_through:
            found |= self.where("day >= ?", survey.day.toordinal())
            found |= self.last_words(map(series_of, survey.witnesses), survey.day)
        return found

    def briefs(self) -> list[datetime]:
        from resources.publications import receipts

        execute = self.database.execute
        for _, receipt in follow(self.database, receipts(self._home), lambda: self._forget("briefs")):
            execute("INSERT INTO briefs VALUES (NULL, ?)", [receipt.run.at.timestamp()])
        return [datetime.fromtimestamp(at, UTC) for (at,) in execute("SELECT at FROM briefs ORDER BY number")]

    def _take(self, place: int, piece: Evidence) -> None:
        finding, execute, number = piece.finding, self.database.execute, self.count() + 1
        (first,) = execute(
            "SELECT min(number) FROM pieces WHERE finding_id = ?", [finding.finding_id]
        ).fetchone()
        if first:
            execute("UPDATE pieces SET latest = 0 WHERE finding_id = ?", [finding.finding_id])
        day = (finding.happens_on or finding.deadline) if finding.visibility > Visibility.NOTE else None
        ids = (piece.item_id, finding.finding_id, finding.source_id, piece.sequence, finding.series)
        facts = (_sort(piece), is_owed(finding), piece.dated.timestamp(), day and day.toordinal())
        execute(
            "INSERT INTO pieces VALUES (?, ?, ?, 1, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (number, first or number, place, *ids, *facts),
        )
        if finding.series:
            ends = finding.happens_on if finding.rule_id == CALENDAR_EVENT else None
            through = 0 if finding.kind is Kind.NOTE else (ends or date.max).toordinal()
            execute("REPLACE INTO series VALUES (?, ?, ?)", (finding.series, number, through))
        self._read[number] = piece

    def _forget(self, *tables: str) -> None:
        for table in (*tables, "folded"):
            self.database.execute(f"DELETE FROM {table}")


def _sort(piece: Evidence) -> str | None:
    finding = piece.finding
    if finding.is_blocked:
        return "blocked"
    if finding.rule_id == BANK_LINE:
        return "line"
    mailed = finding.from_operator and is_correction_subject(finding.source_citation.subject)
    return "correction" if mailed and not piece.historical else None
