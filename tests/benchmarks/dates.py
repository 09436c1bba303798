"""Accuracy and speed of the date and amount readers.

Run: python -m tests.benchmarks.dates [CASES.jsonl]
"""

import json
import sys
import time
from collections import Counter
from datetime import date
from pathlib import Path

from resources.language_packs import date_reader, language_packs
from rules.amounts import find_amounts
from rules.dates import DateReader

TODAY = date(2026, 7, 15)
PROSE = (
    "Thank you for being with us. We have changed how your statement is laid out, so that the charges are "
    "easier to follow, and our team is glad to answer any question that you have about your plan.\n\n"
)
FACTS = (
    "Your bill was issued on 3 July 2026. ",
    "Please pay $84.20 by 31/07/2026. ",
    "Reply within 14 days. ",
)
MESSAGE = "".join(PROSE * 9 + fact for fact in FACTS)[-5000:]
AWKWARD = (
    "1",
    "1 ",
    "1/",
    "1.",
    "1,000",
    "$1 ",
    "may ",
    "monday ",
    "04/08/2026 ",
    "the first ",
    "in 3 ",
    "\n ",
    "é’",
)


def fastest(work, runs):
    """Seconds of processor time for one call, in the best of nine rounds."""
    rounds = []
    for _ in range(9 if runs > 1 else 1):
        start = time.process_time()
        for _ in range(runs):
            work()
        rounds.append((time.process_time() - start) / runs)
    return min(rounds)


def dates_in(text, language="en"):
    return date_reader().find(text, today=TODAY, order="dmy", language=language)


def speed():
    print(f"read the packs: {fastest(lambda: language_packs('dates'), 3) * 1e3:.1f} ms")
    packs = language_packs("dates")
    for language in ("en", None):
        cold = fastest(
            lambda code=language: DateReader(packs).find(MESSAGE, today=TODAY, order=None, language=code), 3
        )
        warm = fastest(lambda code=language: dates_in(MESSAGE, code), 200)
        print(f"dates in 5 KB, language {language}: first {cold * 1e3:.1f} ms, then {warm * 1e3:.3f} ms")
    print(f"amounts in 5 KB: {fastest(lambda: find_amounts(MESSAGE), 200) * 1e3:.3f} ms")
    for piece in AWKWARD:
        texts = [piece * (size // len(piece)) for size in (100_000, 1_000_000)]
        small, large = (fastest(lambda t=text: (dates_in(t, None), find_amounts(t)), 1) for text in texts)
        print(f"{piece!r:15} 100 KB {small:.3f} s, 1 MB {large:.3f} s")


def outcomes(cases):
    """A case with no day in `any_of` is right when no date is found."""
    for case in map(json.loads, cases.read_text(encoding="utf-8").splitlines()):
        today = date.fromisoformat(case["today"])
        found = date_reader().find(case["text"], today=today, order=case["date_order"], language=None)
        days = {str(day) for day in found[0].candidates or [found[0].date]} if len(found) == 1 else set()
        right = days & set(case["any_of"]) or not (found or case["any_of"])
        yield case["lang"], "right" if right else "wrong" if found else "none"


def accuracy(cases):
    for (language, outcome), count in sorted(Counter(outcomes(cases)).items()):
        print(language, outcome, count)


if __name__ == "__main__":
    accuracy(Path(sys.argv[1])) if sys.argv[1:] else speed()
