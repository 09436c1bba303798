import pytest

from rules.voice.judge import _title
from tests.support.rambles import statements


def raised(text):
    return [each for each in statements(text) if each.sort.raises]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Dinner with Priya on Saturday no Sunday at seven.", "Dinner with Priya at seven"),
        ("Call the vet by Thursday, sorry, by Friday.", "Call the vet"),
        ("don't forget the phone bill it's due on the twelfth", "The phone bill"),
        (
            "I owe the dentist 340 dollars, need to pay that by Friday",
            "I owe the dentist 340 dollars: pay that",
        ),
        ("Water bill. Gotta pay that by Friday.", "Water bill: pay that"),
        (
            "Got a letter from the bank. Need to reply to it by Friday.",
            "Got a letter from the bank: reply to it",
        ),
    ],
)
def test_a_title_says_what_it_is_about_and_nothing_that_was_taken_back(text, title):
    assert [_title(each) for each in raised(text)] == [title]


@pytest.mark.parametrize(
    "text",
    [
        "The car needs its service before Friday.",
        "The insurance. That lapses on Friday if I don't pay.",
        "I have until Friday to appeal the ticket.",
        "The last day to enrol is Friday.",
        "Mia has swimming on Friday at 4.",
        "Dentist moved from Thursday to Friday at 2pm.",
        "Rent Friday.",
    ],
)
def test_a_day_to_keep_is_raised_without_an_i_must(text):
    assert [str(each.details.day) for each in raised(text)] == ["2026-07-31"]


@pytest.mark.parametrize(
    "text",
    ["We don't need the car before Friday.", "If it rains we need a tent by Friday.", "I need a break."],
)
def test_a_need_that_is_denied_supposed_or_vague_raises_nothing(text):
    assert raised(text) == []
