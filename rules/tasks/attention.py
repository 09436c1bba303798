"""The heartbeat's question: what would a brief show now that the last one did not?"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from rules.items.evidence import Evidence, new_id
from rules.items.item import Item, State
from rules.records.base import Visibility
from rules.records.finding import Finding
from rules.records.standing import Shown
from rules.tasks.records import TASKS


def with_unpublished(
    evidence: Sequence[Evidence], findings: Iterable[Finding], sequence: int, at: datetime
) -> list[Evidence]:
    """The evidence as the next brief would have it."""
    pieces, taken = list(evidence), {piece.item_id for piece in evidence}
    known = {piece.finding.finding_id for piece in evidence}
    for finding in findings:
        if finding.finding_id not in known:
            item_id = new_id(finding, taken)
            taken.add(item_id)
            pieces.append(
                Evidence(item_id=item_id, handle="", sequence=sequence, recorded_at=at, finding=finding)
            )
    return pieces


def needing_attention(items: Iterable[Item], shown: Mapping[str, Shown]) -> list[Item]:
    """Open items that are new or have risen. A task's result below act is in the inbox already."""
    levels = {item_id: each.visibility or Visibility.NOTE for item_id, each in shown.items()}
    return [
        item
        for item in items
        if item.state is State.OPEN
        and item.visibility > levels.get(item.id, Visibility.NOTE)
        and (item.domain != TASKS or item.visibility is Visibility.ACT)
    ]
