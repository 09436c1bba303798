"""What may close a bill, and above all what may not."""

from decimal import Decimal

import pytest

from rules.email.envelope import FolderRole
from tests.support.desk import FORGED, on

PAID = ("Payment received", "Thank you, we received your payment of $84.20.")


def bill(desk, day=1, due="24 July 2026", more="", subject="Your bill", amount="$84.20", **options):
    desk.receive(day, subject, f"Your bill of {amount} is due on {due}. {more}", **options)


def hinted(items):
    return ["possibly_paid" in item.reasons for item in items]


@pytest.mark.parametrize(
    "second",
    [
        {"day": 3, "due": "28 July 2026"},
        {"day": 3, "more": "Invoice INV-1002."},
        {"day": 1, "hour": 10, "subject": "Your gas bill"},
    ],
)
def test_one_receipt_for_two_bills_of_its_amount_closes_neither(desk, second):
    bill(desk, more="Invoice INV-1001.")
    bill(desk, **second)
    desk.receive(10, *PAID)
    assert hinted(desk.brief(10)) == [True, True]


def test_a_reference_picks_one_of_two_bills_and_a_second_confirmation_does_not_take_the_other(desk):
    bill(desk, more="Invoice INV-1001.")
    bill(desk, due="28 July 2026", more="Invoice INV-1002.")
    desk.receive(10, "Receipt", "We received your payment of $84.20 for invoice INV-1002.")
    assert (desk.only(10).due, hinted(desk.brief(10))) == (on(24), [False])
    desk.receive(11, *PAID)
    assert hinted(desk.brief(11)) == [True]


def test_a_reference_alone_closes_it(desk):
    bill(desk, more="Invoice INV-1001.")
    desk.receive(10, "Invoice paid", "Invoice INV-1001 has been paid. Thank you.")
    assert desk.brief(10) == []


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("We received your payment of $84.20 for invoice INV-0990.", {}),
        ("We received your payment of $84.20 for invoice INV-1001.", {"headers": FORGED}),
        ("We received your payment of $84.20 for invoice INV-1001.", {"sender": "billing@water.example"}),
        ("We received your payment of $84.20 for invoice INV-1001.", {"role": FolderRole.JUNK}),
        ("We received your payment of 84.20 EUR.", {}),
        ("We received your payment of $120.00.", {}),
        ("If we have received your payment of $84.20, ignore this.", {}),
        ("Once we have received your payment of $84.20, we will send a receipt.", {}),
        ("We have not received your payment of $84.20.", {}),
        ("We received your payment for invoice INV-1001 (total $84.20), but it was $4.00 short.", {}),
        ("Thank you for your payment, which covers half of invoice INV-1001 ($84.20).", {}),
        ("We received your payment of $84.20 for invoice INV-0990. Invoice INV-1001 is not affected.", {}),
        ("Thank you for your payment.\nInvoice Total Paid Balance\nINV-1001 $84.20 $20.00 $64.20", {}),
    ],
)
def test_what_is_not_its_receipt_leaves_it_open(desk, text, options):
    bill(desk, more="Invoice INV-1001.", amount="84.20 USD")
    first = desk.only(1)
    desk.receive(20, "Your account", text, **options)
    desk.brief(20)
    assert (desk.item(first.id).state, desk.item(first.id).visibility) == ("open", "act")


@pytest.mark.parametrize(
    "table",
    [
        "Invoice INV-1001\nAmount due $84.20\nAmount paid $84.20\nBalance $0.00",
        "Invoice Total Paid Balance due\nINV-1001 $84.20 $84.20 $0.00",
    ],
)
def test_a_receipt_that_shows_the_sum_due_above_its_payment_closes_the_bill(desk, table):
    bill(desk, more="Invoice INV-1001.")
    desk.receive(20, "Payment received", f"Thank you for your payment.\n{table}")
    assert desk.brief(20) == []


def test_a_receipt_older_than_the_bill_does_not_close_it_however_late_it_is_found(desk):
    bill(desk, day=5)
    desk.brief(5)
    desk.receive(2, *PAID)
    assert hinted(desk.brief(6)) == [False]


@pytest.mark.parametrize("number", ["", "Payment reference: 5501234."])
@pytest.mark.parametrize("ending", ["receipt", "done", "nothing"])
def test_next_months_bill_is_a_new_item(desk, number, ending):
    bill(desk, more=number)
    july = desk.only(1)
    if ending == "receipt":
        desk.receive(20, *PAID)
    elif ending == "done":
        desk.correct(july.id, "done")
    bill(desk, day=32, due="24 August 2026", more=number)
    items = desk.brief(32)
    assert [item.due for item in items] == [on(24)] * (ending == "nothing") + [on(55)]
    assert items[-1].id != july.id
    if ending != "nothing":
        desk.receive(50, *PAID)
        assert desk.brief(50) == []


@pytest.mark.parametrize("ending", ["receipt", "done"])
@pytest.mark.parametrize(
    "texts",
    [
        [f"Rent of $84.20 is due on {day} July 2026. Reference FLAT-12." for day in (8, 22)],
        ["Your invoice for $84.20 is ready to view."] * 2,
    ],
)
def test_a_fortnightly_bill_is_not_swallowed_by_the_last_one(desk, ending, texts):
    desk.receive(1, "Your invoice", texts[0])
    first = desk.only(1)
    desk.receive(3, *PAID) if ending == "receipt" else desk.correct(first.id, "done")
    desk.receive(15, "Your invoice", texts[1])
    assert desk.only(15).id != first.id


def test_a_new_bill_that_thanks_for_the_last_payment_stays_open(desk):
    desk.receive(
        1,
        "Your July bill",
        "Thank you for your payment of $84.20 last month.\nYour new bill of $84.20 is due on 24 July 2026.",
    )
    item = desk.only(1)
    assert (item.due, item.amount, hinted([item])) == (on(24), Decimal("84.20"), [False])


def test_a_reminder_that_crossed_with_the_payment_does_not_reopen_it(desk):
    bill(desk)
    desk.receive(17, *PAID)
    bill(desk, day=18, subject="Reminder")
    assert desk.brief(18) == []


def test_a_failure_reopens_a_bill_that_was_paid_long_before_its_date(desk):
    bill(desk, due="24 August 2026")
    first = desk.only(1)
    desk.receive(2, *PAID)
    desk.receive(5, "Payment failed", "Your payment of $84.20 was declined.")
    assert desk.only(5).id == first.id


@pytest.mark.parametrize(
    ("day", "text", "amount"),
    [
        (70, "Your bill of $84.20 is overdue.", "84.20"),
        (
            30,
            "Your bill was due on 24 July 2026 and is overdue. With the late fee, you now owe $94.20.",
            "94.20",
        ),
    ],
)
def test_a_late_overdue_notice_joins_its_bill(desk, day, text, amount):
    bill(desk)
    desk.receive(day, "Overdue", text)
    assert desk.only(day).amount == Decimal(amount)


def test_paying_the_balance_after_a_part_payment_closes_it(desk):
    bill(desk)
    desk.receive(5, "Payment received", "Thank you for your payment of $40.00. Remaining balance: $44.20.")
    assert desk.only(5).amount == Decimal("44.20")
    desk.receive(15, "Payment received", "Thank you for your payment of $44.20.")
    assert desk.brief(15) == []


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Account number 5501234567.", "Paid by card ending 4242."),
        ("Your account ending 4567.", "Paid with your Visa ending in 4242."),
        ("Invoice number 100234.", "Receipt number 887766."),
        ("Invoice number 100234.", "Confirmation number 887766."),
    ],
)
def test_a_receipts_own_numbers_do_not_stop_it_closing(desk, ours, theirs):
    bill(desk, more=ours)
    desk.receive(10, PAID[0], f"{PAID[1]} {theirs}")
    assert desk.brief(10) == []


@pytest.mark.parametrize("label", ["Customer number", "Invoice number", "Card ending"])
def test_a_receipt_for_another_account_or_invoice_does_not_close_it(desk, label):
    bill(desk, more=f"{label} 4417.")
    desk.receive(10, PAID[0], f"{PAID[1]} {label} 9023.")
    assert desk.only(10).due == on(24)


def test_two_merchants_on_one_payment_platform_are_two_issuers(desk):
    bill(desk, sender="Fern Yoga <invoice+statements@stripe.com>")
    desk.receive(10, *PAID, sender="Pixel Hosting <receipts@stripe.com>")
    assert hinted(desk.brief(10)) == [False]
    desk.receive(11, *PAID, sender="Fern Yoga <receipts@stripe.com>")
    assert desk.brief(11) == []


def test_a_clerks_invoice_is_closed_by_the_firms_receipt(desk):
    bill(desk, more="Invoice INV-1001.", sender="Dana Holt <dana.holt@roofers.example>")
    desk.receive(10, "Receipt", f"{PAID[1]} Invoice INV-1001.", sender="accounts@roofers.example")
    assert desk.brief(10) == []


def test_two_people_at_one_mail_provider_share_nothing(desk):
    bill(desk, more="Invoice INV-1001.", sender="Dana Holt <dana.holt@gmail.com>")
    desk.receive(10, "Receipt", f"{PAID[1]} Invoice INV-1001.", sender="Kim Roe <kim.roe@gmail.com>")
    assert desk.only(10).due == on(24)


def test_a_forged_bill_neither_moves_the_real_one_nor_stops_it_closing(desk):
    bill(desk, more="Invoice INV-1001.")
    real = desk.only(1)
    bill(desk, day=2, due="30 July 2026", more="Invoice INV-1001.", headers=FORGED)
    assert [item.due for item in desk.brief(2)] == [on(24), on(30)]
    desk.receive(10, *PAID)
    assert desk.only(10).id != real.id


@pytest.mark.parametrize(
    "text",
    [
        "Your domain example.net expires on 24 July 2026. Renew it for $84.20.",
        "Your income tax of $84.20 is due by 24 July 2026.",
        "You have been issued a parking fine of $84.20. Pay by 24 July 2026.",
        "Your service will be suspended on 24 July 2026 unless you pay $84.20.",
    ],
)
def test_a_receipt_closes_whatever_paying_ends(desk, text):
    desk.receive(1, "Notice", text)
    desk.only(1)
    desk.receive(10, *PAID)
    assert desk.brief(10) == []


def test_paying_for_a_booking_does_not_hide_its_cancellation(desk):
    bill(desk, more="Booking reference QX7R42.")
    desk.receive(
        9, "Flight cancelled", "Your flight on 2 August has been cancelled. Booking reference QX7R42."
    )
    desk.receive(10, PAID[0], f"{PAID[1]} Booking reference QX7R42.")
    assert "travel_change" in desk.only(10).reasons


def test_the_billers_receipt_closes_a_forwarded_bill(desk):
    text = (
        "---------- Forwarded message ---------\nFrom: Example Energy <billing@energy.example>\n"
        "Subject: Your bill\n\nYour bill of $84.20 is due on 24 July 2026."
    )
    desk.receive(1, "Fwd: Your bill", text, sender="Kim Roe <kim.roe@gmail.com>")
    desk.only(1)
    desk.receive(10, *PAID)
    assert desk.brief(10) == []


@pytest.mark.parametrize(
    "text",
    [
        "Invoice INV-1001\nInvoice total: $84.20\nAmount paid: $40.00",
        "We received your payment of $84.20, but it was later reversed.",
        "Your payment of $84.20 for invoice INV-1001 has been scheduled for 23 July 2026.",
        "Thank you for your payment of $40.00. Balance due: $44.20.",
    ],
)
def test_a_receipts_subject_does_not_outweigh_its_text(desk, text):
    bill(desk, more="Invoice INV-1001.")
    first = desk.only(1)
    desk.receive(20, "Payment received", text)
    assert (desk.only(20).id, desk.level(20)) == (first.id, "act")


def test_a_reminders_small_print_about_having_paid_is_no_sign_of_a_payment(desk):
    bill(desk)
    text = "Your outstanding balance of $84.20 is due on 24 July 2026. If it has been paid, ignore this."
    desk.receive(18, "Reminder", text)
    assert hinted(desk.brief(18)) == [False]
