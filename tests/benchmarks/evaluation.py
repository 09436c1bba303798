"""What the evaluations and `cos sql` cost as a home ages: python -m tests.benchmarks.evaluation [DAYS]"""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from resources.warehouse.query import ask
from tests.support.evaluated import evaluated, local, run_slots
from tests.support.installation import Installation
from tests.support.messages import message

MESSAGES_A_DAY = 20
FIRST_WEEK = 7


def cpu_seconds(work):
    """The least of three, in processor time, so that a busy machine moves it little."""
    spent = []
    for _ in range(3):
        began = time.process_time()
        work()
        spent.append(time.process_time() - began)
    return min(spent)


def main(days):
    with tempfile.TemporaryDirectory() as root:
        installation = Installation(Path(root))
        for day in range(days):
            sent = local("04:00", day)
            mail = [
                installation.deliver(message(f"News {day}.{n}", "All is well. " * 150, date=sent))
                for n in range(MESSAGES_A_DAY)
            ]
            run_slots(installation, day=day)
            for path in mail:
                path.unlink()
            if day + 1 in (FIRST_WEEK, days):
                work = {
                    period: partial(evaluated, installation, period, local("22:00", day))
                    for period in ("daily", "weekly", "monthly")
                }
                work["sql"] = partial(ask, installation.home, "select count(*) from envelopes")
                print(
                    f"day {day + 1}:", *(f"{name} {cpu_seconds(each):.2f} s " for name, each in work.items())
                )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 90)
