"""The fold's matters, kept between briefs, so that a brief's cost follows its news and what is open.

New evidence or a correction has its own strand gathered again. Matters that merging could join are kin, and
are always read together. A matter that was over at some instant is not read for a later one until it changes.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from hashlib import blake2b

from resources.evidence_index import EvidenceIndex
from resources.ledger_index import AMONG, listed
from rules.items.bank_lines import Mark, marks_of
from rules.items.corrections import CorrectionIndex
from rules.items.evidence import Evidence
from rules.items.fold import Folding, counts, watches
from rules.items.grouping import chronology, gather
from rules.items.item import Item
from rules.items.matter import Matter
from rules.items.merging import REACH, could_join, days_compared, is_event, merge, seeks_a_host
from rules.items.strands import Knot, Sketch, issuer_knot, knots, may_raise
from rules.records.correction import Action
from rules.records.settings import Settings

# A matter has the number of its first piece. `ties` holds pieces, and knots as negative numbers.
SCHEMA = """
CREATE TABLE ties (one INTEGER, other INTEGER, PRIMARY KEY (one, other)) WITHOUT ROWID;
CREATE TABLE marks (mark TEXT, knot INTEGER, PRIMARY KEY (mark, knot)) WITHOUT ROWID;
CREATE TABLE matters (number INTEGER PRIMARY KEY, sketch TEXT, over_at REAL);
CREATE INDEX by_ending ON matters (over_at);
CREATE TABLE cited (matter INTEGER, piece INTEGER, PRIMARY KEY (matter, piece)) WITHOUT ROWID;
CREATE INDEX by_piece ON cited (piece);
CREATE TABLE days (matter INTEGER, day INTEGER, seeks INTEGER, PRIMARY KEY (matter, day)) WITHOUT ROWID;
CREATE INDEX by_season ON days (seeks, day);
CREATE TABLE kin (one INTEGER, other INTEGER, PRIMARY KEY (one, other)) WITHOUT ROWID;
"""
_REACHED = """
WITH RECURSIVE reached (node) AS (
    SELECT value FROM json_each(?) UNION SELECT other FROM {table}, reached WHERE one = node
) SELECT node FROM reached WHERE node > 0
"""
_CITING = "SELECT matter FROM cited WHERE piece IN (SELECT number FROM pieces WHERE {condition})"


class MatterIndex:
    """Up to date when it is made. Its items are those that `fold` gives."""

    def __init__(self, evidence: EvidenceIndex, settings: Settings) -> None:
        self._evidence, self._settings, self._execute = evidence, settings, evidence.database.execute
        self._watched = watches(*self._corrected(Action.ALWAYS))
        bearing = settings.model_dump_json(include={"work", "horizons", "timezone"})
        terms = _number((bearing, str(settings.features.model_labels_visible), repr(self._watched)))
        reached = (str(terms), evidence.count(), evidence.count("corrections"))
        folded = self._execute("SELECT * FROM folded").fetchone()
        if folded == reached:
            return
        if not folded or folded[0] != reached[0]:
            folded = ("", 0, 0)
            for table in ("ties", "marks", "matters", "cited", "days", "kin"):
                self._execute(f"DELETE FROM {table}")
        self._catch_up(*folded[1:])
        self._execute("DELETE FROM folded")
        self._execute("INSERT INTO folded VALUES (?, ?, ?)", reached)

    def citing(self, item_id: str, at: datetime, briefs: Sequence[datetime]) -> list[Item]:
        matters = self._with_kin(self._numbers(_CITING.format(condition="item_id = ?"), item_id))
        return self._folding(matters.values(), at, briefs).items(_merged(matters), item_id)

    def current(
        self, at: datetime, briefs: Sequence[datetime], named: Iterable[str] = (), after: int | None = None
    ) -> list[Item]:
        """At least those that are not over, that are named, or that have evidence from after that brief."""
        unended = "SELECT number FROM matters WHERE over_at IS NULL OR over_at > ?"
        moved = _CITING.format(condition=f"item_id {AMONG} OR sequence > ?")
        matters = self._with_kin(
            [*self._numbers(unended, at.timestamp()), *self._numbers(moved, listed(named), after)]
        )
        folding, merged = self._folding(matters.values(), at, briefs), _merged(matters)
        lasting = {matter for matter in merged if not folding.is_over(matter)}
        self._wake(number for number, matter in matters.items() if matter in lasting)
        self._execute(
            f"UPDATE matters SET over_at = ? WHERE number {AMONG} AND (over_at IS NULL OR over_at > ?)",
            [
                at.timestamp(),
                listed(n for n, matter in matters.items() if matter not in lasting),
                at.timestamp(),
            ],
        )
        return folding.items(merged)

    def _catch_up(self, pieces: int, corrections: int) -> None:
        new = self._evidence.where("number > ?", pieces)
        self._tie(self._counted(new))
        corrected = "item_id IN (SELECT item_id FROM corrections WHERE number > ?)"
        self._wake(self._numbers(_CITING.format(condition=corrected), corrections))
        again = "finding_id IN (SELECT finding_id FROM pieces WHERE number > ?)"
        touched = self._numbers(
            f"SELECT number FROM pieces WHERE {corrected} OR {again}", corrections, pieces
        )
        self._gather(self._numbers(_REACHED.format(table="ties"), listed(touched)))

    def _tie(self, new: Mapping[int, Evidence]) -> None:
        self._link(
            "ties", ((n, _number(knot)) for n, piece in new.items() for knot in knots(piece, self._watched))
        )
        raising = [piece for piece in new.values() if may_raise(piece, self._watched)]
        marks = {(mark, _number(issuer_knot(piece))) for piece in raising for mark in marks_of(piece.finding)}
        if raising:
            later = self._evidence.bank_lines_from(min(piece.dated for piece in raising))
            self._tie_lines({number: line for number, line in later.items() if number not in new}, marks)
        rows = ((json.dumps(mark), knot) for mark, knot in marks)
        self._evidence.database.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?)", rows)
        if lines := self._evidence.where(f"sort = 'line' AND number {AMONG}", listed(new)):
            known = self._execute("SELECT * FROM marks")
            self._tie_lines(lines, {(Mark(*json.loads(mark)), knot) for mark, knot in known})

    def _tie_lines(self, lines: Mapping[int, Evidence], marks: set[tuple[Mark, int]]) -> None:
        self._link(
            "ties",
            ((n, knot) for n, line in lines.items() for mark, knot in marks if mark.fits(line.finding)),
        )

    def _gather(self, strands: Sequence[int]) -> None:
        pieces = self._counted(self._evidence.latest("number", strands))
        numbers = {piece.finding.finding_id: number for number, piece in pieces.items()}
        matters, events = gather(pieces.values(), self._corrections(pieces.values()), self._watched)
        kept = dict(
            self._execute(f"SELECT number, sketch FROM matters WHERE number {AMONG}", [listed(strands)])
        )
        changed = {}
        for matter in (*matters, *events):
            sketch = Sketch.of(matter, numbers)
            if kept.get(sketch.raised_by[0]) == sketch.model_dump_json():
                del kept[sketch.raised_by[0]]
            else:
                changed[sketch.raised_by[0]] = sketch, matter
        self._drop(listed(kept))
        neighbours = {number: matter for number, (_, matter) in changed.items()}
        for number, (sketch, matter) in changed.items():
            self._find_kin(number, matter, neighbours)
            self._keep(number, sketch, matter)

    def _drop(self, numbers: str) -> None:
        bereft = self._numbers(f"SELECT other FROM kin WHERE one {AMONG}", numbers)
        self._wake(bereft)
        self._execute(f"DELETE FROM kin WHERE one {AMONG} AND other {AMONG}", [listed(bereft), numbers])
        for table, column in {"matters": "number", "cited": "matter", "days": "matter", "kin": "one"}.items():
            self._execute(f"DELETE FROM {table} WHERE {column} {AMONG}", [numbers])

    def _keep(self, number: int, sketch: Sketch, matter: Matter) -> None:
        many, seeks = self._evidence.database.executemany, seeks_a_host(matter)
        self._execute("INSERT INTO matters VALUES (?, ?, NULL)", [number, sketch.model_dump_json()])
        many("INSERT INTO cited VALUES (?, ?)", [(number, piece) for piece in sketch.cited])
        many(
            "INSERT INTO days VALUES (?, ?, ?)",
            [(number, day.toordinal(), seeks) for day in days_compared(matter)],
        )

    def _find_kin(self, number: int, matter: Matter, read: dict[int, Matter]) -> None:
        query = "SELECT matter FROM days WHERE seeks IN (1, ?) AND day BETWEEN ? AND ?"
        near = {
            other
            for day in days_compared(matter)
            for other in self._numbers(
                query, not seeks_a_host(matter), day.toordinal() - REACH.days, day.toordinal() + REACH.days
            )
        }
        if unread := near - read.keys():
            read |= self._matters(unread)
        kin = (other for other in near if could_join(matter, read[other]) or could_join(read[other], matter))
        self._link("kin", ((number, other) for other in kin))

    def _with_kin(self, numbers: Iterable[int]) -> dict[int, Matter]:
        return self._matters(self._numbers(_REACHED.format(table="kin"), listed(numbers)))

    def _matters(self, numbers: Iterable[int]) -> dict[int, Matter]:
        """In the order in which the ledger first had each one's first finding."""
        joined = "SELECT number, sketch FROM matters JOIN pieces USING (number)"
        query = f"{joined} WHERE number {AMONG} ORDER BY first"
        sketches = {
            n: Sketch.model_validate_json(text) for n, text in self._execute(query, [listed(numbers)])
        }
        pieces = self._evidence.latest("number", (n for sketch in sketches.values() for n in sketch.cited))
        return {number: sketch.matter(pieces) for number, sketch in sketches.items()}

    def _folding(self, matters: Iterable[Matter], at: datetime, briefs: Sequence[datetime]) -> Folding:
        corrected, _ = self._corrected(Action.ALWAYS, Action.NOT_IMPORTANT)
        cited = [piece for matter in matters for piece in matter.everything]
        return Folding.of(corrected, self._corrections([*corrected, *cited]), self._settings, at, briefs)

    def _corrected(self, *actions: Action) -> tuple[list[Evidence], CorrectionIndex]:
        pieces = self._counted(self._evidence.latest("item_id", self._evidence.ever_corrected(*actions)))
        return list(pieces.values()), self._corrections(pieces.values())

    def _corrections(self, pieces: Iterable[Evidence]) -> CorrectionIndex:
        return CorrectionIndex(self._evidence.corrections_of(piece.item_id for piece in pieces))

    def _counted(self, pieces: Mapping[int, Evidence]) -> dict[int, Evidence]:
        return {number: piece for number, piece in pieces.items() if counts(piece.finding, self._settings)}

    def _wake(self, numbers: Iterable[int]) -> None:
        update = f"UPDATE matters SET over_at = NULL WHERE number {AMONG} AND over_at IS NOT NULL"
        self._execute(update, [listed(numbers)])

    def _link(self, table: str, pairs: Iterable[tuple[int, int]]) -> None:
        both_ways = [row for one, other in pairs for row in ((one, other), (other, one))]
        self._evidence.database.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?, ?)", both_ways)

    def _numbers(self, query: str, *values: object) -> list[int]:
        return [number for (number,) in self._execute(query, values)]


def _merged(matters: Mapping[int, Matter]) -> list[Matter]:
    """Merging goes by the order in which `gather` begins them."""
    once = (matter for matter in matters.values() if not matter.first.finding.series)
    restated = [matter for matter in matters.values() if matter.first.finding.series]
    ordered = [*sorted(once, key=lambda matter: chronology(matter.first)), *restated]
    return merge([each for each in ordered if not is_event(each)], filter(is_event, ordered))


def _number(knot: Knot) -> int:
    """Two knots with one number would only make a strand longer."""
    return -1 - int.from_bytes(blake2b(repr(knot).encode(errors="replace"), digest_size=7).digest())
