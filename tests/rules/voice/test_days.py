from datetime import date

import pytest

from resources.language_packs import date_reader
from rules.records.settings import Work
from rules.voice.screening import from_text
from rules.voice.splitter import Splitter
from tests.support.rambles import TODAY


def days(text, today=TODAY, order="dmy"):
    found = Splitter(date_reader(), today, order).split(from_text(text, Work()).passages)
    return [" ".join(f"{day:%m-%d}" for day in each.details.days) for each in found if each.sort.raises]


@pytest.mark.parametrize(
    ("said", "today", "expected"),
    [
        ("this weekend", TODAY, "08-01"),
        ("this weekend", date(2026, 8, 1), "08-01"),
        ("this weekend", date(2026, 8, 2), "08-02"),
        ("over the weekend", TODAY, "08-01"),
        ("before the weekend", TODAY, "07-31"),
        ("this weekend, on Sunday", TODAY, "08-02"),
        ("next weekend", TODAY, "08-01 08-08"),
        ("next weekend", date(2026, 8, 2), "08-08"),
        ("like last weekend", TODAY, ""),
    ],
)
def test_a_weekend_is_its_first_day_that_is_left(said, today, expected):
    assert days(f"I need to mow the lawn {said}.", today) == [expected]


@pytest.mark.parametrize("text", ["Dentist 10/8", "10/8 dentist", "Pay the rates 10/8.", "Vet 10/8 at 3pm"])
@pytest.mark.parametrize(("order", "expected"), [("dmy", "08-10"), ("mdy", "10-08"), (None, "08-10 10-08")])
def test_a_day_in_digits_follows_the_order_that_is_set_or_gives_both(text, order, expected):
    assert days(text, order=order) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Buy 1/2 kg of mince and a 5/8 spanner", [""]),
        ("Print the Sunday school songs", [""]),
        ("Yoga Sat 9.30", ["08-01"]),
        ("the levy is due on the tenth of August twenty nine euros", ["08-10"]),
        ("Dentist on Monday at two and optician on Tuesday at four.", ["08-03", "08-04"]),
        ("Pay the fine by Thursday, or Friday at the latest.", ["07-30 07-31"]),
    ],
)
def test_each_thing_gets_its_own_day_and_nothing_else_is_taken_for_one(text, expected):
    assert days(text) == expected
