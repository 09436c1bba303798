"""Questions that the operator owes an answer to, and those that they are waiting on."""

import pytest

from tests.support.desk import FORGED

OLA = "Ola Berg <ola.berg@home.example>"
AWAY = {"Auto-Submitted": "auto-replied"}
QUESTIONS = [
    "Are you free for dinner next month?",
    "Could you let me know by 10 July whether you are coming?",
    "Please send me the photos when you get a chance.",
    "Can you sign the form and send it back by Friday?",
    "Let me know what you think of the plan.",
    "Kannst du mir bitte sagen, ob du am Samstag kommst?",
    "Est-ce que tu peux me dire si tu viens samedi ?",
    "¿Puedes decirme si vienes el sábado?",
]


@pytest.mark.parametrize("text", QUESTIONS)
@pytest.mark.parametrize("threaded", [True, False])
def test_a_question_closes_when_the_operator_replies(desk, text, threaded):
    asked = desk.receive(1, "Plans", text, sender=OLA)
    question = desk.only(1)
    desk.send(2, "Re: Plans", f"Yes, will do.\n\n> {text}", OLA, reply_to=asked if threaded else None)
    assert desk.brief(2) == []
    assert desk.item(question.id).because == "a reply closed it"
    assert desk.brief(9) == []


@pytest.mark.parametrize(
    ("subject", "to", "headers"),
    [
        ("Fwd: Plans", "kim@home.example", {}),
        ("Re: Plans", OLA, AWAY),
        ("Automatic reply: Plans", OLA, {}),
    ],
)
def test_a_forward_or_an_away_message_is_no_reply(desk, subject, to, headers):
    asked = desk.receive(1, "Plans", QUESTIONS[0], sender=OLA)
    desk.send(2, subject, "Back on Monday.", to, reply_to=asked, headers=headers)
    assert desk.level(2) == "review"


def test_other_mail_to_the_asker_is_no_reply(desk):
    desk.receive(1, "Plans", QUESTIONS[0], sender=OLA)
    desk.send(2, "Holiday photos", "Here they are.", OLA)
    assert desk.level(2) == "review"


def test_a_reply_counts_only_from_sent(desk):
    asked = desk.receive(1, "Plans", QUESTIONS[0], sender=OLA)
    desk.receive(2, "Re: Plans", "Yes.", sender="me@example.org", to=OLA, reply_to=asked)
    assert desk.level(2) == "review"


def test_replying_to_a_bill_does_not_pay_it(desk):
    sent = desk.receive(1, "Rent", "Your rent of $900 is due on 6 July. Can you confirm?", sender=OLA)
    desk.send(2, "Re: Rent", "Will do.", OLA, reply_to=sent)
    assert desk.level(2) == "act"


def test_a_new_question_after_the_reply_is_open(desk):
    asked = desk.receive(1, "Plans", QUESTIONS[0], sender=OLA)
    reply = desk.send(2, "Re: Plans", "Yes.", OLA, reply_to=asked)
    desk.receive(4, "Re: Plans", "Great. Which day suits you?", sender=OLA, reply_to=reply)
    assert desk.level(4) == "review"


@pytest.mark.parametrize("threaded", [True, False])
@pytest.mark.parametrize(
    "chasers",
    [
        ["Any news on this?", "Did you see my message?"],
        ["Just following up on the below.", "Following up again."],
        ["Bump.", "Hello?"],
        ["Just checking in on this.", "I need your answer urgently, please reply today."],
        ["Gibt es Neuigkeiten?", "Ich wollte noch einmal nachfragen."],
        ["Des nouvelles ?", "Je me permets de te relancer."],
        ["¿Alguna novedad?", "Te escribo de nuevo por lo mismo."],
    ],
)
def test_repeated_follow_ups_raise_one_item_to_act_and_a_reply_ends_it(desk, chasers, threaded):
    last = desk.receive(1, "Plans", QUESTIONS[0], sender=OLA)
    question = desk.only(1)
    assert question.visibility == "review"
    for day, text in zip((4, 7), chasers, strict=True):
        last = desk.receive(day, "Re: Plans", text, sender=OLA, reply_to=last if threaded else None)
    item = desk.only(7)
    assert (item.id, item.visibility) == (question.id, "act")
    desk.send(8, "Re: Plans", "Sorry, yes.", OLA, reply_to=last)
    assert desk.brief(8) == []


def test_two_questions_in_an_hour_are_not_a_follow_up(desk):
    asked = desk.receive(1, "Plans", QUESTIONS[0], sender=OLA)
    desk.receive(1, "Re: Plans", "And can you bring a chair?", sender=OLA, reply_to=asked, hour=10)
    assert desk.level(1) == "review"


@pytest.mark.parametrize("text", QUESTIONS)
def test_the_operators_question_comes_back_as_waiting_on(desk, text):
    desk.send(1, "The roof", text, OLA)
    assert [desk.level(day) for day in (1, 5, 6, 12, 13)] == [None, None, "review", "review", None]


def test_waiting_on_cannot_come_and_go_between_two_briefs(desk):
    desk.send(1, "The roof", QUESTIONS[0], OLA)
    desk.brief(1)
    assert desk.only(30).title == "Waiting on ola.berg@home.example: The roof"
    assert [desk.level(day) for day in (36, 37)] == ["review", None]


@pytest.mark.parametrize("text", ["Thanks, that is all.", "Hi! How are you? Here are the photos."])
def test_mail_that_asks_nothing_is_not_waited_on(desk, text):
    desk.send(1, "Photos", text, OLA)
    assert desk.brief(7) == []


@pytest.mark.parametrize("threaded", [True, False])
def test_an_answer_ends_the_wait(desk, threaded):
    asked = desk.send(1, "The roof", QUESTIONS[0], OLA)
    desk.receive(3, "Re: The roof", "Yes, any evening.", sender=OLA, reply_to=asked if threaded else None)
    assert desk.brief(7) == []


@pytest.mark.parametrize(
    ("subject", "text", "options"),
    [
        ("Automatic reply: The roof", "I am out of the office until 20 July.", {}),
        ("Re: The roof", "Travelling, with little access to mail.", {"headers": AWAY}),
        ("Abwesenheitsnotiz: The roof", "Ich bin bis zum 20. Juli nicht im Büro.", {}),
        ("Réponse automatique : The roof", "Je suis absent jusqu'au 20 juillet.", {}),
        ("Respuesta automática: The roof", "Estoy fuera de la oficina.", {}),
        ("Undeliverable: The roof", "Address not found.", {"sender": "mailer-daemon@example.org"}),
        ("Re: The roof", "Yes.", {"headers": FORGED}),
    ],
)
def test_an_away_message_a_bounce_or_a_forgery_is_no_answer(desk, subject, text, options):
    asked = desk.send(1, "The roof", QUESTIONS[0], OLA)
    desk.receive(1, subject, text, hour=10, reply_to=asked, **{"sender": OLA} | options)
    assert any("waiting_on_reply" in item.reasons for item in desk.brief(7))


def test_chasing_starts_the_wait_again_under_the_same_id(desk):
    asked = desk.send(1, "The roof", QUESTIONS[0], OLA)
    waiting = desk.only(6)
    desk.send(7, "Re: The roof", "Have you had a chance to look?", OLA, reply_to=asked)
    assert desk.brief(7) == []
    assert desk.only(12).id == waiting.id
