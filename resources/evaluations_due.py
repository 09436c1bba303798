"""Which evaluations the timetable expects and the evaluation ledger does not hold."""

from datetime import datetime, timedelta
from itertools import chain, islice

from resources.home import Home
from resources.ledger import Ledger
from resources.publications import receipts
from rules.records.base import Instant, Record
from rules.records.evaluation import Period
from rules.records.settings import Settings
from rules.timetable import evaluation_slots

_LONGEST = timedelta(days=Period.MONTHLY.days + 1)


class _Evaluated(Record):
    period: Period
    at: Instant


def evaluations_due(home: Home, settings: Settings, now: datetime) -> dict[Period, datetime]:
    """Each period's newest slot, if it was missed. Before the first brief there is nothing to evaluate."""
    first = min((receipt.run.at for receipt in islice(receipts(home), 10)), default=now)
    due = {}
    for period in Period:
        slot = max(evaluation_slots(settings, period, max(first, now - _LONGEST), now), default=None)
        if slot and not _is_evaluated(home, period, slot, now):
            due[period] = slot
    return due


def _is_evaluated(home: Home, period: Period, slot: datetime, now: datetime) -> bool:
    months = dict.fromkeys(map(home.evaluation_ledger, (now, slot + (now - slot) / 2, slot)))
    records = chain.from_iterable(Ledger(path, _Evaluated).newest_first() for path in months)
    return any(record.period is period and slot <= record.at <= now for record in records)
