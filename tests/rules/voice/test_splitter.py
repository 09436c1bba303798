import re
from collections import Counter
from datetime import date, time
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resources.language_packs import date_reader
from rules.records.settings import Work
from rules.voice.clauses import clauses
from rules.voice.screening import Word, from_speech, from_text
from rules.voice.splitter import Splitter
from tests.support.rambles import HELD_OUT, SETS, TODAY, score, statements

WORK = Work(terms=("falcon",), domains=("initech.example",))


def raised(text):
    return [each for each in statements(text) if each.sort.raises]


def stored(text):
    return "\n".join(each.text for each in from_text(text, WORK).passages)


def test_a_ramble_with_no_punctuation_falls_into_its_parts():
    found = statements(
        "okay so um i need to call the dentist tomorrow and pay the water bill by friday my passport "
        "expires on the third of march 2027 i already paid the rent "
        "if it rains on sunday i'll have to cancel the picnic "
        "dave said you should buy a new car i've decided to sell the bike ask the doctor whether the tablets "
        "cause headaches i feel much better since i started walking also remind me to buy milk"
    )
    assert [(each.sort, str(each.details.day or "")) for each in found if each.sort != "hypothetical"] == [
        ("task", "2026-07-30"),
        ("task", "2026-07-31"),
        ("deadline", "2027-03-03"),
        *((sort, "") for sort in ("done", "quoted", "decision", "question", "reflection", "task")),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "I don't need to pay the gas bill on Friday.",
        "I don't think I need to call the bank and cancel the card tomorrow.",
        "Don't pay the parking fine.",
        'Mum said "you need to call the bank. Pay the rent by Friday."',
        "Ana told me I have to renew the permit by Friday.",
        "If the offer is accepted, I need to pay the deposit by Friday.",
        "I'll have to cancel the picnic on Sunday if it rains.",
        "Maybe I should book the dentist tomorrow.",
        "I already paid the bill that was due on Friday.",
        "I had to call the bank on Monday.",
        "I need to book the car service. Actually, scratch that.",
        "- [x] pay the rates by Friday",
        "Tom promised to send the photos by Friday.",
        "I promised I wouldn't call her on Friday.",
        "The dentist appointment on Friday is cancelled.",
        "Phone battery is flat.",
    ],
)
def test_what_is_denied_quoted_supposed_or_done_raises_nothing(text):
    assert raised(text) == []


@pytest.mark.parametrize(
    ("said", "day"),
    [
        ("on Thursday, no, Friday.", 31),
        ("on thursday no wait friday", 31),
        ("on Thursday. No, sorry, Friday.", 31),
        ("on Thursday at 3pm, I mean Friday.", 31),
        ("on Thursday, not Friday.", 30),
        ("not on Thursday but on Friday.", 31),
        ("on Thursday, no later than that.", 30),
    ],
)
def test_the_speakers_own_correction_is_followed(said, day):
    assert [each.details.day for each in raised(f"I need to call the vet {said}")] == [date(2026, 7, day)]


@pytest.mark.parametrize("said", ["on Thursday or Friday", "by 14 August, no, next month", "next Friday"])
def test_a_day_that_is_left_open_is_not_settled(said):
    (task,) = raised(f"I need to call the vet {said}")
    assert task.details.day is None
    assert task.details.doubt


@pytest.mark.parametrize(
    ("said", "amount"),
    [
        ("eighty-four dollars and twenty cents", "84.20"),
        ("eighty four dollars twenty by Friday", "84.20"),
        ("one thousand two hundred and five euros", "1205"),
        ("$120, sorry, $130", "130"),
        ("fifteen dollars or fifty dollars", None),
        ("two fifty dollars", None),
        ("eighty four twenty", None),
    ],
)
def test_a_sum_is_read_only_if_it_has_one_reading(said, amount):
    assert raised(f"I have to pay the plumber {said}")[0].details.amount == (amount and Decimal(amount))


@pytest.mark.parametrize(
    ("said", "starts"),
    [
        ("at 3 p.m.", time(15)),
        ("at ten thirty", time(10, 30)),
        ("at quarter to four", time(15, 45)),
        ("at 9.15am", time(9, 15)),
        ("at 3pm, no, 4pm", time(16)),
        ("at 12 Mill Street", None),
    ],
)
def test_an_appointment_has_its_time(said, starts):
    assert raised(f"Dentist appointment on Friday {said}")[0].details.starts == starts


def test_a_task_takes_its_subject_day_and_sum_from_its_neighbours():
    (task,) = raised("The energy bill failed. I need to pay it by Friday. It's $84.20.")
    assert "energy bill" in task.gist
    assert (task.details.day, task.details.amount) == (date(2026, 7, 31), Decimal("84.20"))


@pytest.mark.parametrize(
    "work",
    [
        "Send the Falcon deck to Dana by Friday, and",
        "for project falcon I have to tell Dana the figures oh and",
        "The Initech audit is late. I need to send it to Dana.",
        "My boss wants the slides for Dana.",
        "Okay, work stuff. Email Dana. Tell Dana the budget. Anyway,",
        "Work:\n- email Dana\n- ring Dana\n\n",
        "Work for Monday:\n- email Dana\n\n",
    ],
)
def test_work_talk_goes_and_the_task_beside_it_stays(work):
    kept = stored(f"{work} I need to renew the car insurance.")
    assert "Dana" not in kept
    assert "renew the car insurance" in kept


@pytest.mark.parametrize(
    ("said", "secret"),
    [
        ("my pin is four eight two one", "eight two"),
        ("The code for the garage is 4, 8, 2, 1.", "8, 2"),
        ("the code for the big door at the old depot is four eight two one", "eight two"),
        ("The wifi password is correct, horse, battery.", "horse"),
        ("I changed the bank password to tangerine sky", "tangerine"),
        ("My password is. Tangerine sky.", "angerine"),
        ("the card is 4111 1111 1111 1111", "4111 1111"),
        ("my passport number is PA4471902", "4471902"),
    ],
)
def test_a_spoken_secret_goes_and_the_task_after_it_stays(said, secret):
    kept = stored(f"{said} oh and I need to buy milk")
    assert secret not in kept
    assert "buy milk" in kept


def test_doubted_words_are_marked_and_left_as_they_were_heard():
    heard = [(" Pay", 1), (" Shivon", 0.2), (" fifty", 0.3), (" dollars.", 1)]
    words = [Word(text, 61 + place, sure) for place, (text, sure) in enumerate(heard)]
    (passage,) = from_speech(words, WORK).passages
    assert (passage.place, passage.marked) == ("1:01", "Pay [Shivon fifty?] dollars.")


def test_an_hour_without_a_mark_gives_each_task_once_and_at_its_time():
    talk = "the river is very high this morning and i already paid the rent i feel calmer when i walk " * 7
    minutes = (f"oh and i need to post parcel{minute} by friday {talk}".split() for minute in range(60))
    words = [
        Word(f" {word}", 60 * minute + 0.4 * place)
        for minute, said in enumerate(minutes)
        for place, word in enumerate(said)
    ]
    found = Splitter(date_reader(), TODAY, None).split(from_speech(words, WORK).passages)
    assert [(each.passage.second, each.gist, each.details.day) for each in found if each.sort.raises] == [
        (60 * minute, f"post parcel{minute} by friday", date(2026, 7, 31)) for minute in range(60)
    ]


def test_the_labelled_rambles_are_split_no_worse_than_they_were():
    outcomes = score(ramble for name, rambles in SETS.items() if name != HELD_OUT for ramble in rambles)
    assert len(outcomes["right"]) >= 350
    assert len(outcomes["false"]) + len(outcomes["wrong day"]) <= 4
    assert len(outcomes["kept"]) >= 68


def test_the_held_out_rambles_are_split_no_worse_than_the_manual_says():
    # Counts only, so that a failure does not show which ramble to fit the rules to.
    counts = Counter({outcome: len(labels) for outcome, labels in score(SETS[HELD_OUT]).items()})
    assert counts["right"] >= 88
    assert counts["false"] + counts["wrong day"] <= 3
    assert counts["kept"] >= 9


PIECES = 'I need to|and|oh and|if|he said|"|pay|it|no|,|.|\n|Friday|$5|at 3|ten|pin is|um|or|İ|٣|[x]|work:'


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=4), max_size=25).map(" ".join))
def test_any_text_is_cut_without_loss_and_no_word_is_invented(text):
    assert "".join(text[start:end] for start, end in clauses(text)) == text
    passages = " ".join(each.text for each in from_text(text, Work()).passages)
    for statement in statements(text):
        assert all(word in passages for word in re.findall(r"\w+", statement.text))
