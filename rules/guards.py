"""The guards that every domain shares. Each is pure and returns its evidence; none means that it held."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rules.records.base import Notice, Visibility, line_of, sha256
from rules.records.candidate import Addition
from rules.records.coverage import SourceReport
from rules.records.finding import Finding
from rules.records.run import Breach
from rules.records.settings import Features
from rules.retries import FILE_UNREADABLE

_UNREAD = "A file could not be read. The brief names it."


class Claim(NamedTuple):
    """A finding, small enough for a whole mailbox's to be compared in memory."""

    source_id: str
    visibility: Visibility
    facts: str

    @classmethod
    def of(cls, finding: Finding) -> "Claim":
        return cls.of_line(finding, line_of(finding))

    @classmethod
    def of_line(cls, finding: Finding, line: bytes) -> "Claim":
        """For a caller that already has the finding's `line_of`."""
        facts = line.replace(f',"visibility":"{finding.visibility}"'.encode(), b"", 1)
        return cls(finding.source_id, finding.visibility, sha256(facts))


Claims = Mapping[str, Claim]  # by finding id


def floor_breaches(recomputed: Claims, proposed: Claims) -> list[Breach]:
    """Findings that the proposal dropped or made less visible."""
    breaches = []
    for finding_id, floor in recomputed.items():
        offered = proposed.get(finding_id)
        if offered is None:
            breaches.append(
                Breach(subject=floor.source_id, reason=f"dropped; the rules say {floor.visibility}")
            )
        elif offered.visibility < floor.visibility:
            reason = f"lowered from {floor.visibility} to {offered.visibility}"
            breaches.append(Breach(subject=floor.source_id, reason=reason))
    return breaches


def citation_breaches(recomputed: Claims, proposed: Claims) -> list[Breach]:
    """Proposed findings that cite no stored record, or state what their record does not support."""
    breaches = []
    for finding_id, offered in proposed.items():
        if finding_id not in recomputed:
            # Its ids came from the proposal, and could be any text.
            breaches.append(Breach(subject=sha256(finding_id)[:12], reason="cites no stored record"))
        elif offered.facts != recomputed[finding_id].facts:
            reason = "states a date, amount or wording that its source does not give"
            breaches.append(Breach(subject=recomputed[finding_id].source_id, reason=reason))
    return breaches


def coverage_doubts(report: SourceReport) -> list[Notice]:
    """Why this source's report does not prove that nothing was missed."""
    doubts = list(report.problems)
    for proof in report.proofs:
        first, second = proof.first, proof.second
        if (first.count, first.digest) != (second.count, second.digest):
            other = f"{second.count}" if first.count != second.count else f"a different {second.count}"
            text = (
                f'The two counts of "{proof.place}" in {report.source} disagree: {first.method} found '
                f"{first.count}, and {second.method} found {other}. The next run looks again."
            )
            doubts.append(Notice(code="coverage_mismatch", text=text))
    if not doubts and not (report.probe and report.proofs):
        doubts.append(Notice(code="coverage_unproven", text=f"{report.source} gave no second count."))
    return doubts


def absence_breaches(reports: Iterable[SourceReport]) -> list[Breach]:
    """The warning about an unread file gives its name, which may be anyone's words."""
    return [
        Breach(subject=report.source, reason=_UNREAD if doubt.code == FILE_UNREADABLE else doubt.text)
        for report in reports
        for doubt in coverage_doubts(report)
    ]


def is_lit(addition: Addition, features: Features) -> bool:
    return bool(getattr(features, f"{addition.task}_visible"))


def dark_breaches(additions: Iterable[Addition], features: Features) -> list[Breach]:
    """Model text offered for the brief although its feature is not switched to visible."""
    return [
        Breach(subject=addition.source_id, reason=f"features.{addition.task}_visible is off")
        for addition in additions
        if addition.shown and not is_lit(addition, features)
    ]


def without_wording(finding: Finding) -> Finding:
    """The same finding with none of its record's words, for a record that should not have been stored."""
    citation = finding.source_citation.model_copy(update={"subject": "(withheld)", "sender_name": ""})
    return finding.model_copy(
        update={
            "title": f"{citation.sender}: wording withheld, as it may hold a secret",
            "source_citation": citation,
            "matched_evidence": (),
            "remarks": (),
            "references": (),
            "accounts": (),
            "due_text": "",
        }
    )
