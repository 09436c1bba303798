"""Sorting a brief's new findings into evidence, notes and what is only counted."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable

from rules.contacts.trust import unblocked
from rules.items.evidence import worth_keeping
from rules.plain_text import one_line
from rules.records.base import Notice, Visibility
from rules.records.finding import Finding, Kind
from rules.records.note import SenderNotes
from rules.records.routing import Handling


class Arrivals:
    def __init__(self, watched: Container[str]) -> None:
        self._watched = watched
        self._subjects: defaultdict[str, list[str]] = defaultdict(list)
        self._names: dict[str, str] = {}
        self._grouped: set[str] = set()
        self._blocked: set[str] = set()
        self.evidence: list[tuple[Finding, bool]] = []
        self.set_aside: Counter[str] = Counter()
        self.questions: list[Notice] = []

    def take(self, findings: Iterable[Finding], already_shown: Container[str]) -> list[str]:
        """Returns the ids of all the findings."""
        ids = []
        for finding in findings:
            ids.append(finding.finding_id)
            if worth_keeping(unblocked(finding), self._watched):  # the block may be lifted
                self.evidence.append((finding, False))
            if finding.finding_id not in already_shown:
                self._tell(finding)
        return ids

    def take_history(self, findings: Iterable[Finding]) -> None:
        self.evidence += [(finding, True) for finding in findings if worth_keeping(unblocked(finding), ())]

    def take_raised(self, findings: Iterable[Finding]) -> None:
        """A model's raises. Mail from a watched sender is an item already."""
        self.evidence += [
            (each, False) for each in findings if each.source_citation.sender not in self._watched
        ]

    def note(self, finding: Finding) -> None:
        citation = finding.source_citation
        self._subjects[citation.sender].append(one_line(citation.subject, 120) or "(no subject)")
        self._names[citation.sender] = citation.sender_name
        if finding.routing and finding.routing.handling is Handling.GROUP:
            self._grouped.add(citation.sender)

    def notes(self) -> list[SenderNotes]:
        return [
            SenderNotes(
                sender=sender,
                name=self._names[sender],
                subjects=tuple(subjects),
                grouped=sender in self._grouped,
            )
            for sender, subjects in self._subjects.items()
        ]

    def _tell(self, finding: Finding) -> None:
        citation = finding.source_citation
        if "work_boundary_unclear" in finding.reason_codes:
            who = f"from {one_line(citation.sender, 80)} " if citation.sender else ""
            text = (
                f'Is the message {who}in "{one_line(citation.folder, 60)}" personal? It mixes work and '
                "personal mail, so its words were not stored. Read it in your mail program."
            )
            self.questions.append(Notice(code="work_boundary_unclear", text=text))
        if finding.is_blocked:
            if finding.source_id in self._blocked:  # a letter with two dates is one message
                return
            self._blocked.add(finding.source_id)
            self.set_aside["from blocked senders, only counted"] += 1
            missed = "from blocked senders would have been act. See: cos receipts --state blocked"
            self.set_aside[missed] += unblocked(finding).visibility is Visibility.ACT
        elif finding.kind is Kind.RECORD:
            return
        elif finding.kind is Kind.JUNK:
            self.set_aside["in Junk or Trash, only counted"] += 1
        elif finding.visibility is Visibility.NOTE and not (finding.from_operator or finding.series):
            if finding.unread_language:
                self.set_aside[f"in {finding.unread_language}, which the rules don't read"] += 1
            elif citation.sender not in self._watched:
                self.note(finding)
