"""What a task's result is, as a finding. Its level is the operator's choice: no wording can raise it."""

from datetime import date

from rules.inbox import gist
from rules.plain_text import counted, one_line
from rules.records.base import Visibility, sha256
from rules.records.finding import Finding, Kind, Match
from rules.records.settings import TaskKind
from rules.surveyor import RETIRED_RULE, plain_finding
from rules.tasks.records import TASKS, ResultEnvelope

_VERSION = "tasks-v1"
_SHOWN_LINES = 4
_RULES = {
    TaskKind.WATCHDOG: ("watchdog_output", "A script that you scheduled printed something."),
    TaskKind.WATCH: ("page_changed", "The text of a page that you watch has changed."),
}


class ResultJudge:
    hash = sha256(_VERSION)

    def describe(self, rule_id: str) -> str:
        return dict(_RULES.values()).get(rule_id, RETIRED_RULE)

    def judge(self, envelope: ResultEnvelope, today: date) -> Finding:
        result = envelope.content
        rule_id = _RULES[result.kind][0]
        lines = [line for line in result.lines if line != result.summary]
        remarks = [one_line(line) for line in lines[:_SHOWN_LINES]]
        if rest := lines[_SHOWN_LINES:]:
            remarks.append(f"{counted(len(rest), 'more line')}. See: cos inbox")
        # A report that differs only in its figures is more news of the same item.
        matter = sha256(gist(envelope.quotable()))[:16]
        return plain_finding(
            envelope,
            TASKS,
            _VERSION,
            rule_id,
            Kind.EVENT,
            f"{result.task}: {result.summary}",
            finding_id=sha256(envelope.source_id)[:24],  # as stored findings have it, without the domain
            visibility=result.level,
            matched_evidence=(Match(rule_id=rule_id, sentence=result.summary),),
            remarks=tuple(remarks),
            urgent=result.level is Visibility.ACT,
            issuer=f"{result.task} {matter}",
            references=(matter,),
        )
