"""Whether a message is more news of a known matter. In doubt it is not: a twin shows, a wrong merge hides."""

from collections.abc import Sequence
from datetime import timedelta

from rules.items.evidence import Evidence
from rules.items.matter import Matter, contradicts, is_owed, topic
from rules.records.finding import Finding, Kind, Payment

# Shorter than any month, so that next month's bill is never taken for a reminder.
_SAME_CYCLE = timedelta(days=24)


def matter_for(
    evidence: Evidence, same_issuer: Sequence[Matter], same_thread: Sequence[Matter]
) -> Matter | None:
    finding = evidence.finding

    def possible(matters: Sequence[Matter]) -> list[Matter]:
        # A doubtful sender must not be able to move the date of a genuine item.
        return [
            matter
            for matter in matters
            if matter.last.finding.capped == finding.capped and not contradicts(matter, finding)
        ]

    candidates = possible(same_issuer)
    if referred := [matter for matter in candidates if _same_reference(matter, evidence)]:
        return referred[-1]
    if threaded := [matter for matter in possible(same_thread) if _same_facts(matter, finding)]:
        return threaded[-1]
    alike = _same_bill if is_owed(finding) else _same_notice
    matches = [matter for matter in candidates if alike(matter, evidence)]
    return matches[0] if len(matches) == 1 else None


def _same_reference(matter: Matter, evidence: Evidence) -> bool:
    finding = evidence.finding
    if not matter.references & set(finding.references):
        return False
    if not (matter.is_owed and is_owed(finding)):
        # One case or booking can have several dates, and none may replace another.
        return not _differ(matter.deadline, finding.deadline) and not (matter.closed_by and finding.deadline)
    # Some issuers put one number on every bill, and instalments share theirs.
    moved_on = matter.deadline and finding.deadline and abs(finding.deadline - matter.deadline) > _SAME_CYCLE
    if finding.urgent:
        return not (matter.closed_by and moved_on and finding.payment is not Payment.FAILED)
    return not moved_on and (finding.deadline == matter.deadline is not None or _is_recent(matter, evidence))


def _same_facts(matter: Matter, finding: Finding) -> bool:
    return not (
        _differ(matter.deadline, finding.deadline)
        or _differ(matter.amount, finding.amount)
        or (matter.closed_by and not matter.is_owed)
    )


def _same_bill(matter: Matter, evidence: Evidence) -> bool:
    finding = evidence.finding
    if not matter.is_owed or _differ(matter.amount, finding.amount):
        return False
    if matter.closed_by and not finding.urgent:
        # Only the very same bill may be absorbed by one that is paid.
        return finding.deadline == matter.deadline is not None and finding.amount == matter.amount is not None
    if finding.deadline == matter.deadline is not None:
        return True
    if not _is_recent(matter, evidence):
        return False
    if finding.urgent:
        return finding.amount == matter.amount is not None or not _differ(matter.deadline, finding.deadline)
    same_thing = finding.amount == matter.amount is not None or topic(finding) == topic(matter.last.finding)
    return same_thing and not _differ(matter.deadline, finding.deadline)


def _same_notice(matter: Matter, evidence: Evidence) -> bool:
    finding, last = evidence.finding, matter.last.finding
    if matter.is_owed or matter.closed_by or _differ(matter.deadline, finding.deadline):
        return False
    if _differ(last.happens_on, finding.happens_on):
        return False
    if finding.deadline == matter.deadline is not None:
        return finding.kind is last.kind and (finding.kind is Kind.LEGAL or _overlap(finding, last))
    return topic(finding) == topic(last) != "" and evidence.dated - matter.last.dated <= _SAME_CYCLE


def _is_recent(matter: Matter, evidence: Evidence) -> bool:
    """Near the last word on it; or, for a failure or an overdue notice, near its deadline."""
    if evidence.finding.urgent and matter.deadline:
        return abs(evidence.dated.date() - matter.deadline) <= _SAME_CYCLE
    return evidence.dated - matter.last.dated <= _SAME_CYCLE or (
        matter.deadline is not None and evidence.dated.date() <= matter.deadline
    )


def _overlap(one: Finding, other: Finding) -> bool:
    ours, theirs = set(topic(one).split()), set(topic(other).split())
    return bool(ours and theirs) and (ours <= theirs or theirs <= ours)


def _differ(one: object, other: object) -> bool:
    return one is not None and other is not None and one != other
