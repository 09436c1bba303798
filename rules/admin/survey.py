"""Rolling recurring deadlines forward, and the weekly list of those that are still beyond the horizon."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise
from typing import ClassVar

from rules.admin.recurrence import Recurrence, recurrence, recurs
from rules.cadence import Every
from rules.life.overview import Line, Part, by_day, parts
from rules.life.snapshot import Interest, Snapshot, SnapshotEnvelope
from rules.life.surveyor import SnapshotSurveyor, fact_citation
from rules.memory.fact import Fact, Role
from rules.memory.words import DEFAULT_DOMAIN
from rules.plain_text import one_line
from rules.records.base import Notice
from rules.records.finding import Finding, Kind
from rules.records.survey import Bulletin, Survey

INTEREST = Interest(
    DEFAULT_DOMAIN,
    ledgers=(DEFAULT_DOMAIN, "finance", "immigration", "health"),
    fact=recurs,
    item=lambda item: item.due is not None,
)
_RULE = "recurring_deadline"
_AHEAD = timedelta(days=45)
_LISTED = 5


class AdminSurveyor(SnapshotSurveyor):
    domain = DEFAULT_DOMAIN
    version = "admin-v1"
    rules: ClassVar = {_RULE: "A deadline that you said comes round again."}

    def look(self, envelope: SnapshotEnvelope, today: date) -> Survey:
        findings: list[Finding] = []
        questions = []
        for fact in envelope.content.facts:
            if rule := recurrence(fact, self.noted_on(fact)):
                findings += self._turns(envelope, fact, rule, today)
            else:
                text = (
                    f'From which day does "{one_line(fact.statement, 80)}" count? Until it has one, '
                    f"you get no reminder. Run: cos memory amend {fact.fact_id} TEXT"
                )
                questions.append(Notice(code="recurrence_undated", text=text))
        bulletins = (self._further_ahead(envelope.content, today),)
        return Survey(day=today, findings=tuple(findings), questions=tuple(questions), bulletins=bulletins)

    def overview(self, snapshot: Snapshot, today: date) -> list[Part]:
        lines = []
        for fact in snapshot.facts:
            rule = recurrence(fact, self.noted_on(fact))
            day = next(day for day in rule.occurrences() if day >= today) if rule else None
            lines.append(Line(text=fact.statement, day=day, id=fact.fact_id))
        return parts({"Recurring": by_day(lines)})

    def _turns(
        self, envelope: SnapshotEnvelope, fact: Fact, rule: Recurrence, today: date
    ) -> Iterator[Finding]:
        """The next turn; and the last, until halfway to the next, so that neglect piles nothing up."""
        remembered = {day for each in fact.dates if each.role is Role.DEADLINE for day in each.days}
        noted, horizon = self.noted_on(fact), self.settings.horizons.act
        for day, following in pairwise(rule.occurrences()):
            gap = (following - day).days
            # What comes round within two horizons would be act for most of the time.
            notice, stay = (1, 0) if gap <= 2 * horizon else (gap, gap // 2)
            if day >= noted and day not in remembered and -stay <= (day - today).days <= notice:
                yield self.finding(
                    envelope,
                    f"{fact.first_id or fact.fact_id} {day}",
                    _RULE,
                    Kind.LEGAL if fact.is_legal else Kind.TASK,
                    fact.subject or fact.statement,
                    today,
                    due=day,
                    sentence=fact.statement,
                    citation=fact_citation(fact),
                )
            if day >= today:
                return

    def _further_ahead(self, snapshot: Snapshot, today: date) -> Bulletin:
        monday = Every.WEEK.period_start(today)
        near = today + timedelta(days=self.settings.horizons.review)
        beyond = (each for each in snapshot.items if each.due and near < each.due <= today + _AHEAD)
        lines = [str(line) for line in by_day(Line(text=each.title, day=each.due) for each in beyond)]
        more = [f"And {len(lines) - _LISTED} more: cos upcoming"] * (len(lines) > _LISTED)
        return Bulletin(
            key=f"ahead {monday}",
            heading="Further ahead",
            lines=(*lines[:_LISTED], *more),
            first_day=monday,
            last_day=monday + timedelta(days=6),
            once=True,
        )
