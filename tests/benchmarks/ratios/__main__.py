"""The product beside its peers. Run: python -m tests.benchmarks.ratios [NAME ...]

A NAME is a module in this folder. Each has `rows(folder)`, which is given an empty scratch folder and yields
the `Row`s of tests/support/side_by_side.py. The exit status is 1 if a target was missed.
"""

import importlib
import os
import platform
import sys
import tempfile
from pathlib import Path

NAMES = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py"))


def main(names):
    if unknown := [name for name in names if name not in NAMES]:
        print(f"There is no benchmark named {unknown[0]}. Choose from: {', '.join(NAMES)}", file=sys.stderr)
        return 2
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}\n")
    print("| Work | Peer | Product | Ratio | Target | |\n|---|--:|--:|--:|---|---|", flush=True)
    missed = False
    for name in names or NAMES:
        with tempfile.TemporaryDirectory(prefix=f"cos-{name}-") as folder:
            for row in importlib.import_module(f"{__package__}.{name}").rows(Path(folder)):
                print(f"| {' | '.join(row.cells())} |", flush=True)
                missed |= not row.met
    return int(missed)


sys.exit(main(sys.argv[1:]))
