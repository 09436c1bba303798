"""The operator's word on an item, at the keyboard and by mail."""

from urllib.parse import parse_qs, urlsplit

import pytest

from rules.email.envelope import FolderRole
from rules.items.corrections import mail_links
from rules.items.evidence import ALPHABET
from tests.support.desk import finding_of, mail, on
from tests.support.messages import OPERATOR

BILL = ("Your bill", "Your bill of $84.20 is due on 8 July 2026.")
TERMS = ("Our terms", "We are updating our terms of service.")


@pytest.fixture
def bill(desk):
    desk.receive(1, *BILL)
    return desk.only(1)


def test_done_holds_through_a_reminder_but_not_through_a_failure(desk, bill):
    desk.correct(bill.id, "done")
    desk.receive(3, "Reminder", BILL[1])
    assert desk.brief(3) == []
    desk.receive(9, "Payment failed", "Your payment of $84.20 was declined.")
    assert desk.only(9).id == bill.id
    desk.correct(bill.id, "done")
    assert desk.brief(10) == []


def test_a_snooze_ends_on_its_day(desk, bill):
    desk.correct(bill.id, "snooze", 5)
    assert [desk.level(day) for day in (2, 4, 5)] == ["snoozed", "snoozed", "act"]


def test_a_failure_cuts_a_snooze_short(desk, bill):
    desk.correct(bill.id, "snooze", 30)
    desk.receive(9, "Payment failed", "Your payment of $84.20 was declined.")
    assert desk.level(9) == "act"


def test_a_snoozed_event_comes_back_though_it_would_have_aged(desk):
    desk.receive(1, *TERMS)
    desk.correct(desk.only(1).id, "snooze", 20)
    assert [desk.level(day) for day in (19, 20, 27)] == ["snoozed", "review", None]


def test_undo_takes_back_one_correction_at_a_time(desk, bill):
    desk.correct(bill.id, "snooze", 5)
    desk.correct(bill.id, "done")
    desk.correct(bill.id, "done")
    for expected in ("snoozed", "act"):
        desk.correct(bill.id, "undo")
        assert desk.level(2) == expected


def test_a_snooze_after_done_brings_it_back_on_that_day(desk, bill):
    desk.correct(bill.id, "done")
    desk.correct(bill.id, "snooze", 5)
    assert desk.level(5) == "act"


def test_undo_reopens_what_a_wrong_receipt_closed_and_the_right_one_still_closes_it(desk, bill):
    desk.receive(2, "Payment received", "We received your payment of $84.20.")
    assert desk.brief(2) == []
    desk.correct(bill.id, "undo")
    assert desk.only(3).remarks == ("You reopened this.",)
    desk.receive(4, "Payment received", "We received your payment of $84.20.")
    assert desk.brief(4) == []


def test_the_operators_date_gives_way_to_an_earlier_one_from_the_sender(desk):
    desk.receive(1, "Your bill is ready", "Your latest bill is attached.")
    desk.correct(desk.only(1).id, "due", 60)
    desk.receive(3, "Reminder", BILL[1])
    assert desk.only(3).due == on(8)


def test_not_important_quiets_its_like_but_never_a_bill_or_an_alarm(desk):
    desk.receive(1, *TERMS)
    terms = desk.only(1)
    desk.correct(terms.id, "not-important")
    desk.receive(3, "Terms again", TERMS[1])
    assert desk.brief(3) == []
    desk.correct(terms.id, "undo")
    assert len(desk.brief(3)) == 2
    for subject, text in (BILL, ("New sign-in", "We noticed a new sign-in to your account.")):
        desk.receive(20, subject, text)
        desk.correct(desk.only(20).id, "not-important")
        desk.receive(21, subject, text.replace("8 July", "8 August"))
        desk.correct(desk.only(21).id, "done")


def test_done_on_one_notice_does_not_hide_the_next_with_its_subject(desk):
    desk.receive(1, "Your statement", "Your statement is ready.")
    desk.correct(desk.only(1).id, "done")
    desk.receive(8, "Your statement", "Your statement is ready.")
    assert desk.level(8) == "review"


def test_always_shows_the_senders_later_notes_until_it_is_undone(desk, bill):
    desk.correct(bill.id, "always")
    desk.receive(2, "Summer news", "Our garden is in bloom.")
    desk.receive(2, "Other news", "Our garden is in bloom.", sender="news@garden.example")
    assert [(item.visibility, item.lead.sender) for item in desk.brief(2)[1:]] == [
        ("review", bill.lead.sender)
    ]
    desk.correct(bill.id, "undo")
    assert desk.only(3).id == bill.id


def subjects(item):
    links = mail_links(item.id, item.handle, OPERATOR)
    assert {urlsplit(link.url).path for link in links} == {OPERATOR}
    return [parse_qs(urlsplit(link.url).query)["subject"][0] for link in links]


@pytest.mark.parametrize(("link", "state"), [(0, "done"), (1, "snoozed"), (2, "dismissed")])
def test_each_link_corrects_its_item_once_when_its_mail_is_found_in_sent(desk, bill, link, state):
    for role in (FolderRole.SENT, FolderRole.MAIL):
        desk.receive(2, subjects(bill)[link], "Sent from my phone", sender=OPERATOR, role=role)
    assert {item.id for item in desk.brief(2)} <= {bill.id}
    assert desk.item(bill.id).state == state
    desk.correct(bill.id, "undo")
    assert desk.level(3) == "act"


@pytest.mark.parametrize(
    ("subject", "options"),
    [
        ("cos done {id} {handle}", {"role": FolderRole.MAIL}),
        ("cos done {id} {handle}", {"role": FolderRole.JUNK}),
        ("cos done {id} {handle}", {"historical": True}),
        ("cos done {id}", {}),
        ("cos done {id} bcdfghjkmn", {}),
        ("Re: cos done {id} {handle}", {}),
        ("cos due {id} {handle} 2026-02-30", {}),
        ("cos snooze {id} {handle} 2026-02-30", {}),
    ],
)
def test_a_mailed_correction_counts_only_in_sent_and_with_the_handle(desk, bill, subject, options):
    typed = subject.format(id=bill.id, handle=bill.handle)
    desk.receive(2, typed, "", sender=OPERATOR, **{"role": FolderRole.SENT} | options)
    desk.brief(2)
    assert desk.store.corrections == []


@pytest.mark.parametrize(
    "form", ["Cos due {} {} 2026-08-09", "cos+due+{}+{}+2026-08-09", "COS  DUE {} {} 2026-08-09 "]
)
def test_a_subject_as_a_phone_mangles_it_still_counts(desk, bill, form):
    desk.send(2, form.format(bill.id, bill.handle), "", OPERATOR)
    assert desk.only(2).due == on(40)


@pytest.mark.parametrize("item_id", ["2345", "234567", "k3f9", "b234", ALPHABET[-4:]])
@pytest.mark.parametrize("text", ["", "Sent from my phone", "Your verification code is below."])
def test_ids_and_handles_survive_redaction(item_id, text):
    subject = f"cos snooze {item_id} bcdfghjkmn 2026-08-09"
    raw = mail(1, subject, text, sender=OPERATOR)
    assert finding_of(raw, FolderRole.SENT).source_citation.subject == subject
