"""What a reminder is, as a finding."""

from dataclasses import dataclass
from datetime import date

from rules.horizons import standing
from rules.memory.fact import MEMORY
from rules.memory.reminders import FactEnvelope
from rules.records.base import Visibility, sha256
from rules.records.finding import Finding, Kind, Match
from rules.records.settings import Horizons
from rules.surveyor import RETIRED_RULE, plain_finding

_VERSION = "memory-v1"
_RULES = {
    Kind.LEGAL: ("remembered_legal_date", "A legal or immigration date that you asked cos to remember."),
    Kind.TASK: ("remembered_deadline", "A deadline that you asked cos to remember."),
    Kind.APPOINTMENT: ("remembered_occasion", "An occasion that you asked cos to remember."),
    Kind.NOTE: ("fact_withdrawn", "The fact was forgotten, or amended so that it lost this date."),
}


@dataclass(frozen=True)
class FactJudge:
    horizons: Horizons

    @property
    def hash(self) -> str:
        return sha256(_VERSION + self.horizons.model_dump_json())

    def describe(self, rule_id: str) -> str:
        return dict(_RULES.values()).get(rule_id, RETIRED_RULE)

    def judge(self, envelope: FactEnvelope, today: date) -> Finding:
        reminder = envelope.content
        rule_id, dated = _RULES[reminder.kind][0], reminder.date
        finding = plain_finding(
            envelope,
            MEMORY,
            _VERSION,
            rule_id,
            reminder.kind,
            reminder.subject,
            matched_evidence=(Match(rule_id=rule_id, sentence=reminder.statement),),  # empty if withdrawn
            series=reminder.series,
        )
        if dated is None:
            return finding
        level = standing(reminder.kind, dated.days[0], today, self.horizons, urgent=False, capped=False)
        update: dict[str, object] = {
            "visibility": level or Visibility.REVIEW,
            "remarks": (dated.assumption,) if dated.assumption else (),
        }
        if reminder.kind is Kind.APPOINTMENT:
            update["happens_on"] = dated.days[0]
        elif dated.is_ambiguous:
            update |= {"due_candidates": dated.days, "reason_codes": (rule_id, "ambiguous_date")}
        else:
            update["due"] = dated.days[0]
        if reminder.kind is not Kind.APPOINTMENT:
            update["due_text"] = dated.text
        return finding.model_copy(update=update)
