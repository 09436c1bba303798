"""The two ledgers that items are folded from: evidence, and the operator's corrections.

`evidence`, `corrections` and a plain `items` read everything. The rest goes through an index under var/.
"""

import os
import secrets
from collections import ChainMap
from collections.abc import Callable, Container, Iterable, Sequence
from datetime import date, datetime
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import rules
from resources import evidence_index, layout, matter_index
from resources.evidence_index import EvidenceIndex, corrections_ledger, evidence_ledger
from resources.home import Home
from resources.ledger_index import AMONG, LedgerIndex, listed
from resources.matter_index import MatterIndex
from rules.errors import InputError
from rules.items.corrections import correction_target, mailed_corrections
from rules.items.evidence import Evidence, new_id
from rules.items.fold import fold, watched_senders
from rules.items.item import Item
from rules.plain_text import one_line
from rules.records.correction import Action, Correction
from rules.records.finding import Finding
from rules.records.settings import Settings

if TYPE_CHECKING:
    from rules.records.standing import Standing
    from rules.records.survey import Survey

T = TypeVar("T")

# Letters alone, so that the redactor never takes a handle in a subject for a one-time code.
_HANDLE_LETTERS = "bcdfghjkmnpqrstvwxz"


class ItemStore:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._evidence, self._corrections = evidence_ledger(home), corrections_ledger(home)
        self._index = LedgerIndex(
            home.index("items"), evidence_index.SCHEMA + matter_index.SCHEMA, _edition()
        )

    @cached_property
    def evidence(self) -> list[Evidence]:
        return list(self._evidence)

    @cached_property
    def corrections(self) -> list[Correction]:
        return list(self._corrections)

    @cached_property
    def briefs(self) -> list[datetime]:
        return self._look(EvidenceIndex.briefs)

    def items(self, settings: Settings, at: datetime, since: "Standing | None" = None) -> list[Item]:
        """Every item there has been. With `since`, those that have been over since then may be left out."""
        if since is None:
            return fold(self.evidence, self.corrections, settings, at, self.briefs)
        briefs = self.briefs
        return self._look(
            lambda index: MatterIndex(index, settings).current(at, briefs, since.shown, since.sequence)
        )

    def live_items(self, settings: Settings, at: datetime) -> list[Item]:
        briefs = self.briefs
        current = self._look(lambda index: MatterIndex(index, settings).current(at, briefs))
        return [item for item in current if item.is_live]

    def item(self, typed_id: str, settings: Settings, at: datetime) -> Item:
        """By its own id, by an alias, or by the id of any message that it cites."""
        wanted, briefs = typed_id.strip().strip("[]()#.,:").lower(), self.briefs
        if wanted.isascii() and (
            cited := self._look(lambda index: MatterIndex(index, settings).citing(wanted, at, briefs))
        ):
            return next((item for item in cited if wanted in (item.id, *item.aliases)), cited[0])
        raise InputError(f'No item has the id "{one_line(typed_id, 40)}". To list them, run: cos items')

    def count(self) -> int:
        return self._look(EvidenceIndex.count)

    def after(self, count: int) -> list[Evidence]:
        return self._look(lambda index: list(index.where("number > ?", count).values()))

    def blocked(self) -> list[Evidence]:
        return self._look(EvidenceIndex.blocked)

    def watched_senders(self) -> set[str]:
        def watched(index: EvidenceIndex) -> set[str]:
            ids = index.ever_corrected(Action.ALWAYS)
            return watched_senders(
                index.where(f"item_id {AMONG}", listed(ids)).values(), index.corrections_of(ids)
            )

        return self._look(watched)

    def last_words(self, series: Sequence[str], day: date) -> list[Evidence]:
        """The newest piece of each of these series, and of every other that stands on that day."""
        return self._look(lambda index: list(index.last_words(series, day).values()))

    def for_testimony(self, surveys: Iterable["Survey"], at: datetime) -> list[Evidence]:
        given = list(surveys)
        found = self._look(lambda index: ChainMap(*(index.for_testimony(survey, at) for survey in given)))
        return [found[number] for number in sorted(found)]

    def record(self, findings: Iterable[tuple[Finding, bool]], sequence: int, at: datetime) -> None:
        """Keep findings, each paired with whether it is historical. Recording one again changes nothing."""
        if given := list(findings):
            self._append(self._look(lambda index: _new_pieces(index, given, sequence, at)))
        self.correct(*self._look(_mailed))

    def correct(self, *corrections: Correction) -> None:
        self._corrections.append(*corrections)
        vars(self).pop("corrections", None)

    def forget_index(self) -> None:
        self._index.discard()

    def restore_from_briefs(self) -> int:
        """Each brief keeps a copy of the evidence that it added. Returns how much had to be put back."""
        from resources.artefacts import Chain, DamagedArtefact
        from rules.records.run import Stage

        held = set(self.evidence)
        lost: dict[Evidence, None] = {}
        for brief in Chain(self._home, Stage.BRIEFS).after(None):
            try:
                lost |= {
                    piece: None for piece in brief.records(layout.EVIDENCE, Evidence) if piece not in held
                }
            except DamagedArtefact:
                continue
        self._append(list(lost))
        return len(lost)

    def _append(self, evidence: list[Evidence]) -> None:
        self._evidence.append(*evidence)
        if "evidence" in vars(self):
            self.evidence += evidence

    def _look(self, work: Callable[[EvidenceIndex], T]) -> T:
        return self._index.use(lambda database: work(EvidenceIndex(database, self._home)))


class _Taken(Container[str]):
    def __init__(self, recorded: Container[str]) -> None:
        self._recorded = recorded
        self.new: set[str] = set()

    def __contains__(self, item_id: object) -> bool:
        return item_id in self.new or item_id in self._recorded


def _new_pieces(
    index: EvidenceIndex, findings: Sequence[tuple[Finding, bool]], sequence: int, at: datetime
) -> list[Evidence]:
    recorded = index.latest("finding_id", (finding.finding_id for finding, _ in findings))
    known = {piece.finding.finding_id: piece for piece in recorded.values()}
    taken, new = _Taken(index), []
    for finding, historical in findings:
        if earlier := known.get(finding.finding_id):
            if not _supersedes(finding, historical, earlier):
                continue
            piece = earlier.model_copy(update={"finding": finding, "historical": historical})
        else:
            piece = Evidence(
                item_id=new_id(finding, taken),
                handle="".join(secrets.choice(_HANDLE_LETTERS) for _ in range(10)),
                sequence=sequence,
                recorded_at=at,
                historical=historical,
                finding=finding,
            )
        known[finding.finding_id] = piece
        taken.new.add(piece.item_id)
        new.append(piece)
    return new


def _supersedes(finding: Finding, historical: bool, earlier: Evidence) -> bool:
    if earlier.finding.is_blocked and not finding.is_blocked:
        return True
    if historical:
        return False
    return earlier.historical or finding.visibility > earlier.finding.visibility


def _mailed(index: EvidenceIndex) -> list[Correction]:
    sent = index.mailed_and_unapplied()
    targets = index.latest(
        "item_id", (correction_target(each.finding.source_citation.subject) for each in sent)
    )
    waiting = {piece.finding.source_id for piece in sent}
    known = {piece.item_id: piece for piece in (*sent, *targets.values())}
    return [each for each in mailed_corrections(list(known.values())) if each.origin in waiting]


@cache
def _edition() -> str:
    """Other code may fold the same evidence otherwise, and an upgrade need not change the version."""
    paths = [str(module.__file__) for module in (evidence_index, matter_index)]
    for folder, below, names in os.walk(Path(rules.__file__).parent):
        below[:] = set(below) - {"__pycache__"}
        paths += (f"{folder}/{name}" for name in names if name.endswith((".py", ".toml")))
    return str([(status.st_size, status.st_mtime_ns) for status in map(os.stat, sorted(paths))])
