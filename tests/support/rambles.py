"""Scoring the splitter on model-written, model-labelled rambles, each recorded on Wednesday 29 July 2026.

python -m tests.support.rambles
"""

import tomllib
from collections import defaultdict
from datetime import date
from pathlib import Path

from resources.language_packs import date_reader
from rules.records.settings import Work
from rules.voice.screening import from_text
from rules.voice.splitter import Splitter

TODAY = date(2026, 7, 29)
SETS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
HELD_OUT = "held_out"


def statements(text, work=None):
    return Splitter(date_reader(), TODAY, "dmy").split(from_text(text, work or Work()).passages)


def score(rambles):
    """A label is "word MM-DD" for an item, and "sort word" for the rest. Returns the labels by outcome."""
    outcomes = defaultdict(list)
    for ramble in rambles:
        found = statements(ramble["text"])
        raised = [each for each in found if each.sort.raises]
        for label in ramble.get("items", ()):
            word, _, day = label.partition(" ")
            item = next((each for each in raised if word in each.text.lower()), None)
            if item:
                raised.remove(item)
                days = " ".join(f"{each:%m-%d}" for each in item.details.days)
                outcomes["right" if days == day else "wrong day"].append(label)
            else:
                outcomes["missed"].append(label)
        outcomes["false"] += [each.text for each in raised]
        for label in ramble.get("kept", ()):
            sort, word = label.split()
            is_there = any(each.sort == sort and word in each.text.lower() for each in found)
            outcomes["kept" if is_there else "not kept"].append(label)
    return outcomes


if __name__ == "__main__":
    for name, rambles in SETS.items():
        print(name, {outcome: len(labels) for outcome, labels in sorted(score(rambles).items())})
