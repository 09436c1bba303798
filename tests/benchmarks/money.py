"""False alarms, and the time of a survey. Run: python -m tests.benchmarks.money [FIRST_SEED]"""

import sys
import time
from collections import Counter
from datetime import timedelta

from rules.finance.oddities import oddities
from rules.finance.surveyor import FinanceSurveyor
from tests.support.bank_lines import TODAY, Bank, line
from tests.support.spending_years import YEARLY, household

HOUSEHOLDS = 20


def bank_of(accounts):
    bank = Bank()
    for number, lines in accounts.items():
        bank.add(lines, account=number)
    return bank


def false_alarms(first_seed):
    """Each household has two years of history, and is then surveyed every four weeks for a year."""
    alarms, renewals = Counter(), 0
    for seed in range(first_seed, first_seed + HOUSEHOLDS):
        bank = bank_of(household(seed, days=3 * 365))
        books = (bank.book(TODAY - timedelta(weeks=weeks)) for weeks in range(0, 52, 4))
        for oddity in {
            (each.rule_id, each.entry.id): each for book in books for each in oddities(book)
        }.values():
            if oddity.rule_id == "renewal" and oddity.entry.about.name in YEARLY:
                renewals += 1
            else:
                alarms[oddity.rule_id] += 1
                print(f"  {seed} {oddity.title}. {oddity.remark}")
    print(f"{alarms.total() / HOUSEHOLDS:.2f} false alarms a household-year: {dict(alarms)}")
    print(f"{renewals} of {2 * HOUSEHOLDS} renewals found")


def speed():
    bank = bank_of(household(0, days=365 * 41))
    bank.add([line(1, "WARM UP", "-1")], source="other").survey()
    began = time.process_time()
    FinanceSurveyor(bank.settings).survey(bank.envelopes, TODAY)
    print(f"{len(bank.envelopes):,} lines surveyed in {time.process_time() - began:.1f} CPU-seconds")


if __name__ == "__main__":
    false_alarms(int(sys.argv[1]) if sys.argv[1:] else 0)
    speed()
