"""Times a warm search. Run: python -m tests.benchmarks.search [LINES ...]

Half the lines are facts and half are notes of the profile. Each has twelve words, drawn by Zipf's law from
20,000, and one word that every line shares. A search is timed from opening the index to the last snippet.
"""

import os
import random
import resource
import string
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from statistics import median

from cos_assets.cli.search import every_domain
from resources.home import Home
from resources.memory.ledgers import fact_ledger
from resources.new_home import create_home
from resources.search.index import SearchIndex
from rules.memory.fact import Fact, Provenance

AT = datetime(2026, 7, 29, tzinfo=UTC)


def fact(number, statement):
    source = Provenance(source_id="cli", observed_at=AT)
    return Fact(
        fact_id=f"f{number}",
        domain="admin",
        recorded_at=AT,
        effective_at=AT,
        statement=statement,
        source=source,
    )


def timed(work, times=1):
    """Milliseconds of processor time, then of the clock; the median of each."""
    spans = []
    for _ in range(times):
        began = time.process_time(), time.perf_counter()
        work()
        spans.append((time.process_time() - began[0], time.perf_counter() - began[1]))
    return "{:9.1f} ms cpu {:9.1f} ms clock".format(
        *(1000 * median(each) for each in zip(*spans, strict=True))
    )


def measure(count, home):
    chance = random.Random(1)
    words = ["".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    lines = [
        " ".join(["everywhere", *chance.choices(words, cum_weights=weights, k=12)]) for _ in range(count)
    ]
    create_home(home, {"timezone": "UTC", "addresses": ["you@example.org"]})
    home.profile.write_text("".join(f"- {line}\n" for line in lines[::2]))
    fact_ledger(home, "admin").append(*(fact(*each) for each in enumerate(lines[1::2])))
    index = SearchIndex(home, every_domain)
    print(f"{count:,} lines\n  {'first build':24}", timed(lambda: index.search("everywhere")))
    queries = {
        "a rare word": words[5000],
        "two middling words": f"{words[20]} {words[50]}",
        "a word in every line": "everywhere",
        "the 3 commonest words": f"everywhere {words[0]} {words[1]}",
        "the start of a word": words[20][:4],
        "any of 3 words": f"{words[0]} {words[50]} absent",
    }
    for name, query in queries.items():
        assert index.search(query)
        print(f"  {name:24}", timed(lambda query=query: index.search(query), 15))
    fact_ledger(home, "admin").append(fact(count, "one more"))
    print(f"  {'after one new fact':24}", timed(lambda: index.search("more")))
    command = [Path(sys.executable).with_name("cos"), "search", words[5000]]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, env={**os.environ, "COS_HOME": str(home.root)}, check=True, capture_output=True)
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    print(f"  {'the whole command':24} {1000 * spent:9.1f} ms cpu")


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or (10_000, 100_000)):
        with tempfile.TemporaryDirectory() as folder:
            measure(count, Home(Path(folder)))
