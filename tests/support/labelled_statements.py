"""A folder of bank files with an expected.jsonl, and how the reader fares on each."""

import json
from decimal import Decimal
from enum import StrEnum

from resources.statements import read_statement
from rules.errors import InputError


class Verdict(StrEnum):
    RIGHT = "right"
    REFUSED = "refused"
    REMARKED = "misread with a remark"
    SILENT = "misread silently"


def labelled(folder):
    """Each case has `file`, `date_order`, `amounts`, and in `dates` every list of days that is right."""
    lines = (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines()
    return [(folder / case["file"], case) for case in map(json.loads, filter(str.strip, lines))]


def judged(path, case):
    """The verdict, and what differed."""
    try:
        statement = read_statement(path, case.get("date_order"))
    except InputError as error:
        return Verdict.REFUSED, str(error)
    booked = [each for each in statement.transactions if not each.pending]
    amounts, days = sorted(each.amount for each in booked), sorted(str(each.date) for each in booked)
    if amounts != sorted(map(Decimal, case["amounts"])):
        fault = f"amounts {' '.join(map(str, amounts))}, not {' '.join(case['amounts'])}"
    elif days not in map(sorted, case["dates"]):
        fault = f"dates {' '.join(days)}, not {' '.join(case['dates'][0])}"
    else:
        return Verdict.RIGHT, ""
    return Verdict.REMARKED if statement.remarks else Verdict.SILENT, " | ".join((fault, *statement.remarks))
