"""All the evidence about one obligation or event, before corrections and the calendar are applied."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import TypeVar

from rules.items.corrections import came_after
from rules.items.evidence import Evidence
from rules.items.traits import days_of, is_owed, rivals
from rules.records.correction import Correction
from rules.records.finding import Finding, Kind

T = TypeVar("T")

# When messages of several kinds are about one matter, the kind that lasts longest governs.
_LASTING_FIRST = (Kind.LEGAL, Kind.BILL, Kind.TASK, Kind.QUESTION, Kind.APPOINTMENT, Kind.EVENT)


@dataclass(eq=False, slots=True)
class Matter:
    """Its facts are kept up as evidence is added, so that a long matter costs no more to compare."""

    raised_by: list[Evidence] = field(default_factory=list)  # in order of the messages' own dates
    closed_by: Evidence | None = None
    reopened: bool = False
    withdrawn: bool = False  # its own source has taken it back
    possibly_paid: list[Evidence] = field(default_factory=list)
    related: list[Evidence] = field(default_factory=list)  # cited, but changing nothing

    done: Correction | None = None  # the operator's first word that it is over
    disputed: Correction | None = None  # their word that what closed it was wrong

    kinds: set[Kind] = field(default_factory=set)
    is_owed: bool = False
    historical: bool = True  # only the history job has seen it
    dated_by: Finding | None = None  # the message whose deadline holds
    deadline: date | None = None
    days: set[date] = field(default_factory=set)  # every deadline that it has been given
    amount: Decimal | None = None
    currency: str | None = None
    references: set[str] = field(default_factory=set)
    accounts: set[str] = field(default_factory=set)

    echoes: list["Matter"] = field(default_factory=list)  # the same obligation, from other kinds of source

    def add(self, evidence: Evidence) -> None:
        finding = evidence.finding
        self.raised_by.append(evidence)
        self.kinds.add(finding.kind)
        self.is_owed |= is_owed(finding)
        self.historical &= evidence.historical
        already_clear = self.dated_by is not None and self.dated_by.due in finding.due_candidates
        if finding.deadline and (finding.series or not already_clear):
            self.dated_by, self.deadline = finding, finding.deadline
        self.days.update(days_of(finding))
        self.amount = self.amount if finding.amount is None else finding.amount
        self.currency = finding.currency or self.currency
        self.references.update(finding.references)
        self.accounts.update(finding.accounts)

    def hear(self, echo: "Matter") -> None:
        """Of two deadlines the earlier holds, until the operator says which is right."""
        self.echoes.append(echo)
        if echo.withdrawn:
            return
        self.kinds |= echo.kinds & {Kind.LEGAL}
        settles = self.dated_by is not None and echo.deadline in self.dated_by.due_candidates
        if echo.deadline and not settles and (self.deadline is None or echo.deadline < self.deadline):
            self.dated_by, self.deadline = echo.dated_by, echo.deadline
        self.historical = False

    @property
    def dating(self) -> Finding:
        """Its own newest finding that gives a day."""
        dated = (each.finding for each in reversed(self.raised_by))
        return next((each for each in dated if each.deadline or each.happens_on), self.last.finding)

    @property
    def own_day(self) -> date | None:
        dating = self.dating
        return dating.deadline or (None if self.is_owed else dating.happens_on)

    @property
    def day(self) -> date | None:
        return self.deadline or self.own_day

    @property
    def findings(self) -> Iterator[Finding]:
        return (evidence.finding for evidence in self.raised_by)

    @property
    def first(self) -> Evidence:
        return self.raised_by[0]

    @property
    def last(self) -> Evidence:
        return self.raised_by[-1]

    @property
    def everything(self) -> list[Evidence]:
        closing = [self.closed_by] if self.closed_by else []
        pieces = [*self.raised_by, *self.possibly_paid, *self.related, *closing]
        pieces += [piece for echo in self.echoes if not echo.withdrawn for piece in echo.raised_by]
        return sorted({piece.item_id: piece for piece in pieces}.values(), key=lambda piece: piece.dated)

    @property
    def kind(self) -> Kind:
        return next((kind for kind in _LASTING_FIRST if kind in self.kinds), self.last.finding.kind)

    def newest(self, fact: Callable[[Finding], T | None]) -> T | None:
        values = (fact(evidence.finding) for evidence in reversed(self.raised_by))
        return next((value for value in values if value is not None), None)

    def was_over_before(self, evidence: Evidence) -> bool:
        """Whatever joins a matter that is over is never shown, so it takes more to join one."""
        return self.closed_by is not None or (self.done is not None and came_after(evidence, self.done))

    def is_for_sum_of(self, finding: Finding) -> bool:
        return finding.amount is not None and finding.amount == self.amount

    def contradicts(self, finding: Finding) -> bool:
        """Whether their numbers show two different obligations."""
        return (
            bool(self.currency and finding.currency and self.currency != finding.currency)
            or rivals(self.references, finding.references)
            or rivals(self.accounts, finding.accounts)
        )

    def close(self, evidence: Evidence) -> None:
        if self.disputed and not came_after(evidence, self.disputed):
            self.related.append(evidence)
        else:
            self.closed_by, self.reopened = evidence, False

    def reopen(self) -> None:
        if self.closed_by:
            self.related.append(self.closed_by)
            self.closed_by, self.reopened = None, True
