from datetime import date
from itertools import islice

import pytest

from resources.config import load_config
from resources.memory.keeper import Keeper
from rules.admin.recurrence import recurrence, recurs
from tests.support.installation import NOW


@pytest.fixture
def fact(installation):
    keeper = Keeper(installation.home, load_config(installation.home).settings, NOW)
    return lambda text: keeper.remember(keeper.understand(text, None)).fact


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Rent is due on the 1st of every month", "2026-08-01 2026-09-01"),
        ("Pay the card on the last day of each month", "2026-07-31 2026-08-31 2026-09-30 2026-10-31"),
        ("Car rego due 3 March every year", "2027-03-03 2028-03-03"),
        ("Lodge the BAS quarterly, next due 28 October 2026", "2026-10-28 2027-01-28"),
        ("Submit the timesheet every other Friday", "2026-07-31 2026-08-14"),
        ("Miete ist am 3. jeden Monats fällig", "2026-08-03 2026-09-03"),
    ],
)
def test_a_typed_obligation_comes_round_on_its_days(fact, text, days):
    typed, today = fact(text), date(2026, 7, 29)
    coming = (str(day) for day in recurrence(typed, today).occurrences() if day >= today)
    assert recurs(typed) and list(islice(coming, len(days.split()))) == days.split()


@pytest.mark.parametrize(
    "text",
    ["I swim every Tuesday", "The gym is due monthly by direct debit", "Ann's birthday is 3 May every year"],
)
def test_a_habit_or_what_pays_itself_is_no_deadline(fact, text):
    assert not recurs(fact(text))


def test_one_with_no_day_to_count_from_is_asked_about(installation, fact):
    fact("The insurance is due every year")
    assert "recurrence_undated" in [question["code"] for question in installation.run()["questions"]]
