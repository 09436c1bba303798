"""The deadline, day and sum that belong to the rules that matched."""

from datetime import date

from rules.amounts import FoundAmount
from rules.dates import FoundDate
from rules.email.balances import paid_on
from rules.email.deadline import (
    binding_date,
    earliest,
    happening_date,
    only_near_date,
    referred_date,
    requested_date,
)
from rules.email.hearings import is_appearance
from rules.email.hearings import later_hearing as later_hearing
from rules.email.matching import Matched
from rules.email.owed import only_sum, speaks_of_money, sum_at_stake
from rules.email.pack import Level
from rules.email.phrases import Span
from rules.email.reading import Reading
from rules.records.finding import Kind, Payment


def is_over(reading: Reading, match: Matched, sent_on: date) -> bool:
    """A change to a trip that has already been made is history."""
    if not (match.rule.happens and match.rule.binds) or "missed" in reading.spans:
        return False
    dated = any(map(reading.dates, match.sentences))
    return dated and all(
        max(day.candidates, default=earliest(day)) < sent_on for day in reading.opening_dates
    )


def its_day(
    reading: Reading, match: Matched, sent_on: date, due: FoundDate | None = None
) -> FoundDate | None:
    if match.rule.kind is Kind.LEGAL and due and is_appearance(reading, due):
        return due
    if match.rule.payment is Payment.PAID:
        return paid_on(reading, match.sentences, sent_on)
    return happening_date(reading, match.sentences, sent_on) if match.rule.happens else None


def topic(reading: Reading, match: Matched) -> str:
    named = (name for each in match.sentences for name in match.rule.titles if reading.says(each, name))
    return next(named, "")


def stated_amount(reading: Reading, matches: list[Matched], due: FoundDate | None) -> FoundAmount | None:
    rule, sentences, _ = matches[0]
    if rule.kind is Kind.PAYMENT:
        return sum_at_stake(reading, sentences, paid=not rule.automatic)
    stating = [match for match in matches if match.rule.kind is Kind.BILL]
    if not stating and rule.binds and rule.kind is not Kind.EVENT and "refund" not in reading.spans:
        about_money = speaks_of_money(reading) or not sentences or any(map(reading.amounts, sentences))
        stating = matches if about_money else []
    places = [sentence for match in stating for sentence in match.sentences]
    dated = reading.sentence(due.start) if due else None
    return (sum_at_stake(reading, places, paid=False, dated=dated) or only_sum(reading)) if stating else None


def stated_deadline(reading: Reading, matches: list[Matched], sent_on: date) -> FoundDate | None:
    binding = [match for match in matches if match.rule.binds]
    binding = [match for match in binding if not match.unsure] or binding
    if not binding:
        return None
    every = [sentence for match in binding for sentence in match.sentences]
    if found := binding_date(reading, every, sent_on, cued=True):
        return found
    # The day on which a payment failed or a flight was to leave is not a deadline.
    timed = [each for match in binding if match.rule.level is not Level.ACT for each in match.sentences]
    if timed and (found := binding_date(reading, timed, sent_on, cued=False)):
        return found
    if found := _cut_off_day(reading, every, sent_on):
        return found
    summons = reading.spans.get("attend", [])[:9]
    if summons and any(match.rule.kind is Kind.LEGAL for match in binding):
        return happening_date(reading, [reading.sentence(start) for start, _ in summons], sent_on)
    if not timed:
        return requested_date(reading, sent_on)
    day = only_near_date(reading, sent_on)
    threatened = day and reading.says(reading.sentence(day.start), "consequence", "ultimatum", "need")
    return referred_date(reading, sent_on) or (day if threatened else requested_date(reading, sent_on))


def implied_deadline(reading: Reading, sent_on: date) -> FoundDate | None:
    """For mail that wants something, though no rule says in which sentence."""
    return (
        binding_date(reading, (), sent_on, cued=True)
        or referred_date(reading, sent_on)
        or only_near_date(reading, sent_on)
        or requested_date(reading, sent_on)
    )


def _cut_off_day(reading: Reading, stated: list[Span], sent_on: date) -> FoundDate | None:
    """The day on which a service is to stop leaves until then to act."""
    warnings = [
        reading.sentence(start) for start, _ in reading.within("suspended", 0, reading.opening_end)[:9]
    ]
    threats = [
        each
        for each in stated + warnings
        if (reading.says(each, "suspended") or {"cancelled", "ultimatum"} <= reading.names(each))
        and not reading.says(each, "restored")
    ]
    found = binding_date(reading, threats, sent_on, cued=False) if threats else None
    return found if found and earliest(found) > sent_on else None
