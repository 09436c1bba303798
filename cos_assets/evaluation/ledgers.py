"""The probes that are written in SQL."""

from collections.abc import Iterator

from cos_assets.evaluation.inquiry import Figure, Inquiry
from resources.warehouse.scripts import scripts
from rules.plain_text import one_line
from rules.records.evaluation import Fault


def ledger_figures(inquiry: Inquiry) -> Iterator[Figure]:
    """Each file gives one row, with a column for each measure."""
    for script in scripts("measures").values():
        for row in inquiry.warehouse.rows(script):
            yield from (Figure(name, value) for name, value in row.items())


def ledger_faults(inquiry: Inquiry) -> Iterator[Fault]:
    """Each file gives a row for each occurrence of the fault that it is named for."""
    for script in scripts("faults").values():
        for row in inquiry.warehouse.rows(script):
            yield Fault(code=script.name, **row | {"evidence": one_line(row["evidence"], 300)})
