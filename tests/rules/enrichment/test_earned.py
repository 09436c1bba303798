from dataclasses import replace
from datetime import date, timedelta

import pytest

from rules.enrichment.earned import Trial, conditions

TODAY = date(2026, 7, 29)
DAYS = {TODAY - timedelta(days=back): {"tiny"} for back in range(15)}
CLEAN = Trial(
    DAYS, runs=45, failed_runs=(), lost_findings=0, fixtures=9, missed_fixtures=0, supported=19, withheld=1
)


def without(back):
    return {day: names for day, names in DAYS.items() if day != TODAY - timedelta(days=back)}


@pytest.mark.parametrize(
    ("change", "unmet"),
    [
        ({}, []),
        ({"models": without(0)}, []),
        ({"models": without(14)}, ["observed"]),
        ({"models": without(6)}, ["observed"]),
        ({"models": DAYS | {TODAY - timedelta(days=3): {"tiny", "other"}}}, ["observed"]),
        ({"models": DAYS | {TODAY: {"other"}}}, ["observed"]),
        ({"failed_runs": ["r7"]}, ["briefs_published"]),
        ({"lost_findings": 1}, ["no_finding_lost"]),
        ({"missed_fixtures": 1}, ["fixture_recall"]),
        ({"withheld": 2}, ["unsupported_rate"]),
        ({"supported": 0, "withheld": 0}, ["unsupported_rate"]),
    ],
)
def test_each_condition_fails_on_its_own_fault(change, unmet):
    results = conditions(replace(CLEAN, **change), "tiny", 0.05, TODAY)
    assert [each.code for each in results if not each.met] == unmet
