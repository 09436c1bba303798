"""How many labelled bank files are read right. Run: python -m tests.benchmarks.statement_accuracy FOLDER"""

import argparse
from collections import Counter
from pathlib import Path

from tests.support.labelled_statements import Verdict, judged, labelled

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the files and their expected.jsonl")
    parser.add_argument("--counts-only", action="store_true", help="name no file, so that a set stays unseen")
    given = parser.parse_args()
    counts = Counter()
    for path, case in labelled(given.folder):
        verdict, fault = judged(path, case)
        counts[verdict] += 1
        if fault and not given.counts_only:
            print(f"{path.name}: {verdict}: {fault}")
    for verdict in Verdict:
        print(f"{verdict}: {counts[verdict]} of {counts.total()}")
