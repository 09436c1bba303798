"""The probes that are written in SQL.

A file of measures gives one row, with a column for each. A file of faults gives a row for each occurrence
of the fault that it is named for.
"""

from collections.abc import Iterator

from cos_assets.evaluation.inquiry import Figure, Inquiry, Observation
from resources.warehouse.database import Row
from resources.warehouse.scripts import scripts
from rules.plain_text import one_line
from rules.records.evaluation import Fault, Glance, Period, Proposal

_SAMPLE = {Period.WEEKLY: 5, Period.MONTHLY: 15}


def ledger_figures(inquiry: Inquiry) -> Iterator[Figure]:
    for row in (row for _, row in _rows(inquiry, "measures")):
        for name, value in row.items():
            yield Figure(name, sum(value.values()), value) if isinstance(value, dict) else Figure(name, value)


def ledger_faults(inquiry: Inquiry) -> Iterator[Fault]:
    for code, row in _rows(inquiry, "faults"):
        yield Fault(code=code, **row | {"evidence": one_line(row["evidence"], 300)})


def _rows(inquiry: Inquiry, folder: str) -> Iterator[tuple[str, Row]]:
    weekly = {} if inquiry.period is Period.DAILY else scripts(f"weekly/{folder}")
    for name, script in (scripts(folder) | weekly).items():
        yield from ((name, row) for row in inquiry.warehouse.rows(script))


def unflagged_mail(inquiry: Inquiry) -> Iterator[Observation]:
    sample = inquiry.rows("unflagged")[: _SAMPLE[inquiry.period]]
    yield Figure("unflagged_sampled", len(sample))
    yield from (Glance(**row | {"subject": one_line(row["subject"])}) for row in sample)


def proposals(inquiry: Inquiry) -> Iterator[Proposal]:
    for script in scripts("proposals").values():
        yield from (Proposal(**row) for row in inquiry.warehouse.rows(script))
