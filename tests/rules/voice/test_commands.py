import pytest

from tests.support.rambles import statements


def gists(text):
    return [each.gist.rstrip(" .") for each in statements(text) if each.sort.raises]


@pytest.mark.parametrize(
    "text",
    [
        "Creosote the shed.",
        "reseal bath",
        "Call Ahmed.",
        "clean shed",
        "Kitchen: fix the tap",
        "On the way home get petrol",
        "Let the nursery know about the rash.",
        "Best get the brakes looked at.",
        "Will need to replace the lock.",
        "It's my turn to bring the biscuits.",
        "I haven't got round to claiming the rebate.",
        "The library books are overdue.",
        "Assured Noor I'd return the drill.",
    ],
)
def test_something_to_do_is_raised_however_it_is_put(text):
    assert len(gists(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Love the new kitchen.",
        "Order arrived this morning.",
        "Mark the plumber was really nice.",
        "Somehow the fern survived.",
        "the kids take the bus now",
        "I watched the neighbour wash the car",
        "we usually go to the park and feed the ducks",
        "my dad always said pay the rent first and save the rest",
        "She needs to renew her licence by Friday.",
        "The lock didn't need replacing.",
        "Met Noor at 3pm today.",
        "The match is on Saturday but I'm not going.",
        "I have to post the keys. No, Noor posted them.",
    ],
)
def test_a_remark_that_looks_like_a_command_raises_nothing(text):
    assert gists(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("call dentist pay rent buy milk", ["call dentist", "pay rent", "buy milk"]),
        ("pls wax the skis + oil the gate", ["pls wax the skis", "oil the gate"]),
        ("I don't need the van but ring the depot", ["ring the depot"]),
        ("Ring the depot and ask about the van.", ["Ring the depot and ask about the van"]),
        ("We're out of rice so get some.", ["We're out of rice: get some"]),
        ("Remind me to shut the vents. And to drain the hose.", ["shut the vents", "drain the hose"]),
    ],
)
def test_each_thing_to_do_is_raised_once(text, expected):
    assert gists(text) == expected


def test_a_line_in_a_list_is_a_task_and_takes_its_headings_day_up_to_a_blank_line():
    found = statements("Friday:\n- passport photos\n- ring the bank tomorrow\n\nbuy stamps\nnice weather")
    assert [(each.gist, str(each.details.day)) for each in found if each.sort.raises] == [
        ("passport photos", "2026-07-31"),
        ("ring the bank tomorrow", "2026-07-30"),
        ("buy stamps", "None"),
    ]


def test_a_shopping_list_is_one_errand_and_a_diary_page_is_none():
    assert gists("Shopping\n- rice\n- limes") == ["buy rice, limes"]
    assert gists("Today\n- long walk\n- soup") == []


def test_a_due_day_on_someone_elses_word_is_asked_about():
    (said,) = statements("The landlord said the rent is due on Friday.")
    assert said.is_hearsay
    assert not said.sort.raises
