"""Why a file is not read. The text names a line and never quotes it, since it may be stored in a brief."""

from rules.errors import InputError

EXPORT_AGAIN = "Export it again, as OFX or CAMT if the bank offers them."
MEND_LINE = "Correct or delete that line, or export the file again."


def refusal(cause: str, fix: str = EXPORT_AGAIN, code: str = "statement_unreadable") -> InputError:
    return InputError(f"{cause}. Nothing was read from the file. {fix}", code)


def on_lines(lines: list[int]) -> str:
    """Such as "line 4" or "lines 4, 7, 9 and 2 more"."""
    more = f" and {len(lines) - 3:,} more" if len(lines) > 3 else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:3]))}{more}"
