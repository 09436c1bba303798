"""Which bank lines and calendar events become evidence: only those that could bear on a known matter."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, time, timedelta
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from rules.items.bank_lines import BANK_LINE, could_concern
from rules.items.evidence import Evidence
from rules.items.merging import CALENDAR_EVENT, could_be_its_event
from rules.items.restating import changes, last_words, withdrawals
from rules.items.traits import is_owed
from rules.records.base import Visibility, sha256
from rules.records.envelope import Citation
from rules.records.finding import Finding, Kind, Match

if TYPE_CHECKING:
    from rules.records.survey import Survey, Witness

WITNESS_RULES = {
    BANK_LINE: "A line of your bank statement.",
    CALENDAR_EVENT: "An event of your calendar.",
}
_SERIES = "witness "
LONG_AGO = timedelta(days=400)


def testimony(
    domain: str, survey: "Survey", evidence: Sequence[Evidence], at: datetime, zone: ZoneInfo
) -> Iterator[Finding]:
    if not (survey.witnesses or survey.diary_through):
        return
    kept = {piece.finding.source_id for piece in evidence}
    bills = [piece for piece in evidence if is_owed(piece.finding) and at - piece.dated < LONG_AGO]
    for witness in survey.witnesses:
        new_line = witness.kind is Kind.PAYMENT and witness.source_id not in kept
        if new_line and any(could_concern(witness, bill) for bill in bills):
            yield _finding(domain, witness, at, zone)
    if survey.diary_through:
        yield from _events(domain, survey, evidence, at, zone)


def series_of(event: "Witness") -> str:
    return _SERIES + event.source_id


def _events(
    domain: str, survey: "Survey", evidence: Sequence[Evidence], at: datetime, zone: ZoneInfo
) -> Iterator[Finding]:
    """An event that has gone by leaves the survey, and stays evidence."""
    known = last_words(evidence)
    ahead = [
        finding
        for finding in (piece.finding for piece in evidence)
        if finding.domain != domain
        and finding.visibility > Visibility.NOTE
        and (day := finding.happens_on or finding.deadline)
        and day >= survey.day
    ]
    events = [_finding(domain, each, at, zone) for each in survey.witnesses if each.kind is Kind.APPOINTMENT]
    stated = [
        event
        for event in events
        if event.series in known or any(could_be_its_event(event, finding) for finding in ahead)
    ]
    yield from changes(stated, known)
    coming = {series: last for series, last in known.items() if (last.happens_on or survey.day) >= survey.day}
    yield from withdrawals(stated, coming, _SERIES)


def _finding(domain: str, witness: "Witness", at: datetime, zone: ZoneInfo) -> Finding:
    pays = witness.kind is Kind.PAYMENT
    rule_id = BANK_LINE if pays else CALENDAR_EVENT
    # A statement gives no hour, and a payment on the day of its bill came after the bill.
    dated = datetime.combine(witness.day, time(23, 59), zone).astimezone(UTC) if pays else at
    return Finding(
        finding_id=sha256(f"{domain} {witness.source_id}")[:24],
        source_id=witness.source_id,
        domain=domain,
        rule_id=rule_id,
        rule_version="witness-v1",
        observed_at=at,
        visibility=Visibility.NOTE,
        reason_codes=(rule_id,),
        matched_evidence=(Match(rule_id=rule_id, sentence=witness.text),),
        source_citation=Citation(
            source_id=witness.source_id,
            subject=witness.text,
            sender="",
            sender_name=witness.place,
            received_at=dated,
            account=domain,
        ),
        content_hash=f"sha256:{sha256(witness.model_dump_json())}",
        kind=witness.kind,
        title=witness.text,
        happens_on=witness.day,
        starts=witness.starts,
        amount=witness.amount,
        currency=witness.currency,
        payment=witness.payment,
        series="" if pays else series_of(witness),
    )
