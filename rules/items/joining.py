"""Whether a message is more news of a known matter. In doubt it is not: a twin shows, a wrong merge hides."""

from collections.abc import Sequence
from datetime import timedelta

from rules.items.evidence import Evidence
from rules.items.matter import Matter
from rules.items.traits import days_of, is_owed, is_reminder, leaves_a_balance, topic
from rules.records.finding import Finding, Kind, Payment

# Shorter than any month, so that next month's bill is never taken for a reminder.
SAME_CYCLE = timedelta(days=24)
# Nobody is reminded of a bill within hours of it. Two that come together are two bills.
_ONE_MAILING = timedelta(hours=12)


def matter_for(
    evidence: Evidence, same_issuer: Sequence[Matter], same_thread: Sequence[Matter]
) -> Matter | None:
    finding = evidence.finding

    def possible(matters: Sequence[Matter]) -> list[Matter]:
        # A doubtful sender must not be able to move the date of a genuine item.
        return [
            matter
            for matter in matters
            if matter.last.finding.capped == finding.capped
            and not matter.contradicts(finding)
            and _end_together(matter, finding)
        ]

    candidates = possible(same_issuer)
    if referred := [matter for matter in candidates if _same_reference(matter, evidence)]:
        return _likeliest(referred, finding)[-1]
    if threaded := [matter for matter in possible(same_thread) if _same_facts(matter, evidence)]:
        return threaded[-1]
    alike = (_same_debt if finding.urgent else _same_bill) if is_owed(finding) else _same_notice
    matches = _likeliest([matter for matter in candidates if alike(matter, evidence)], finding)
    return matches[0] if len(matches) == 1 else None


def _likeliest(matters: list[Matter], finding: Finding) -> list[Matter]:
    on_the_day = [matter for matter in matters if _same_day(matter, finding)] or matters
    return [matter for matter in on_the_day if matter.is_for_sum_of(finding)] or on_the_day


def _end_together(matter: Matter, finding: Finding) -> bool:
    """A receipt closes a whole item, so a hearing or a cancelled flight never shares one with its fee."""
    if matter.is_owed == is_owed(finding):
        return True
    other = finding if matter.is_owed else matter.last.finding
    mere_notice = other.kind in (Kind.EVENT, Kind.ATTACHMENT) and not other.urgent
    return mere_notice or other.reason_codes[:1] in (("service_suspension",), ("renewal_due",))


def _same_reference(matter: Matter, evidence: Evidence) -> bool:
    finding = evidence.finding
    if matter.references.isdisjoint(finding.references):
        return False
    if not (matter.is_owed and is_owed(finding)):
        # One case or booking can have several dates, and none may replace another.
        if matter.was_over_before(evidence):
            return _same_day(matter, finding)
        return not _other_day(matter, finding)
    # Some issuers put one number on every bill, and instalments share theirs.
    moved_on = matter.deadline and finding.deadline and abs(finding.deadline - matter.deadline) > SAME_CYCLE
    if finding.urgent:
        return not (matter.closed_by and moved_on and finding.payment is not Payment.FAILED)
    if matter.was_over_before(evidence) and (_other_day(matter, finding) or _other_sum(matter, finding)):
        return False
    if _same_day(matter, finding):
        return True
    return not moved_on and (is_reminder(finding) or _in_cycle(matter, evidence))


def _same_facts(matter: Matter, evidence: Evidence) -> bool:
    finding = evidence.finding
    if matter.was_over_before(evidence) and not (matter.is_owed and is_owed(finding)):
        return False
    return not (_other_day(matter, finding) or _other_sum(matter, finding))


def _same_bill(matter: Matter, evidence: Evidence) -> bool:
    """For a notice or a reminder that shares no reference with the matter."""
    finding = evidence.finding
    if not matter.is_owed or _other_day(matter, finding):
        return False
    if _other_sum(matter, finding):
        return _is_balance(matter, evidence)
    same_sum, same_topic = matter.is_for_sum_of(finding), topic(finding) == topic(matter.first.finding)
    if is_reminder(finding):
        recent = _in_cycle(matter, evidence) and (
            same_sum or same_topic or not matter.was_over_before(evidence)
        )
        return _same_day(matter, finding) or recent
    if matter.was_over_before(evidence):
        return _same_day(matter, finding) and same_sum and not _came_together(matter, evidence)
    if _came_together(matter, evidence):
        return same_topic and _same_day(matter, finding)
    # A second bill looks just like the first, where a reminder is worded differently.
    like_a_new_one = same_topic or "bill_issued" in finding.reason_codes
    return _same_day(matter, finding) or (same_sum and not like_a_new_one and _in_cycle(matter, evidence))


def _is_balance(matter: Matter, evidence: Evidence) -> bool:
    return leaves_a_balance(evidence.finding, matter.amount) and not matter.was_over_before(evidence)


def _same_debt(matter: Matter, evidence: Evidence) -> bool:
    """For a failure, an overdue notice or a demand that shares no reference with the matter."""
    finding, day = evidence.finding, evidence.dated.date()
    if not matter.is_owed:
        return False
    if _other_sum(matter, finding):
        late_fee = (matter.amount or 0) < (finding.amount or 0) and _same_day(matter, finding)
        return (late_fee and not matter.was_over_before(evidence)) or _is_balance(matter, evidence)
    if _same_day(matter, finding):
        return True
    if _came_together(matter, evidence) and matter.last.finding.urgent:
        return topic(finding) == topic(matter.last.finding) and not _other_day(matter, finding)
    same_sum = matter.is_for_sum_of(finding)
    if _other_day(matter, finding) and not (same_sum and max(days_of(finding)) >= day):
        return False  # it may set a new day to pay by, but a day already missed names another bill
    if finding.payment is not Payment.FAILED and same_sum and not matter.was_over_before(evidence):
        return _in_cycle(matter, evidence) or (matter.deadline or day) <= day
    news = [matter.last.dated.date(), matter.deadline, matter.closed_by and matter.closed_by.dated.date()]
    return any(when and abs(day - when) <= SAME_CYCLE for when in news)


def _same_notice(matter: Matter, evidence: Evidence) -> bool:
    finding, last = evidence.finding, matter.last.finding
    if matter.is_owed or matter.closed_by or _other_day(matter, finding):
        return False
    if last.happens_on and finding.happens_on and finding.kind is not Kind.LEGAL:
        return last.happens_on == finding.happens_on and (_overlap(finding, last) or is_reminder(finding))
    if _same_day(matter, finding):
        same_reason = finding.rule_id == last.rule_id and not _came_together(matter, evidence)
        return finding.kind is last.kind and (same_reason or is_reminder(finding) or _overlap(finding, last))
    if matter.was_over_before(evidence):
        return False
    return topic(finding) == topic(last) != "" and _in_cycle(matter, evidence)


def _in_cycle(matter: Matter, evidence: Evidence) -> bool:
    """Soon after the matter arose, or while its deadline is still ahead."""
    return evidence.dated - matter.first.dated <= SAME_CYCLE or (
        matter.deadline is not None and evidence.dated.date() <= matter.deadline
    )


def _came_together(matter: Matter, evidence: Evidence) -> bool:
    return evidence.dated - matter.first.dated < _ONE_MAILING


def _overlap(one: Finding, other: Finding) -> bool:
    ours, theirs = set(topic(one).split()), set(topic(other).split())
    return bool(ours and theirs) and (ours <= theirs or theirs <= ours)


def _same_day(matter: Matter, finding: Finding) -> bool:
    return not matter.days.isdisjoint(days_of(finding))


def _other_day(matter: Matter, finding: Finding) -> bool:
    return bool(matter.days and days_of(finding)) and not _same_day(matter, finding)


def _other_sum(matter: Matter, finding: Finding) -> bool:
    return finding.amount is not None and matter.amount is not None and finding.amount != matter.amount
