"""Mail in which a payment and a debt stand side by side, and which of the two it is about."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

from rules.amounts import FoundAmount
from rules.dates import FoundDate
from rules.email.deadline import earliest, is_deadline
from rules.email.owed import OWED_WEIGHT, label_weight
from rules.email.phrases import Span
from rules.email.reading import Reading

_MOST = 40


def nothing_owed(reading: Reading) -> bool:
    """A statement keeps its due date when its sums are nil or paid off, or the one owed is a credit."""
    if reading.spans.keys().isdisjoint(("owed_label", "due_label", "total_label")):
        return False
    amounts = reading.all_amounts[:_MOST]
    if any(not each.value for each in amounts) and _ends_at_nil(reading, amounts):
        return True
    owed = [each for each in amounts if reading.before("owed_label", each.start, 1)] or amounts
    if any(each.value < 0 for each in owed):
        return all(each.value <= 0 for each in owed)
    if not amounts or amounts[-1].value or owed[-1].value:
        return False
    return _cancel_out([abs(each.value) for each in amounts if each.value], labelled=owed is not amounts)


def _ends_at_nil(reading: Reading, amounts: Sequence[FoundAmount]) -> bool:
    """Whether the last sum called the total to pay is nil. Nil arrears say nothing of this month's bill."""
    totals = [each for each in amounts if reading.before("total_label", each.start, 1)]
    if not totals or (last := totals[-1]).value:
        return False
    below = (each for each in amounts if each.start > last.start and each.value > 0)
    is_arrears = reading.says(reading.sentence(last.start), "overdue", "unpaid")
    if is_arrears or any(label_weight(reading, each) > 0 for each in below):
        return False
    # "Due on 12 March: $50" may stand above "Due today: $0".
    was_owed = any(each.value > 0 and label_weight(reading, each) >= OWED_WEIGHT for each in amounts)
    return not was_owed or reading.has("paid_label", 0, last.start)


def _cancel_out(sums: list[Decimal], *, labelled: bool) -> bool:
    """Whether the sums above a nil "amount due" are a total and its payment."""
    return not sums or (labelled and len(sums) > 1 and sums[-1] in (sums[-2], sum(sums[:-1])))


def paid_on(reading: Reading, matched: Iterable[Span], sent_on: date) -> FoundDate | None:
    """The day on which a receipt says that the payment was made."""
    days = (
        day for sentence in matched for day in reading.dates(sentence) if day.date and day.date <= sent_on
    )
    made = [day for day in days if not (is_deadline(reading, day) or reading.before("bill", day.start, 3))]
    return max(made, key=earliest, default=None)


def falls_due_soon(reading: Reading, stated: Sequence[Span], sent_on: date, days: int) -> bool:
    """Whether a receipt goes on to name the next sum and a near day to pay it by."""
    return any(
        reading.amounts(sentence)
        and is_deadline(reading, day)
        and 0 <= (earliest(day) - sent_on).days <= days
        for sentence in stated[:_MOST]
        if reading.says(sentence, "next_time")
        for day in reading.dates(sentence)
    )
