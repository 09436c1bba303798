"""Items rise and age with no new mail. Day 62 is 31 August."""

from datetime import date

import pytest

from rules.records.settings import Horizons, Work
from tests.support.desk import FORGED, on

BILL = ("Your bill", "Your bill of $84.20 is due on 31 August 2026.")
HOME_OFFICE = "Immigration Service <notices@immigration.gov.example>"
VISAS = [
    ("Your visa", "Your visa expires on 1 July 2027."),
    ("Ihr Aufenthaltstitel", "Ihr Aufenthaltstitel läuft am 1. Juli 2027 ab."),
    ("Votre titre de séjour", "Votre titre de séjour expire le 1er juillet 2027."),
    ("Su permiso de residencia", "Su permiso de residencia caduca el 1 de julio de 2027."),
]


def levels(desk, *days):
    return [desk.level(day) for day in days]


def test_a_bill_rises_at_each_horizon_and_never_ages_out(desk):
    desk.receive(1, *BILL)
    assert levels(desk, 1, 47, 48, 54, 55) == ["upcoming", "upcoming", "review", "review", "act"]
    assert levels(desk, 62, 63, 400) == ["act"] * 3


def test_the_horizons_are_configurable(desk):
    desk.settings = desk.settings.model_copy(update={"horizons": Horizons(act=2, review=30)})
    desk.receive(1, *BILL)
    assert levels(desk, 31, 32, 59, 60) == ["upcoming", "review", "review", "act"]


def test_days_turn_at_the_operators_midnight(desk):
    desk.settings = desk.settings.model_copy(update={"timezone": "Pacific/Auckland"})
    desk.receive(1, *BILL)
    assert levels(desk, 53, 54) == ["review", "act"]


@pytest.mark.parametrize("letter", VISAS)
def test_a_legal_date_is_review_for_a_week_at_180_and_90_days_and_act_from_30(desk, letter):
    desk.receive(1, *letter, sender=HOME_OFFICE)
    expected = {365: "upcoming", 181: "upcoming", 180: "review", 174: "review", 173: "upcoming"}
    expected |= {91: "upcoming", 90: "review", 84: "review", 83: "upcoming", 31: "upcoming", 30: "act"}
    assert {left: desk.level(366 - left) for left in expected} == expected
    late = desk.only(900)
    assert (late.visibility, late.long_overdue) == ("act", False)


def test_a_second_letter_about_one_expiry_joins_the_first(desk):
    desk.receive(1, *VISAS[0], sender=HOME_OFFICE)
    desk.receive(
        200, "Important notice", "Please note that your visa will expire on 1 July 2027.", sender=HOME_OFFICE
    )
    assert len(desk.only(200).evidence) == 2


def test_two_dates_in_one_case_are_two_items(desk):
    court = "County Court <listing@courts.gov.example>"
    desk.receive(
        1, "Hearing", "You must attend the court hearing on 30 July 2026. Case CV-2231.", sender=court
    )
    desk.receive(2, "Defence", "You must file your defence by 15 July 2026. Case CV-2231.", sender=court)
    assert [item.due for item in desk.brief(2)] == [on(15), on(30)]


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Your bill is ready", "Your latest bill is attached."),
        ("New invoice", "Sign in to view your invoice for $84.20."),
        ("Ihre Rechnung", "Ihre neue Rechnung steht im Kundenportal bereit."),
        ("Votre facture", "Votre facture est disponible dans votre espace client."),
        ("Su factura", "Su factura ya está disponible en el área de clientes."),
    ],
)
def test_an_undated_bill_says_so_and_is_act_after_a_week_until_it_is_given_a_date(desk, subject, text):
    desk.receive(1, subject, text, attachments={"bill.pdf": b"%PDF"})
    item = desk.only(1)
    assert "wasn't read" in " ".join(item.remarks)
    assert levels(desk, 7, 8) == ["review", "act"]
    desk.correct(item.id, "due", 40)
    dated = desk.only(9)
    assert (dated.state, dated.due, dated.remarks) == ("upcoming", on(40), ("You gave this date.",))
    assert levels(desk, 26, 33) == ["review", "act"]


@pytest.mark.parametrize("together", [True, False])
def test_an_undated_bill_that_is_paid_automatically_never_rises(desk, together):
    automatic = "It will be paid automatically by direct debit."
    desk.receive(1, "Your bill is ready", "Your bill is attached. " + automatic * together)
    if not together:
        desk.receive(1, "Upcoming payment", automatic, hour=10)
    assert desk.level(1) != "act"
    assert desk.level(9) is None


def test_a_reminder_supplies_the_date_of_an_undated_bill(desk):
    desk.receive(1, "Your bill is ready", "Your latest bill is attached.")
    desk.receive(5, "Payment reminder", "Your bill of $84.20 is due on 24 July 2026.")
    item = desk.only(9)
    assert (item.state, item.due, item.remarks) == ("upcoming", on(24), ())


def test_an_ambiguous_date_reminds_by_the_earlier_until_a_reminder_settles_it(desk):
    desk.receive(1, "Your bill", "Your bill of $84.20 is due on 08/09/2026.")
    item = desk.only(33)
    assert (item.due, item.deadline, item.visibility) == (None, date(2026, 8, 9), "act")
    desk.receive(34, "Reminder", "Your bill of $84.20 is due on 8 September 2026.")
    assert desk.only(34).due == date(2026, 9, 8)


def test_a_demand_with_no_date_is_act_at_once(desk):
    desk.receive(1, "Payment required", "Please pay $84.20 immediately.")
    assert levels(desk, 1, 30) == ["act", "act"]


@pytest.mark.parametrize(
    ("subject", "text", "more", "level"),
    [
        ("New sign-in", "We noticed a new sign-in to your account from Firefox.", {}, "act"),
        ("Our terms", "We are updating our terms of service.", {}, "review"),
        ("Scan", "See the file.", {"attachments": {"scan.pdf": b"%PDF"}}, "review"),
        ("Payment failed", "Your payment of $84.20 was declined.", {"headers": FORGED}, "review"),
    ],
)
def test_events_and_undated_review_items_leave_after_seven_days(desk, subject, text, more, level):
    desk.receive(1, subject, text, **more)
    item = desk.only(1)
    assert levels(desk, 1, 7, 8) == [level, level, None]
    assert "7 days" in desk.item(item.id).because


def test_an_event_found_after_an_outage_is_still_shown(desk):
    desk.receive(1, "New sign-in", "We noticed a new sign-in to your account from Firefox.")
    assert levels(desk, 20, 21, 22) == ["act", "act", None]


def test_an_appointment_stays_until_its_day(desk):
    desk.receive(1, "Your appointment", "Your appointment is confirmed for 30 July 2026 at 10:00.")
    assert levels(desk, 1, 16, 30, 31) == ["upcoming", "review", "review", None]


def test_a_bill_is_long_overdue_after_14_days_unless_there_is_new_mail(desk):
    desk.receive(1, *BILL)
    assert [desk.only(day).long_overdue for day in (1, 75, 76)] == [False, False, True]
    desk.receive(80, "Overdue", "Your bill of $84.20 is overdue.")
    assert [desk.only(day).long_overdue for day in (80, 87)] == [False, True]


def test_history_finds_a_date_still_ahead_and_raises_nothing_long_dead(desk):
    desk.receive(-300, *VISAS[0], sender=HOME_OFFICE, historical=True)
    for subject, text in [
        ("Your bill", "Your bill of $84.20 is due on 30 September 2025."),
        ("Payment failed", "Your payment of $12.00 was declined."),
        ("Your bill is ready", "Your latest bill is attached."),
        ("Your visa", "Your visa expires on 1 December 2025."),
        ("New sign-in", "We noticed a new sign-in to your account."),
    ]:
        desk.receive(-290, subject, text, historical=True)
    desk.send(-200, "The roof", "Can you come on Monday?", "ola@home.example", historical=True)
    assert desk.only(1).due == date(2027, 7, 1)


def test_a_dead_bill_from_history_does_not_reopen_one_that_was_paid(desk):
    desk.receive(1, *BILL)
    desk.receive(5, "Payment received", "We received your payment of $84.20.")
    assert desk.brief(5) == []
    desk.receive(-100, "Your bill", "Your bill of $84.20 is due on 30 March 2026.", historical=True)
    assert desk.brief(6) == []


def test_an_id_survives_the_discovery_of_older_mail(desk):
    desk.receive(50, "Reminder", BILL[1])
    known = desk.only(50)
    desk.receive(1, *BILL, historical=True)
    merged = desk.only(51)
    assert (merged.id, merged.handle, len(merged.aliases)) == (known.id, known.handle, 1)
    desk.receive(49, "Payment received", "We received your payment of $84.20.", historical=True)
    assert desk.brief(52) == []
    assert desk.item(merged.aliases[0]).id == known.id


@pytest.mark.parametrize(
    "work",
    [Work(domains=("energy.example",)), Work(addresses=("billing@energy.example",)), Work(terms=("Osprey",))],
)
def test_stored_items_leave_when_the_work_boundary_grows_over_them(desk, work):
    desk.receive(1, "Osprey site bill", BILL[1])
    desk.send(1, "Osprey meter", "Can you check the meter?", "billing@energy.example")
    desk.receive(1, *BILL, sender="billing@water.example")
    assert len(desk.brief(7)) == 3
    desk.settings = desk.settings.model_copy(update={"work": work})
    assert desk.only(8).lead.sender == "billing@water.example"
