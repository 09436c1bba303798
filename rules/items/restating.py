"""From a survey, which says everything each time, to evidence, which holds only what has changed."""

from collections.abc import Iterable, Iterator, Mapping

from rules.items.evidence import Evidence
from rules.records.base import Visibility, sha256
from rules.records.finding import Finding, Kind

# They differ from survey to survey while the matter stays the same.
_INCIDENTAL = {
    *("finding_id", "source_id", "observed_at", "content_hash"),
    *("rule_version", "visibility", "source_citation"),
}


def last_words(evidence: Iterable[Evidence]) -> dict[str, Finding]:
    """The newest finding of each series."""
    return {piece.finding.series: piece.finding for piece in evidence if piece.finding.series}


def changes(stated: Iterable[Finding], known: Mapping[str, Finding]) -> Iterator[Finding]:
    for finding in stated:
        last = known.get(finding.series)
        if last is None or last.model_dump(exclude=_INCIDENTAL) != finding.model_dump(exclude=_INCIDENTAL):
            yield _after(last, finding)


def withdrawals(stated: Iterable[Finding], known: Mapping[str, Finding], prefix: str) -> Iterator[Finding]:
    """For each series under the prefix that stood, and is stated no longer."""
    still = {finding.series for finding in stated}
    for series, last in known.items():
        if series.startswith(prefix) and series not in still and last.kind is not Kind.NOTE:
            yield _after(last, last.model_copy(update={"kind": Kind.NOTE, "visibility": Visibility.NOTE}))


def _after(last: Finding | None, finding: Finding) -> Finding:
    """With an id of its own, since a matter may go back to what it once was."""
    finding_id = sha256(f"{finding.series} {last.finding_id if last else ''}")[:24]
    return finding.model_copy(update={"finding_id": finding_id})
