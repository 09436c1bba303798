"""Mail, memos, the calendar and the bank, speaking of the same things."""

import json
from datetime import timedelta

import pytest

from tests.support.installation import NOW
from tests.support.messages import message
from tests.support.other_sources import OtherSources

DAY = timedelta(days=1)
BILL = message(
    "Your electricity bill", "Invoice number: EE-204518\nAmount due: AUD 84.20\nDue date: 3 August 2026"
)
VISIT = message(
    "Appointment confirmation",
    "Your appointment with Dr Osei is confirmed for 5 August 2026 at 09:15.",
    sender="Example Clinic <reception@clinic.example>",
)


@pytest.fixture
def sources(installation):
    return OtherSources(installation)


def domains(item):
    return {source["account"] for source in item["sources"]}


def test_one_bill_goes_from_its_mail_through_a_memo_to_the_bank_line_that_closes_it(installation, sources):
    installation.deliver(BILL)
    (bill,) = installation.run()["items"]

    sources.memo("Um, I need to pay the power bill by Monday.", NOW + DAY)
    sources.events(("Pay Example Energy", "20260803"))
    (same,) = installation.run(NOW + DAY)["items"]
    assert (same["id"], same["due"], same["amount"]) == (bill["id"], "2026-08-03", "84.20")
    assert len(domains(same)) == 3

    sources.statement(
        ("2026-07-31", "GREENLEAF GROCER", "-12.00"), ("2026-07-31", "DD EXAMPLE ENERGY 4471", "-84.20")
    )
    assert installation.run(NOW + 3 * DAY)["items"] == []
    assert "Paid — Example Energy" in installation.brief() and "DD EXAMPLE ENERGY" in installation.brief()
    story = installation.cos("why", bill["id"]).stdout
    assert "a bank line closed it" in story and "power bill" in story

    installation.run(NOW + 4 * DAY)
    assert "Paid" not in installation.brief()
    assert installation.cos("verify").exit_code == 0


@pytest.mark.parametrize(
    ("line", "hinted"),
    [
        (("2026-07-20", "EXAMPLE ENERGY", "-84.20"), False),  # last month's
        (("2026-07-30", "EXAMPLE ENERGY", "-40.00"), True),
        (("2026-07-30", "EXAMPLE ENERGY", "-21.05"), True),  # a quarter of it
        (("2026-07-30", "EXAMPLE ENERGY SHOP", "-12.99"), False),
        (("2026-07-30", "OTHER ENERGY", "-84.20"), True),
        (("2026-07-30", "EXAMPLE ENERGY", "84.20"), None),
    ],
)
def test_a_bank_line_that_proves_nothing_leaves_the_bill_open(installation, sources, line, hinted):
    installation.deliver(BILL)
    sources.statement(line, ("2026-07-30", "CORNER ESPRESSO", "-4.50"))
    (bill,) = installation.run(NOW + 2 * DAY)["items"]
    assert bill["amount"] == "84.20"
    assert hinted in (None, "possibly_paid" in bill["reasons"])


def test_one_bank_line_closes_neither_of_two_bills_of_its_sum(installation, sources):
    installation.deliver(BILL)
    installation.deliver(
        message("Your gas bill", "Invoice number: EE-204519\nAmount due: AUD 84.20\nDue: 4 August 2026")
    )
    sources.statement(("2026-07-30", "EXAMPLE ENERGY", "-84.20"))
    assert ["possibly_paid" in item["reasons"] for item in installation.run(NOW + DAY)["items"]] == [
        True,
        True,
    ]

    sources.statement(("2026-07-31", "BPAY EE204519", "-84.20"))
    assert [item["due"] for item in installation.run(NOW + 2 * DAY)["items"]] == ["2026-08-03"]


def test_a_payment_that_comes_back_opens_its_bill_again(installation, sources):
    installation.deliver(BILL)
    paid = ("2026-07-30", "EXAMPLE ENERGY", "-84.20")
    sources.statement(paid)
    assert installation.run(NOW + DAY)["items"] == []
    sources.statement(paid, ("2026-07-31", "RETURNED DIRECT DEBIT EXAMPLE ENERGY", "84.20"))
    assert "2026-08-03" in [item["due"] for item in installation.run(NOW + 2 * DAY)["items"]]


def test_two_dates_for_one_bill_are_a_question_and_the_earlier_holds(installation, sources):
    installation.deliver(BILL)
    sources.memo("I have to pay Example Energy by the 1st of August.", NOW)
    latest = installation.run()
    (bill,) = latest["items"]
    assert bill["due"] == "2026-08-01"
    (asked,) = [each["text"] for each in latest["questions"] if each["code"] == "date_disagreement"]
    assert "the mail says Mon 3 Aug, your memo says Sat 1 Aug" in asked

    installation.cos("due", bill["id"], "2026-08-03", "--at", NOW.isoformat())
    (bill,) = installation.run(NOW + DAY)["items"]
    assert bill["due"] == "2026-08-03" and "date_disagreement" not in bill["reasons"]


def test_paying_a_bill_does_not_close_another_task_about_that_firm(installation, sources):
    installation.deliver(BILL)
    sources.memo("I need to call Example Energy about the meter by Monday.", NOW)
    sources.statement(("2026-07-30", "EXAMPLE ENERGY", "-84.20"))
    (task,) = installation.run(NOW + DAY)["items"]
    assert "meter" in task["title"]


def test_an_appointment_in_the_mail_is_held_against_the_calendar(installation, sources):
    installation.deliver(VISIT)
    sources.events(("Lunch", "20260805T130000"))
    (visit,) = installation.run()["items"]
    assert "not_in_calendar" in visit["reasons"] and "(not in your calendar)" in installation.brief()

    sources.events(("Lunch", "20260805T130000"), ("Dr Osei", "20260805T091500"))
    (visit,) = installation.run(NOW + timedelta(hours=1))["items"]
    assert not {"not_in_calendar", "date_disagreement"} & set(visit["reasons"])

    sources.events(("Lunch", "20260805T130000"), ("Dr Osei", "20260806T091500"))
    items = installation.run(NOW + timedelta(hours=2))["items"]
    assert "date_disagreement" in next(each for each in items if each["id"] == visit["id"])["reasons"]

    sources.events(("Lunch", "20260805T130000"))
    items = installation.run(NOW + timedelta(hours=3))["items"]
    assert "not_in_calendar" in next(each for each in items if each["id"] == visit["id"])["reasons"]


def test_upcoming_lists_ninety_days_from_every_source_in_order(installation, sources):
    installation.deliver(BILL)
    sources.memo("I need to renew the car insurance by the 20th of September.", NOW)
    sources.events(("Tax return due", "20261020"))
    installation.cos("remember", "Library card expires 1 March 2027", "--at", NOW.isoformat())
    installation.run()
    rows = json.loads(installation.cos("upcoming", "--json").stdout)
    assert [(row["date"], row["domain"]) for row in rows] == [
        ("2026-08-03", "email"),
        ("2026-09-20", "voice"),
        ("2026-10-20", "calendar"),
    ]
    assert "Library card" in installation.cos("upcoming", "--days", 365).stdout


def test_a_monthly_deadline_rolls_forward_and_neglect_piles_nothing_up(installation):
    installation.cos("remember", "Rent is due on the 1st of every month", "--at", NOW.isoformat())
    (august,) = installation.run()["items"]
    assert august["due"] == "2026-08-01"
    installation.cos("done", august["id"], "--at", (NOW + DAY).isoformat())

    assert [each["due"] for each in installation.run(NOW + 28 * DAY)["items"]] == ["2026-09-01"]
    assert [each["due"] for each in installation.run(NOW + 90 * DAY)["items"]] == ["2026-11-01"]


def test_loose_words_join_their_bill_and_a_meeting_or_half_a_name_proves_nothing(installation, sources):
    due = "is due on 10 August 2026."
    installation.deliver(message("Rates notice", f"$512.00 {due}", sender="Elm Council <a@elm.example>"))
    installation.deliver(message("Invoice", f"$465.00 {due}", sender="Joe Marsh <joe@post.example>"))
    installation.deliver(message("Levy", f"$950.00 {due}", sender="Bay Strata <a@baystrata.example>"))
    sources.memo("I need to pay Joe Marsh the plumber by 10 August.", NOW)
    sources.events(*((title, "20260810") for title in ("Council rates due", "Pay plumber", "Strata meeting")))
    sources.statement(("2026-07-29", "Transfer to J MARSH", "-465.00"))
    items = installation.run(NOW + DAY)["items"]
    assert sorted(
        (each["amount"], len(each["sources"]), "possibly_paid" in each["reasons"]) for each in items
    ) == [
        ("465.00", 4, True),
        ("512.00", 2, False),
        ("950.00", 1, False),
    ]


def test_a_spoken_task_with_no_day_is_still_there_after_weeks_away(installation, sources):
    sources.memo("I need to get the car serviced. I promised Leo I'd fix his bike.", NOW)
    installation.run()
    assert len(installation.run(NOW + 40 * DAY)["items"]) == 2
