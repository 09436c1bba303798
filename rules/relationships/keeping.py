"""A promise's life in its thread: a later one moves its day, and handing the thing over ends it."""

from collections import defaultdict
from collections.abc import Callable

from rules.items.evidence import Evidence
from rules.items.matter import Matter
from rules.items.traits import topic
from rules.records.finding import Finding

RELATIONSHIPS = "relationships"
PROMISE = "promise"
KEPT = "promise_kept"


class Promises:
    """They join no other matter: the other side's request and the operator's promise end differently."""

    def __init__(self, start: Callable[[], Matter]) -> None:
        self._start = start
        self._made_to: defaultdict[str, list[Matter]] = defaultdict(list)

    def concern(self, finding: Finding) -> bool:
        return finding.domain == RELATIONSHIPS and finding.rule_id in (PROMISE, KEPT)

    def matter_for(self, evidence: Evidence) -> Matter | None:
        """The matter that a promise belongs to. Mail that keeps one closes it, and belongs to none."""
        earlier = self._continued_by(evidence)
        if evidence.finding.rule_id == KEPT:
            for matter in earlier:
                matter.close(evidence)
            return None
        if earlier:
            return earlier[-1]
        matter = self._start()
        self._made_to[evidence.finding.recipients[0]].append(matter)
        return matter

    def _continued_by(self, evidence: Evidence) -> list[Matter]:
        later = evidence.finding
        return [
            matter
            for recipient in later.recipients
            for matter in self._made_to[recipient]
            if (promised := matter.last.finding).references == later.references
            and promised.source_id != later.source_id
            and not matter.was_over_before(evidence)
            and (promised.message_id in later.replies_to or topic(promised) == topic(later) != "")
        ]
