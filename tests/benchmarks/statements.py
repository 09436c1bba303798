"""CPU time and peak memory of reading a usual table, and the largest allowed."""

import random
import resource
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from resources.statements import read_statement


def written(rows):
    chance, balance, lines = random.Random(1), 0, ["Date,Description,Amount,Balance"]
    for at in range(rows):
        cents = chance.randint(-9000, 7000)
        balance += cents
        day = date(2015, 1, 1) + timedelta(at // 30)
        lines.append(
            f"{day:%d/%m/%Y},CARD SHOP {chance.randrange(10**6)},{cents / 100:.2f},{balance / 100:.2f}"
        )
    return "\n".join(lines)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for rows in (1000, 49_999):
            path = Path(folder, "export.csv")
            path.write_text(written(rows))
            start = time.process_time()
            statement = read_statement(path)
            seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            print(f"{len(statement.transactions):,} rows: {seconds:.1f} s, {peak / 1000:.0f} MB")
