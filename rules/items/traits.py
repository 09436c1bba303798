"""What one finding shows of the matter that it belongs to."""

import re
from collections.abc import Collection
from datetime import date
from decimal import Decimal
from functools import lru_cache

from rules.records.finding import Finding, Kind

_REMINDER_WORDS = r"reminder|\w*erinnerung|rappel|relance|recordatorio"
_REMINDER = re.compile(rf"\b(?:{_REMINDER_WORDS}|remind|erinnern|rappelons|recordamos)\b", re.IGNORECASE)
_REPLY_PREFIX = re.compile(r"\s*(?:re|aw|antw|sv|rép|rep)\s*:", re.IGNORECASE)
_FORWARD_PREFIX = re.compile(r"\s*(?:fwd?|wg|tr|rv)\s*:", re.IGNORECASE)
_PREFIXES = re.compile(
    rf"^(?:\s*(?:(?:re|aw|antw|sv|rép|fwd?|wg|tr|rv)\s*:|(?:{_REMINDER_WORDS})\s*[:–-]))+", re.IGNORECASE
)
_LETTERS = re.compile(r"[^\W\d]+")
# Paying ends these, whatever else the message is. It does not renew a passport or sign a form.
_ENDED_BY_PAYING = frozenset(
    {"payment_due", "payment_overdue", "payment_failed", "debt_collection", "fine", "tax"}
    | {"renewal_due", "expired", "service_suspension"}
)
_OUTLASTS_PAYING = frozenset({"document_expiry", "signature_request"})


def topic(finding: Finding) -> str:
    """The subject without the prefixes that replies and reminders add."""
    return _topic(finding.source_citation.subject)


@lru_cache(maxsize=4096)
def _topic(subject: str) -> str:
    return " ".join(_PREFIXES.sub("", subject).casefold().split())


def is_reply(finding: Finding) -> bool:
    return bool(finding.replies_to or _REPLY_PREFIX.match(finding.source_citation.subject))


def is_forward(finding: Finding) -> bool:
    return bool(_FORWARD_PREFIX.match(finding.source_citation.subject))


def is_reminder(finding: Finding) -> bool:
    words = (finding.source_citation.subject, *(match.sentence for match in finding.matched_evidence))
    return is_reply(finding) or any(map(_REMINDER.search, words))


def is_from_a_machine(finding: Finding) -> bool:
    """An out-of-office reply or a bounce, which stands in the thread and answers nothing."""
    bounce = finding.source_citation.sender.partition("@")[0] in ("mailer-daemon", "postmaster")
    return bounce or "automatic_reply" in finding.reason_codes


def leaves_a_balance(finding: Finding, owed: Decimal | None) -> bool:
    """Whether it reports a payment towards this sum, and asks for the rest."""
    less = finding.amount is not None and owed is not None and finding.amount < owed
    return less and "part_payment" in finding.reason_codes


def is_owed(finding: Finding) -> bool:
    """Whether a payment could settle it."""
    if finding.kind not in (Kind.LEGAL, Kind.TASK) or finding.amount is None:
        return finding.kind is Kind.BILL
    reasons = finding.reason_codes
    return not _ENDED_BY_PAYING.isdisjoint(reasons) and _OUTLASTS_PAYING.isdisjoint(reasons)


def days_of(finding: Finding) -> tuple[date, ...]:
    """Its deadline, in each of its readings."""
    return (finding.due,) if finding.due else finding.due_candidates


def rivals(ours: Collection[str], theirs: Collection[str]) -> bool:
    """Two invoice numbers are rivals. An invoice number and a receipt number have different shapes."""
    if not (ours and theirs):
        return False
    unmatched = set(map(_shape, theirs)) - {_shape(number) for number in theirs if number in ours}
    return bool(unmatched) and not unmatched.isdisjoint(map(_shape, ours))


def names_a_rival_too(ours: Collection[str], theirs: Collection[str]) -> bool:
    """Whether `theirs` has one of our lettered numbers and another of its series, and so may mean either."""
    shared = {_shape(number) for number in theirs if number in ours and number[0].isalpha()}
    return any(number not in ours and _shape(number) in shared for number in theirs)


@lru_cache(maxsize=4096)
def _shape(number: str) -> str:
    prefix = _LETTERS.match(number)
    return prefix[0].upper() if prefix else f"{len(number)} long"
