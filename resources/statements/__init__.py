"""Reading one file that a bank exported. The format is told by content, never by name."""

from pathlib import Path

from rules.errors import InputError
from rules.finance.statement import Statement
from rules.records.settings import DateOrder

# The files worth opening in a folder of statements.
SUFFIXES = frozenset(
    [
        ".csv",
        ".tsv",
        ".tab",
        ".txt",
        ".xlsx",
        ".xls",
        ".ods",
        ".ofx",
        ".qfx",
        ".qbo",
        ".qif",
        ".xml",
        ".camt",
        ".053",
        ".sta",
        ".mt940",
        ".940",
        ".swi",
    ]
)


def read_statement(path: Path, date_order: DateOrder | None = None) -> Statement:
    """`date_order` is used only where the file cannot settle its own. Raises InputError."""
    raise InputError(f"{path.name} is in no format that can be read yet.")
