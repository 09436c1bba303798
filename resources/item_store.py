"""The two ledgers that items are folded from: evidence, and the operator's corrections."""

import secrets
from collections.abc import Iterable
from datetime import datetime

from resources import layout
from resources.artefacts import Chain, DamagedArtefact
from resources.home import Home
from resources.ledger import Ledger
from resources.publications import receipts
from rules.errors import InputError
from rules.items.corrections import mailed_corrections
from rules.items.evidence import Evidence, new_id
from rules.items.fold import fold
from rules.items.item import Item
from rules.plain_text import one_line
from rules.records.correction import Correction
from rules.records.finding import Finding
from rules.records.run import Stage
from rules.records.settings import Settings

# Letters alone, so that the redactor never takes a handle in a subject for a one-time code.
_HANDLE_LETTERS = "bcdfghjkmnpqrstvwxz"


class ItemStore:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._evidence = Ledger(home.ledger("evidence"), Evidence)
        self._corrections = Ledger(home.ledger("corrections"), Correction)
        self.evidence = list(self._evidence)
        self.corrections = list(self._corrections)
        self.briefs = [receipt.run.at for receipt in receipts(home)]

    def items(self, settings: Settings, at: datetime) -> list[Item]:
        return fold(self.evidence, self.corrections, settings, at, self.briefs)

    def item(self, typed_id: str, settings: Settings, at: datetime) -> Item:
        """By its own id, by an alias, or by the id of any message that it cites."""
        wanted = typed_id.strip().strip("[]()#.,:").lower()
        if cited := fold(self.evidence, self.corrections, settings, at, self.briefs, citing=wanted):
            return next((item for item in cited if wanted in (item.id, *item.aliases)), cited[0])
        raise InputError(f'No item has the id "{one_line(typed_id, 40)}". To list them, run: cos items')

    def record(self, findings: Iterable[tuple[Finding, bool]], sequence: int, at: datetime) -> None:
        """Keep findings, each paired with whether it is historical. Recording one again changes nothing."""
        known = {piece.finding.finding_id: piece for piece in self.evidence}
        taken = {piece.item_id for piece in self.evidence}
        new = []
        for finding, historical in findings:
            if earlier := known.get(finding.finding_id):
                if not _supersedes(finding, historical, earlier):
                    continue
                piece = earlier.model_copy(update={"finding": finding, "historical": historical})
            else:
                handle = "".join(secrets.choice(_HANDLE_LETTERS) for _ in range(10))
                piece = Evidence(
                    item_id=new_id(finding, taken),
                    handle=handle,
                    sequence=sequence,
                    recorded_at=at,
                    historical=historical,
                    finding=finding,
                )
            known[finding.finding_id] = piece
            taken.add(piece.item_id)
            new.append(piece)
        self._append(new)
        applied = {correction.origin for correction in self.corrections}
        mailed = mailed_corrections(list(known.values()))
        self.correct(*(each for each in mailed if each.origin not in applied))

    def correct(self, *corrections: Correction) -> None:
        self._corrections.append(*corrections)
        self.corrections += corrections

    def restore_from_briefs(self) -> int:
        """Each brief keeps a copy of the evidence that it added. Returns how much had to be put back."""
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
        self.evidence += evidence


def _supersedes(finding: Finding, historical: bool, earlier: Evidence) -> bool:
    if earlier.finding.is_blocked and not finding.is_blocked:
        return True
    if historical:
        return False
    return earlier.historical or finding.visibility > earlier.finding.visibility
