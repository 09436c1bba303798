"""All the evidence about one obligation or event, before corrections and the calendar are applied."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import TypeVar

from rules.items.evidence import Evidence
from rules.records.finding import Finding, Kind

T = TypeVar("T")

# When messages of several kinds are about one matter, the kind that lasts longest governs.
_LASTING_FIRST = (Kind.LEGAL, Kind.BILL, Kind.TASK, Kind.QUESTION, Kind.APPOINTMENT, Kind.EVENT)
_PREFIXES = re.compile(
    r"^(?:\s*(?:re|aw|sv|rép|fwd?|wg|tr|rv|reminder|erinnerung|rappel|recordatorio)\s*[:–-])+", re.IGNORECASE
)


def topic(finding: Finding) -> str:
    """The subject without the prefixes that replies and reminders add."""
    return " ".join(_PREFIXES.sub("", finding.source_citation.subject).casefold().split())


@dataclass(eq=False)
class Matter:
    raised_by: list[Evidence]  # in order of the messages' own dates
    closed_by: Evidence | None = None
    reopened: bool = False
    possibly_paid: list[Evidence] = field(default_factory=list)
    related: list[Evidence] = field(default_factory=list)  # cited, but changing nothing

    @property
    def findings(self) -> Iterator[Finding]:
        return (evidence.finding for evidence in self.raised_by)

    @property
    def last(self) -> Evidence:
        return self.raised_by[-1]

    @property
    def everything(self) -> list[Evidence]:
        closing = [self.closed_by] if self.closed_by else []
        pieces = [*self.raised_by, *self.possibly_paid, *self.related, *closing]
        return sorted(pieces, key=lambda evidence: evidence.dated)

    @property
    def kind(self) -> Kind:
        kinds = {finding.kind for finding in self.findings}
        return next((kind for kind in _LASTING_FIRST if kind in kinds), self.last.finding.kind)

    @property
    def is_owed(self) -> bool:
        """Whether a payment could settle it. A fine is legal, and is paid like any bill."""
        return any(is_owed(finding) for finding in self.findings)

    @property
    def deadline(self) -> date | None:
        return self.newest(lambda finding: finding.deadline)

    @property
    def amount(self) -> Decimal | None:
        return self.newest(lambda finding: finding.amount)

    @property
    def currency(self) -> str | None:
        return self.newest(lambda finding: finding.currency)

    @property
    def references(self) -> set[str]:
        return {reference for finding in self.findings for reference in finding.references}

    @property
    def accounts(self) -> set[str]:
        return {account for finding in self.findings for account in finding.accounts}

    def newest(self, fact: Callable[[Finding], T | None]) -> T | None:
        values = (fact(evidence.finding) for evidence in reversed(self.raised_by))
        return next((value for value in values if value is not None), None)

    def close(self, evidence: Evidence) -> None:
        self.closed_by, self.reopened = evidence, False

    def reopen(self) -> None:
        if self.closed_by:
            self.related.append(self.closed_by)
            self.closed_by, self.reopened = None, True


def is_owed(finding: Finding) -> bool:
    return finding.kind is Kind.BILL or (finding.kind is Kind.LEGAL and finding.amount is not None)


def contradicts(matter: Matter, finding: Finding) -> bool:
    """Whether their numbers show two different obligations."""
    other_currency = None not in (matter.currency, finding.currency) and matter.currency != finding.currency
    return (
        other_currency
        or _rivals(matter.references, set(finding.references))
        or _rivals(matter.accounts, set(finding.accounts))
    )


def _rivals(ours: set[str], theirs: set[str]) -> bool:
    """Two invoice numbers are rivals. An invoice number and a receipt number have different shapes."""
    shapes = {_shape(number) for number in ours} & {_shape(number) for number in theirs}
    return any(not any(_shape(number) == shape for number in ours & theirs) for shape in shapes)


def _shape(number: str) -> str:
    prefix = re.match(r"[^\W\d]+", number)
    return prefix[0].upper() if prefix else f"{len(number)} long"
